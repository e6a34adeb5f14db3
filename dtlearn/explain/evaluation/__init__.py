"""The working of an evaluation: its folds, its results and their metrics."""
