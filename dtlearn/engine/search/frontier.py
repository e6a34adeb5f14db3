"""The open nodes of one depth, with their rows already sorted by every numeric attribute.

An *entry* is a row at a node. A row with an unknown value can be an entry at several nodes, each with part of
its weight. Each node's entries are consecutive.
"""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from dtlearn.data.table import Table
from dtlearn.engine.search.segments import blocks, owners_of, starts_of
from dtlearn.engine.search.targets import Targets, targets_of
from dtlearn.engine.splits import Sent
from dtlearn.engine.summary import Summary
from dtlearn.support.lazy import lazy


class Columns:
    """What never changes about a table's attributes while a tree grows."""

    def __init__(self, table: Table) -> None:
        self.table = table
        is_numeric = np.array([column.numeric for column in table.attributes])
        self.numeric, self.nominal = np.flatnonzero(is_numeric), np.flatnonzero(~is_numeric)
        self.value_counts = np.array([len(column.labels) for column in table.attributes])
        self.unknown_code = int(self.value_counts.max())
        self.codes = np.empty((len(self.nominal), len(table)), dtype=np.min_scalar_type(self.unknown_code))
        for place, j in enumerate(self.nominal):
            self.codes[place] = np.fmin(table.matrix[j], self.unknown_code)

    @lazy
    def sorted_values(self) -> list[np.ndarray]:
        parts = [part for part in (self.table.matrix, self.table.unlabelled) if part is not None]
        return [np.sort(np.concatenate([part[j] for part in parts])) for j in self.numeric]

    @lazy
    def _sorted(self) -> tuple[list[np.ndarray], np.ndarray, np.ndarray]:
        """The one sort of each numeric column. Its order is handed to the root and then let go."""
        order = np.empty((len(self.numeric), len(self.table)), dtype=np.uint32)
        ranks, unknowns = np.zeros(order.shape, dtype=np.min_scalar_type(len(self.table))), np.zeros(len(order), int)
        for place, j in enumerate(self.numeric):
            order[place] = by_value = self.table.matrix[j].argsort()
            values = self.table.matrix[j].take(by_value)
            known = values.searchsorted(np.nan)
            rises = np.append(True, values[1:known] > values[: max(known - 1, 0)])[:known]
            ranks[place][by_value[:known]], unknowns[place] = rises.cumsum(dtype=ranks.dtype), len(values) - known
        return [order], ranks.astype(np.min_scalar_type(ranks.max(initial=0)), copy=False), unknowns

    @property
    def ranks(self) -> np.ndarray:
        """Each value's rank among its column's distinct values, from 1; 0 if unknown. Small, so quick to look up."""
        return self._sorted[1]

    @property
    def unknowns(self) -> np.ndarray:
        return self._sorted[2]

    @lazy
    def distinct(self) -> np.ndarray:
        """Whether a numeric column has neither ties nor unknowns."""
        return self.ranks.max(axis=1) == len(self.table)

    def presort(self, rows: np.ndarray, owners: np.ndarray) -> np.ndarray:
        """For each numeric attribute, the entries by node and then by value, unknown values last."""
        if self._sorted[0] and np.array_equal(rows, np.arange(len(self.table))) and owners[0] == owners[-1]:
            return self._sorted[0].pop()
        order = np.empty((len(self.numeric), len(rows)), dtype=np.uint32)
        narrow = owners.astype(np.min_scalar_type(owners.max(initial=0)))
        for place, ranks in enumerate(self.ranks):
            by_value = (ranks.take(rows) - ranks.dtype.type(1)).argsort(kind="stable")  # 0 wraps round to the end
            order[place] = by_value[narrow[by_value].argsort(kind="stable")]
        return order


@dataclass(frozen=True, eq=False)
class Frontier:
    columns: Columns
    depth: int
    ids: np.ndarray
    summary: Summary
    sizes: np.ndarray  # entries at each node
    rows: np.ndarray
    weights: np.ndarray | None  # None while every entry weighs 1
    order: np.ndarray
    memo: dict[str, Any] = field(default_factory=dict)  # what the scans of several attributes share

    @property
    def table(self) -> Table:
        return self.columns.table

    @lazy
    def starts(self) -> np.ndarray:
        return starts_of(self.sizes)

    @lazy
    def owners(self) -> np.ndarray:
        return owners_of(self.sizes)

    @lazy
    def targets(self) -> Targets:
        return targets_of(self.table, self.rows, self.weights, self.owners, self.summary)

    def halves(self) -> list["Frontier"]:
        node = int(np.clip(self.starts.searchsorted(len(self.rows) // 2), 1, len(self.ids) - 1))
        entry = self.starts[node]
        return [
            Frontier(
                self.columns,
                self.depth,
                self.ids[nodes],
                self.summary.take(nodes),
                self.sizes[nodes],
                self.rows[entries],
                None if self.weights is None else self.weights[entries],
                self.order[:, entries] - int(entries.start or 0),
            )
            for nodes, entries in ((slice(node), slice(entry)), (slice(node, None), slice(entry, None)))
        ]

    def descend(self, sent: Sent, is_open: np.ndarray, summary: Summary, first_id: int) -> "Frontier":
        """The next depth. Children are laid out branch by branch, so filtering a sorted list keeps it sorted."""
        kept = np.flatnonzero(is_open[sent.child])
        branch = sent.branch[kept]
        kept = kept[branch.astype(np.min_scalar_type(branch.max())).argsort(kind="stable")]
        source, child = sent.source[kept], sent.child[kept]
        starts = np.flatnonzero(np.diff(child, prepend=-1))
        sizes, rows = np.diff(starts, append=len(child)), self.rows[source]
        order = np.empty((len(self.order), len(kept)), dtype=np.uint32)
        if len(order):
            first, second = np.bincount(branch, minlength=2)[:2].cumsum()
            sides = [slice(0, first), slice(first, second)]
            # One look-up serves both sides, unless divided rows are on both.
            for shared in [sides] if sent.weights is None else [sides[:1], sides[1:]]:
                place = np.full(len(self.rows), len(kept), dtype=np.uint32)
                for side in shared:
                    place[source[side]] = np.arange(side.start, side.stop)
                for block in blocks(len(order), len(place)):
                    moved = place.take(self.order[block]).ravel()
                    for side in shared:
                        # Unsigned, so positions before the side wrap round to be too large as well.
                        own = (moved - np.uint32(side.start) if side.start else moved) < np.uint32(
                            side.stop - side.start
                        )
                        order[block, side] = moved.compress(own).reshape(len(order[block]), -1)
            if second < len(kept):  # one pass for each of a thousand branches would cost more than a fresh sort
                order[:, second:] = int(second) + self.columns.presort(rows[second:], owners_of(sizes)[second:])
        weights = None if sent.weights is None else sent.weights[kept]
        nodes = child[starts]
        return Frontier(
            self.columns, self.depth + 1, first_id + nodes, summary.take(nodes), sizes, rows, weights, order
        )
