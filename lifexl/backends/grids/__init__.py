"""Back ends for bare grids of values: in memory, in delimited text, and in workbooks that are only read."""
