"""What Back and Reset remember, in a database in the add-in's folder."""
