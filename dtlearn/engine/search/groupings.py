"""Nominal attributes at each node of a frontier: their contingency tables, and their best two-way groupings."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Literal

import numpy as np

from dtlearn.criteria import TINY, Criterion
from dtlearn.engine.recipe import Recipe
from dtlearn.engine.search.frontier import Frontier
from dtlearn.engine.search.segments import BLOCK, blocks, starts_of
from dtlearn.engine.search.targets import Classes, Targets

ALWAYS_EXHAUSTIVE = 5
MOST_EXHAUSTIVE = 12
Search = Literal["all", "single", "ordered", "heuristic"]


@dataclass(frozen=True, eq=False)
class Contingency:
    """The tables of those segments (an attribute at a node) that have the same number of values present."""

    attributes: np.ndarray  # (segments,)
    nodes: np.ndarray  # (segments,)
    values: np.ndarray  # (values, segments): codes, ascending
    tables: np.ndarray  # (classes, values, segments), of the known rows


def contingencies(frontier: Frontier, block: slice, targets: Targets) -> Iterator[Contingency]:
    """Leaves out an attribute that has one value at a node: it separates nothing."""
    columns, nodes = frontier.columns, len(frontier.ids)
    codes, span = columns.codes[block].take(frontier.rows, axis=1), columns.unknown_code + 1
    segments = len(codes) * nodes
    if nodes * span * targets.width <= 8 * len(frontier.rows) + BLOCK // len(codes):
        totals = targets.tally_columns(codes, frontier.owners * span, nodes * span)
        cells = slots = np.flatnonzero(targets.sizes(totals) > 0)
    else:  # most pairs of node and value have no rows: count only those that occur
        groups = codes + (frontier.owners + np.arange(len(codes))[:, None] * nodes) * span
        occurring, compact = np.unique(groups, return_inverse=True)
        totals = targets.tally(compact.reshape(groups.shape), len(occurring))
        slots = np.flatnonzero(targets.sizes(totals) > 0)
        cells = occurring[slots]
    segment = cells // span
    value = cells - segment * span
    # The unknown value sorts last, so a segment's first `present` cells are its known values.
    starts = starts_of(np.bincount(segment, minlength=segments))
    present = np.bincount(segment[value < span - 1], minlength=segments)
    for count in np.flatnonzero(np.bincount(present)[2:]) + 2:
        chosen = np.flatnonzero(present == count)
        positions = starts[chosen] + np.arange(count)[:, None]
        place = chosen // nodes
        yield Contingency(
            columns.nominal[block][place],
            chosen - place * nodes,
            value[positions],
            totals.take(slots[positions], axis=1),
        )


def search_for(values: int, targets: Targets, recipe: Recipe) -> Search:
    if recipe.nominal == "one-vs-rest" and values > 2:
        return "single"
    # With two classes, or a mean, the best grouping is a cut in the values' order (Breiman et al. 1984).
    exact = targets.width == 2 and max(recipe.min_cases, recipe.min_leaf) <= 1
    if values <= (ALWAYS_EXHAUSTIVE if exact else MOST_EXHAUSTIVE):
        return "all"
    return "ordered" if exact else "heuristic"


@cache
def _subsets(values: int) -> np.ndarray:
    """(groupings, values): whether it's on the left. The first value always is, so no grouping comes twice."""
    bits = 2 * np.arange(2 ** (values - 1) - 1) + 1
    return (bits[:, None] >> np.arange(values)) & 1 > 0


class Groupings:
    """The two-way groupings that the recipe tries on these tables, scored."""

    def __init__(self, tables: np.ndarray, targets: Targets, criterion: Criterion, recipe: Recipe) -> None:
        self.values = tables.shape[1]
        self.search = search_for(self.values, targets, recipe)
        total = tables.sum(axis=1, keepdims=True)
        if self.search == "all":
            left = _subsets(self.values).astype(float) @ tables
        elif self.search == "single":
            left = tables
        else:
            # The share of the node's largest class, or the mean.
            leading = total.argmax(axis=0)[None] if isinstance(targets, Classes) else np.ones_like(total[:1], int)
            key = np.take_along_axis(tables, leading, axis=0)[0] / (targets.sizes(tables) + TINY)
            order = key.argsort(axis=0, kind="stable")
            self.ranks = order.argsort(axis=0)
            left = np.take_along_axis(tables, order[None], axis=1).cumsum(axis=1)[:, :-1]
        self.tables = np.stack([left, total - left], axis=1)  # (classes, 2, groupings, segments)
        self.merit = criterion.merit(self.tables)  # (groupings, segments); -inf where a side is too small
        if recipe.min_cases or recipe.min_leaf:
            self.merit[~large_enough(targets.sizes(self.tables), recipe)] = -np.inf

    def left(self, chosen: np.ndarray) -> np.ndarray:
        """(values, segments): which values are on the left in each segment's chosen grouping."""
        if self.search == "all":
            return _subsets(self.values)[chosen].T
        return np.arange(self.values)[:, None] == chosen if self.search == "single" else self.ranks <= chosen


def grouping_blocks(found: Contingency, targets: Targets, recipe: Recipe) -> list[slice]:
    values = len(found.values)
    tried = len(_subsets(values)) if search_for(values, targets, recipe) == "all" else values
    return blocks(len(found.nodes), tried * targets.width)


def large_enough(sizes: np.ndarray, recipe: Recipe) -> np.ndarray:
    """C4.5 wants two branches of `min_cases` rows; `min_leaf` holds for every branch that has rows."""
    sizes = sizes + recipe.tolerances.equal
    return ((sizes >= recipe.min_cases).sum(axis=0) >= 2) & (sizes >= recipe.min_leaf).all(axis=0)
