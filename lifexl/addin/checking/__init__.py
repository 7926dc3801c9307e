"""`lifexl addin check`: finding out why the add-in does not work, or proving that it does."""
