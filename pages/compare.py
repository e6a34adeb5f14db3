"""Two or three recipes on one table, and why their trees differ."""

if __name__ == "__main__":  # not in a worker process, which imports whichever script is running
    from dtlearn.ui.navigation import show_page

    show_page("compare")
