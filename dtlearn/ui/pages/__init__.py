"""A module for each page, with a `show` function. Larger views stand beside their page."""
