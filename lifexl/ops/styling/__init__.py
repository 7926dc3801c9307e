"""Helpers of the format operation: they place the panel, apply the look and add the macros."""
