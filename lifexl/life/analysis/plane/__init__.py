"""Working out what becomes of a pattern on the open plane. analysis.py does the same for a board with edges."""
