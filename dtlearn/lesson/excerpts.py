"""A lesson's stories, cut to a length that a file or a lecture can hold."""

import numpy as np

from dtlearn.explain.chapters import Chapter, Excerpt, whole
from dtlearn.explain.growing.story import Growing
from dtlearn.explain.pruning.story import Pruning
from dtlearn.i18n import N_, InputError, _
from dtlearn.lesson.lesson import Lesson

USUAL_STEPS, MOST_STEPS = 150, 3000


def bounded_growing(lesson: Lesson, depth: int | None) -> Growing:
    """Down to the depth asked for, or else as deep as a reader would want."""
    story = lesson.growing(depth)
    if depth is None and len(story) > USUAL_STEPS:
        steps = np.cumsum([story.lengths[story.position[level]].sum() for level in story.tree.levels])
        return lesson.growing(max(int(steps.searchsorted(USUAL_STEPS)) - 1, 0))
    if len(story) > MOST_STEPS:
        raise InputError(
            _(
                "That depth has {count:,} steps, and a file can hold {limit:,}. Choose a smaller depth.",
                count=len(story),
                limit=MOST_STEPS,
            )
        )
    return story


def pruning_steps(growing: Growing) -> tuple[Pruning, list[int]]:
    """The verdicts on the nodes whose growing is shown, and the result."""
    story = Pruning(growing.fit)
    return story, [
        *(i for i, node in enumerate(story.order) if growing.position[node] >= 0),
        len(story) - 1,
    ] if story.order else []


def lesson_chapters(growing: Growing, with_pruning: bool = True) -> list[Chapter]:
    """The growing and then any pruning, which ends with the rules in the growing's place."""
    pruning = Excerpt(*pruning_steps(growing))
    if not (with_pruning and pruning.steps):
        return [Chapter(N_("Growing"), [whole(growing)])]
    return [Chapter(N_("Growing"), [Excerpt(growing, range(len(growing) - 1))]), Chapter(N_("Pruning"), [pruning])]
