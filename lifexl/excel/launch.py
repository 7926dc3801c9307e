"""Every installed add-in runs `lifexl.excel.launch.main`, so that name never changes."""

from lifexl.addin.launcher import main

__all__ = ["main"]
