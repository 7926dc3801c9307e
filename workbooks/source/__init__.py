"""The code that makes the workbooks in this folder. docs/make_gallery.py runs it."""
