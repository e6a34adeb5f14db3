"""Questions on a tree's working, and the likely slips in answering them."""
