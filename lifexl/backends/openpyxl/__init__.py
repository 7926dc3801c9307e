"""A workbook that the caller has loaded with openpyxl, and will save."""
