"""The stored results of a workbook's formulas, each of which must be right or absent once the file is saved."""
