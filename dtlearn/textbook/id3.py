"""ID3 (Quinlan, 1986): one branch for each value of the attribute with the largest information gain."""

from collections import Counter
from math import log2
from typing import Any

Rows = list[dict[str, Any]]


def entropy(rows: Rows, target: str) -> float:
    shares = [count / len(rows) for count in Counter(row[target] for row in rows).values()]
    return -sum(p * log2(p) for p in shares)


def partition(rows: Rows, attribute: str, values: list[Any]) -> dict[Any, Rows]:
    return {value: [row for row in rows if row[attribute] == value] for value in values}


def id3(table: Rows, target: str) -> Any:
    values = {name: list(dict.fromkeys(row[name] for row in table)) for name in table[0]}

    def grow(rows: Rows) -> Any:
        votes = Counter(row[target] for row in rows)
        majority = max(values[target], key=lambda label: votes[label])
        # An attribute that was tested above has one value here, so it drops out by itself.
        attributes = [name for name in values if name != target and len({row[name] for row in rows}) > 1]

        # 1. If a stopping check holds, return a leaf.
        if len(votes) == 1 or not attributes:
            return majority

        # 2. Measure how mixed the rows are.
        before = entropy(rows, target)

        # 3. For each attribute, work out its information gain.
        gains = {}
        for name in attributes:
            parts = partition(rows, name, values[name]).values()
            gains[name] = before - sum(len(part) / len(rows) * entropy(part, target) for part in parts)

        # 4. Choose the best attribute.
        best = max(attributes, key=lambda name: round(gains[name], 10))

        # 5. Split the rows by it, and grow each branch. An empty branch gets this node's majority.
        branches = partition(rows, best, values[best])
        return {best: {value: grow(part) if part else majority for value, part in branches.items()}}

    return grow(table)
