"""What a criterion is made of.

`counts` holds class counts on axis 0. A `table` is a contingency table: class on axis 0, branch on axis 1.
Any further axes are many cases at once, so the same lines score one split for a student and a million for a fit.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from dtlearn.notation.document import Equation
from dtlearn.notation.formula import Formula, sym

Measure = Callable[[np.ndarray], np.ndarray]
TINY = 1e-300  # stands in for 0 under a division or a logarithm, so that 0/0 and 0 log 0 come out as 0
P = sym("p")["k"]


def shares(counts: np.ndarray) -> np.ndarray:
    return counts / (counts.sum(axis=0) + TINY)


def weighted(impurity: Measure, table: np.ndarray) -> np.ndarray:
    """The branches' mean impurity, each weighted by its share of the rows."""
    return (shares(table.sum(axis=0)) * impurity(table)).sum(axis=0)


def decrease(impurity: Measure, table: np.ndarray, after: np.ndarray | None = None) -> np.ndarray:
    before = impurity(table.sum(axis=1))
    return np.maximum(before - (weighted(impurity, table) if after is None else after), 0)


class Terms(NamedTuple):
    """An impurity times its rows, as `mass(sum of each class's term, rows)`. See engine/search/incremental.py."""

    term: Measure
    mass: Callable[[np.ndarray, np.ndarray], np.ndarray]


@dataclass(frozen=True, eq=False)
class Impurity:
    """How mixed some rows' classes are, and how that is written."""

    measure: Measure
    symbol: Formula
    name: str
    meaning: str
    general: Formula
    filled: Callable[[np.ndarray], Formula]  # `general` with one node's counts in it

    def __call__(self, counts: np.ndarray) -> np.ndarray:
        return self.measure(counts)


@dataclass(frozen=True)
class Criterion:
    """Either an impurity to bring down, or the `goodness` of a whole table with the `equation` that shows it."""

    key: str
    name: str
    impurity: Impurity | None = None
    goodness: Measure | None = None
    equation: Callable[[np.ndarray, Formula], Equation] | None = None  # of a table and its attribute's name
    two_way: bool = False  # it can't score more than two branches
    regression: bool = False  # its tables hold sums of targets, and `explain` writes its equations
    place: int = 99  # in the menu
    # Short cuts
    ranking: Measure | None = None  # ranks splits of the same rows as `goodness` does, with less arithmetic
    terms: Terms | None = None  # only for a strictly concave impurity, whose best cut is where the class changes
    # Its own words, where the general ones in `explain` fall short
    score: str = ""  # within a sentence
    found: str = ""  # says what the attribute {name} scores: {score}, {gain}
    chosen: str = ""  # says why {name} wins

    def __post_init__(self) -> None:
        if bool(self.impurity) == bool(self.goodness) or bool(self.goodness) != bool(self.equation or self.regression):
            raise TypeError(f"The criterion {self.key!r} needs either an impurity, or a goodness with its equation.")

    def improvement(self, table: np.ndarray) -> np.ndarray:
        if self.impurity:
            return decrease(self.impurity, table)
        assert self.goodness
        return self.goodness(table)

    def merit(self, table: np.ndarray) -> np.ndarray:
        """Ranks splits of the same rows as `improvement` does, without the term that they all share."""
        if self.terms:
            rows = table.sum(axis=0) + TINY
            return -self.terms.mass(self.terms.term(table).sum(axis=0), rows).sum(axis=0) / rows.sum(axis=0)
        return -weighted(self.impurity, table) if self.impurity else (self.ranking or self.improvement)(table)
