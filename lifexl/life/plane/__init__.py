"""The open plane, which has no edges. Its modules are imported only when they are needed."""
