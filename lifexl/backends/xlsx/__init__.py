"""Workbook files, changed without loss: only the edited cells' bytes are replaced."""
