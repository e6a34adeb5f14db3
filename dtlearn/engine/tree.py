"""The Tree. It knows nothing of how it was grown or pruned, and a node keeps its id through both."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from dtlearn import criteria
from dtlearn.data.table import Table
from dtlearn.engine.ledger import Ledger
from dtlearn.engine.prepare import Preparation
from dtlearn.engine.recipe import Recipe
from dtlearn.engine.search.segments import ranges
from dtlearn.engine.splits import Split, Splits, Surrogates
from dtlearn.engine.summary import Summary
from dtlearn.support.lazy import lazy

LEAF = -1


def _leading(shares: np.ndarray) -> np.ndarray:
    return shares >= shares.max(axis=0) - 1e-9


def tied_classes(shares: np.ndarray) -> list[int]:
    """Empty unless the vote is a tie."""
    tied = np.flatnonzero(_leading(shares))
    return tied.tolist() if len(tied) > 1 else []


@dataclass(frozen=True, eq=False)
class Tree:
    source: Table  # the training rows as they were read
    table: Table  # and as the grower saw them
    preparation: Preparation
    recipe: Recipe
    records: Ledger
    find_surrogates: Callable[[], tuple[Surrogates, ...]]
    root: int
    summary: Summary
    split_of: np.ndarray  # whose split a node applies: its own, or after subtree raising a descendant's; or LEAF

    @classmethod
    def from_records(
        cls,
        records: Ledger,
        root: int,
        source: Table,
        table: Table,
        preparation: Preparation,
        recipe: Recipe,
        find_surrogates: Callable[[], tuple[Surrogates, ...]],
    ) -> Self:
        split_of = np.where(records.splits.width > 0, np.arange(records.count), LEAF)
        return cls(source, table, preparation, recipe, records, find_surrogates, root, records.summary, split_of)

    def cut(self, nodes: Iterable[int] | np.ndarray) -> Self:
        """A new tree in which these nodes are leaves."""
        split_of = self.split_of.copy()
        split_of[np.fromiter(nodes, np.intp)] = LEAF
        return replace(self, split_of=split_of)

    # Shape

    @property
    def splits(self) -> Splits:
        return self.records.splits

    @lazy
    def surrogates(self) -> tuple[Surrogates, ...]:
        return self.records.surrogates or self.find_surrogates()

    @lazy
    def widths(self) -> np.ndarray:
        return np.where(self.split_of == LEAF, 0, self.splits.width[self.split_of])

    @lazy
    def firsts(self) -> np.ndarray:
        return self.splits.first[self.split_of]

    def is_leaf(self, node: int) -> bool:
        return bool(self.split_of[node] == LEAF)

    def split(self, node: int) -> Split:
        return self.splits[self.split_of[node]]

    def children(self, node: int) -> range:
        return range(self.firsts[node], self.firsts[node] + self.widths[node])

    @lazy
    def levels(self) -> list[np.ndarray]:
        levels = [np.array([self.root])]
        while (widths := self.widths[levels[-1]]).any():
            levels.append(ranges(self.firsts[levels[-1]], widths))
        return levels

    @lazy
    def nodes(self) -> np.ndarray:
        """Breadth-first."""
        return np.concatenate(self.levels)

    @lazy
    def parent(self) -> np.ndarray:
        parent = np.full(len(self.split_of), -1)
        parent[self.nodes[1:]] = self.nodes.repeat(self.widths[self.nodes])
        return parent

    @lazy
    def preorder(self) -> list[int]:
        """Depth-first, parents first."""
        order, stack, firsts, widths = [], [self.root], self.firsts.tolist(), self.widths.tolist()
        while stack:
            order.append(node := stack.pop())
            stack.extend(range(firsts[node] + widths[node] - 1, firsts[node] - 1, -1))
        return order

    @lazy
    def leaves(self) -> np.ndarray:
        return self.nodes[self.split_of[self.nodes] == LEAF]

    @lazy
    def internal(self) -> np.ndarray:
        return self.nodes[self.split_of[self.nodes] != LEAF]

    @property
    def depth(self) -> int:
        return len(self.levels) - 1

    def lineage(self, node: int) -> list[int]:
        """From the root down to this node."""
        nodes = [int(node)]
        while nodes[-1] != self.root:
            nodes.append(int(self.parent[nodes[-1]]))
        return nodes[::-1]

    def branch_to(self, node: int) -> int:
        return int(node - self.firsts[self.parent[node]])

    def path(self, node: int) -> tuple[int, ...]:
        return tuple(self.branch_to(step) for step in self.lineage(node)[1:])

    def over_leaves(self, values: np.ndarray) -> np.ndarray:
        """For each node, the sum of `values` over the leaves beneath it."""
        totals = np.where(self.split_of == LEAF, values, 0.0)
        for level in self.levels[:0:-1]:
            np.add.at(totals, self.parent[level], totals[level])
        return totals

    @lazy
    def leaf_counts(self) -> np.ndarray:
        return self.over_leaves(np.ones(len(self.split_of))).astype(int)

    # What a node says

    @lazy
    def output(self) -> np.ndarray:
        """Class x node shares, or one row of means. An empty branch says what its parent says."""
        value = self.summary.value
        output = value.copy() if self.table.regression else criteria.shares(value)
        for level in self.levels[1:]:
            empty = level[self.summary.weight[level] == 0]
            output[:, empty] = output[:, self.parent[empty]]
        return output

    def decide(self, output: np.ndarray) -> np.ndarray:
        """The prediction for each column of shares: the largest, with ties settled by the recipe."""
        if self.table.regression:
            return output[0]
        order = np.argsort(self.table.classes) if self.recipe.class_ties == "sorted" else self.table.class_order
        return order[_leading(output[order]).argmax(axis=0)]

    @lazy
    def prediction(self) -> np.ndarray:
        return self.decide(self.output)

    def tied_classes(self, node: int) -> list[int]:
        return tied_classes(self.output[:, node])
