"""The entry point that installed add-ins call by name. The add-in itself is in lifexl.addin."""
