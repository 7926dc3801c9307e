"""Back ends for bare grids of values: in memory, in text files, and in workbooks that are only read."""
