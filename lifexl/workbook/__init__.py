"""What lifexl keeps in a workbook. docs/format.md describes it.

record.py reads and writes it all for one board: the defined names (names.py), the hidden sheet (hidden_sheet.py) and
the panel (panel/). manifest.py records what lifexl wrote, and migration.py works that out for an older workbook.
formulas/ and macros/ hold what only those kinds of workbook have.
"""
