"""Which sheet and which cells are the board. A guess never destroys.

`find.py` starts here. `blocks.py`, `frames.py` and `candidates.py` propose candidates. `evidence.py` lists the
signs for and against each, and `verdict.py` weighs them and chooses.
"""
