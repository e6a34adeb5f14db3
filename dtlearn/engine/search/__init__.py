"""The fast search: every split of every open node of a depth, in a few NumPy calls."""
