"""How a board shows which cells are alive: in digits, booleans, marks or paint."""
