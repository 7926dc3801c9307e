"""The background process that takes the add-in's presses and runs them."""
