"""CART (Breiman, Friedman, Olshen and Stone, 1984): two-way splits, by the Gini index or by squared error."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from statistics import fmean, pvariance
from typing import Any

Rows = list[dict[str, Any]]


def gini(labels: list[Any]) -> float:
    return 1 - sum((count / len(labels)) ** 2 for count in Counter(labels).values())


def two_way_splits(rows: Rows, name: str, values: list[Any]) -> Iterator[dict[Any, Rows]]:
    """Every cut between two neighbouring numbers, or every way to put the words in two groups."""
    present = [value for value in values if any(row[name] == value for row in rows)]
    if not isinstance(present[0], str):
        for t in ((low + high) / 2 for low, high in pairwise(sorted(present))):
            yield {("<=", t): [row for row in rows if row[name] <= t], (">", t): [row for row in rows if row[name] > t]}
        return
    groups: list[tuple[str, ...]] = [(present[0],)]  # the first value is always on the left, so no split comes twice
    for value in present[1:]:
        groups += [(*group, value) for group in groups]
    for left in groups[:-1]:
        right = tuple(value for value in present if value not in left)
        yield {("in", group): [row for row in rows if row[name] in group] for group in (left, right)}


def cart(table: Rows, target: str) -> Any:
    values = {name: list(dict.fromkeys(row[name] for row in table)) for name in table[0]}
    regression = not isinstance(table[0][target], str)

    def impurity(rows: Rows) -> float:
        targets = [row[target] for row in rows]
        return pvariance(targets) if regression else gini(targets)

    def grow(rows: Rows) -> Any:
        targets = [row[target] for row in rows]
        attributes = [name for name in values if name != target and len({row[name] for row in rows}) > 1]

        # 1. If a stopping check holds, return a leaf.
        if len(set(targets)) == 1 or not attributes:
            return fmean(targets) if regression else max(values[target], key=targets.count)

        # 2. Measure how mixed the rows are.
        before = impurity(rows)

        # 3. For each attribute, work out the decrease in impurity of its best two-way split.
        def decrease(branches: dict[Any, Rows]) -> float:
            return round(before - sum(len(part) / len(rows) * impurity(part) for part in branches.values()), 10)

        splits = {name: max(two_way_splits(rows, name, values[name]), key=decrease) for name in attributes}

        # 4. Choose the best attribute.
        best = max(attributes, key=lambda name: decrease(splits[name]))

        # 5. Split the rows by it, and grow each branch.
        return {best: {branch: grow(part) for branch, part in splits[best].items()}}

    return grow(table)
