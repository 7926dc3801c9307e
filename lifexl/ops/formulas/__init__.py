"""Helpers for a workbook of formulas, in which an operation changes the Generation or the start and not the board."""
