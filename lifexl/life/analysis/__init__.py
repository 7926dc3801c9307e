"""What becomes of a board: with edges (bounded.py) or on the open plane (plane/), and its objects (census.py)."""
