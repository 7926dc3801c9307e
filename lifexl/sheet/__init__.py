"""What lifexl needs of a spreadsheet, and the data that passes between it and a back end."""
