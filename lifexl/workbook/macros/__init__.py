"""A macro workbook's source code."""
