"""Giving a board its template, its panel and its record. plan.py decides and may refuse, and writing.py writes."""
