"""The kinds of spreadsheet that lifexl works on. Each supplies a Book and its Sheets, and knows no Life."""
