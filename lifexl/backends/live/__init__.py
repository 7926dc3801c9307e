"""The back end for a workbook that is open in Excel, which it reaches through xlwings."""
