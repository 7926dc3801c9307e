"""Which cells a workbook's formulas read, and so which formulas a change reaches. No formula is ever worked out."""
