"""ID3, C4.5 and CART as the books write them: short recursions in plain Python, to be read.

A table is a list of dicts, one for each row. A tree is a leaf's answer, or {attribute: {branch: subtree}}.
The numbered comments are the lines of the pseudocode beside the player. The app doesn't run these: its engine gets
the same trees faster and keeps the working, and tests/test_textbook.py holds the two equal.

Scores are rounded to ten decimals before they are compared, so that a tie is a tie and the first candidate wins it.
"""
