"""What a file is, the way from a target to a board and back, and the atomic save."""
