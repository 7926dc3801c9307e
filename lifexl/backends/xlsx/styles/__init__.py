"""Reading a workbook's styles, adding to them, and styling a worksheet."""
