"""Helpers that save a changed file, or make a new workbook, chart or picture."""
