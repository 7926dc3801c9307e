"""The panel beside the board: its lines and formulas, and finding its cells again."""
