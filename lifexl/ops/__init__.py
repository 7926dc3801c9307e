"""The operations, each written once for every front end. They never print or prompt.

Each module here holds one operation or a few, apart from result.py, which holds what most of them return.
"""
