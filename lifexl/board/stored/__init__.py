"""What a workbook stores about its board: defined names, the panel's cells and a hidden sheet."""
