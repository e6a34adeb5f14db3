"""A scan whose cost doesn't grow with the number of classes.

Entropy and Gini both depend on the counts only through a sum of one term for each class. When a row crosses the cut,
one class's term changes, so a running sum of those changes scores every cut without any table of counts.
The sums are kept in whole numbers, for the reasons given at `segments.unit_for`.
"""

import numpy as np

from dtlearn.criteria import Criterion, Terms
from dtlearn.engine.search.frontier import Frontier
from dtlearn.engine.search.segments import ranges, unit_for
from dtlearn.engine.search.targets import Targets


def applies(targets: Targets, criterion: Criterion) -> bool:
    return criterion.terms is not None and targets.width > 2 and targets.weights is None


def _changes(frontier: Frontier, terms: Terms) -> tuple[float, list[tuple[np.ndarray, np.ndarray]]]:
    """For each side: what each crossing does to its sum, by class and then by node; and what starts a node afresh."""
    counts = frontier.summary.value.astype(np.intp)
    term = terms.term(np.arange(counts.max() + 1.0))
    unit = unit_for(term[counts].sum(axis=0).max() + 1)
    term = np.rint(term / unit).astype(np.int64)
    crossed = ranges(np.zeros(counts.size, np.intp), counts.ravel())
    remaining = counts.repeat(counts.ravel()) - crossed
    steps, whole = np.diff(term), term[counts].sum(axis=0)
    return unit, [(steps[crossed], -np.append(0, whole[:-1])), (-steps[remaining - 1], whole)]


def merit(
    frontier: Frontier, labels: np.ndarray, marks: np.ndarray, spans: np.ndarray, criterion: Criterion
) -> np.ndarray:
    """(marks,): each cut's merit, from the sorted entries' classes and each segment's number of marks."""
    assert criterion.terms
    if "changes" not in frontier.memo:  # the same for every attribute
        frontier.memo["changes"] = _changes(frontier, criterion.terms)
    unit, sides = frontier.memo["changes"]
    lines = labels.reshape(-1, len(frontier.rows))
    by_class = lines.argsort(axis=1, kind="stable")
    sizes = np.tile(frontier.sizes, len(lines))
    rows, right = sizes.repeat(spans), (sizes.cumsum() - 1).repeat(spans) - marks
    mass, sums = np.zeros(len(marks)), np.empty(lines.shape, dtype=np.int64)
    for (changes, restarts), size in zip(sides, (rows - right, right), strict=True):
        for line, positions in zip(sums, by_class, strict=True):
            line[positions] = changes
        sums[:, frontier.starts] += restarts
        mass += criterion.terms.mass(sums.cumsum(axis=1).take(marks) * unit, size)
    return -mass / rows


def tables(frontier: Frontier, labels: np.ndarray, cuts: np.ndarray) -> np.ndarray:
    """(classes, 2, segments): the table of one cut in each segment."""
    classes, ends = len(frontier.summary.value), np.tile(frontier.sizes, len(labels) // len(frontier.rows)).cumsum()
    sides = np.diff(np.stack([cuts + 1, ends], axis=1).ravel(), prepend=0)
    cells = (np.arange(len(sides)) * classes).repeat(sides) + labels
    return np.bincount(cells, minlength=len(sides) * classes).reshape(-1, 2, classes).T.astype(float, order="C")
