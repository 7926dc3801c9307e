"""Proposing candidates: the areas that may be the board. Start reading at candidates.py."""
