"""Themes, the panel and their formulas, as data. Nothing here saves a file."""
