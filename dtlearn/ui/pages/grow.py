"""The Grow page: step through the growing of the tree."""

from dtlearn.ui import results
from dtlearn.ui.player import play
from dtlearn.ui.visitor import current


def show() -> None:
    setup = current().work.setup
    story = results.compute_on(setup, "growing", results.fitted(setup).growing)
    play(story, "grow_step", 124, setup, setup.is_public)
