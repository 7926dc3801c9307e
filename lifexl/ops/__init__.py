"""The operations, each written once for every front end. They never print or prompt."""
