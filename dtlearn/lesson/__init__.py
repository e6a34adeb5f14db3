"""A lesson: where it comes from, how it is saved, and how it is told."""
