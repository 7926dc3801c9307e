"""The operations, each written once for every front end. They never print or prompt.

Each module here is an operation, apart from result.py, which is what most of them return. classwork/ holds the
operations for teachers. The other folders hold helpers.
"""
