"""C4.5 (Quinlan, 1993): gain ratio, thresholds for numbers, and fractional weights where a value is None."""

from itertools import pairwise
from math import log2
from typing import Any

Rows = list[tuple[dict[str, Any], float]]  # each row with its weight
Branches = dict[Any, Rows]


def weight(rows: Rows) -> float:
    return sum(w for _row, w in rows)


def entropy(sizes: list[float]) -> float:
    return -sum(size / sum(sizes) * log2(size / sum(sizes)) for size in sizes if size > 0)


def c45(table: list[dict[str, Any]], target: str) -> Any:
    values = {name: list(dict.fromkeys(row[name] for row in table if row[name] is not None)) for name in table[0]}

    def votes(rows: Rows) -> list[float]:
        return [sum(w for row, w in rows if row[target] == label) for label in values[target]]

    def gain(branches: Branches) -> float:
        known = [entry for part in branches.values() for entry in part]
        # 2. Measure how mixed the rows are: those whose value is known.
        before = entropy(votes(known))
        return before - sum(weight(part) / weight(known) * entropy(votes(part)) for part in branches.values())

    def split(rows: Rows, name: str) -> Branches:
        """A branch for each value, or the two sides of the cut with the largest gain. Unknown rows are in none."""
        known = [(row, w) for row, w in rows if row[name] is not None]
        if isinstance(values[name][0], str):
            return {value: [(row, w) for row, w in known if row[name] == value] for value in values[name]}
        cuts = []
        for t in ((low + high) / 2 for low, high in pairwise(sorted({row[name] for row, _w in known}))):
            left = [(row, w) for row, w in known if row[name] <= t]
            cuts.append({("<=", t): left, (">", t): [(row, w) for row, w in known if row[name] > t]})
        return max(cuts, key=lambda branches: round(gain(branches), 10))

    def grow(rows: Rows) -> Any:
        counts = [round(count, 10) for count in votes(rows)]
        majority = values[target][counts.index(max(counts))]
        attributes = [name for name in values if name != target and len({row[name] for row, _w in rows} - {None}) > 1]

        # 1. If a stopping check holds, return a leaf.
        if len({row[target] for row, _w in rows}) == 1 or not attributes:
            return majority

        # 3. For each attribute, work out its gain ratio. Unknown rows lower the gain, and count as one more branch.
        splits, gains, ratios = {name: split(rows, name) for name in attributes}, {}, {}
        for name, branches in splits.items():
            sizes = [weight(part) for part in branches.values()]
            gains[name] = sum(sizes) / weight(rows) * gain(branches)
            ratios[name] = gains[name] / entropy([*sizes, weight(rows) - sum(sizes)])

        # 4. Choose the best attribute, among those with at least the average gain.
        average = sum(gains.values()) / len(gains)
        passing = [name for name in attributes if round(gains[name] - average, 10) >= 0]
        best = max(passing, key=lambda name: round(ratios[name], 10))

        # 5. Split the rows by it, and grow each branch. An unknown row goes down every branch, with its share.
        unknown, subtrees = [(row, w) for row, w in rows if row[best] is None], {}
        for branch, part in splits[best].items():
            share = weight(part) / (weight(rows) - weight(unknown))
            subtrees[branch] = grow(part + [(row, w * share) for row, w in unknown]) if part else majority
        return {best: subtrees}

    return grow([(row, 1.0) for row in table])
