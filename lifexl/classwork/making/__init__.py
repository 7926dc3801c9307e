"""Making a worksheet, and a class set of them with its key."""
