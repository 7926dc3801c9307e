"""Finding a board on a sheet, reading which cells are alive, and loading and saving the board's settings."""
