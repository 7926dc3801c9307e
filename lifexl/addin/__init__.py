"""The Excel add-in: its VBA, and the worker that answers each press."""
