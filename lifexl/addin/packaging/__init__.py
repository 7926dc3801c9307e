"""Building lifexl.xlam, and installing it."""
