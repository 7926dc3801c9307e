"""Helpers that work out new cells, choose a window on them, and say which cells of the sheet are free."""
