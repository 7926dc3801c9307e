"""The back end for a workbook that the caller has loaded with openpyxl, and will save."""
