"""Cells that may be the board. candidates.py starts here."""
