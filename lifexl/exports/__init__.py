"""What `export` draws: handouts, and the parts that worksheets and lessons share with them."""
