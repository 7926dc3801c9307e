"""A worksheet's cells, from XML to arrays and back."""
