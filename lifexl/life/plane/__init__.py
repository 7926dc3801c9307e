"""The open plane, which has no edges. Imported only where it is used."""
