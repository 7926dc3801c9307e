"""A workbook of formulas, which works out every generation in cells."""
