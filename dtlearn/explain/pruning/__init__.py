"""The working of pruning, around the formulas that each method brings."""
