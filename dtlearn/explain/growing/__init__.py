"""The working of a tree's growth, a file for each kind of step."""
