"""Which sheet and which cells are the board. A guess never destroys.

`find.py` starts here. Candidates come from `blocks.py`, `frames.py` and `scattered.py`. `evidence.py` lists the
signs for and against each, and `verdict.py` weighs them and chooses.
"""
