"""The criterion of every regression tree, and so in no menu."""

import numpy as np

from dtlearn.criteria.criterion import TINY, Criterion
from dtlearn.i18n import N_


def explained_squares(table: np.ndarray) -> np.ndarray:
    """For regression axis 0 holds a branch's rows and the sum of their targets. This is the sum of rows x mean²."""
    rows, sums = table
    return (sums * sums / (rows + TINY)).sum(axis=0)


def variance_reduction(table: np.ndarray) -> np.ndarray:
    """What a split takes off the variance is the variance of its branches' means, which needs no squared targets."""
    whole = table.sum(axis=1, keepdims=True)
    return (explained_squares(table) - explained_squares(whole)) / (whole[0, 0] + TINY)


SQUARED_ERROR = Criterion(
    "squared",
    N_("Squared error"),
    goodness=variance_reduction,
    ranking=explained_squares,
    regression=True,
    textbook="cart",
    pruner="ccp",
    score=N_("decrease in squared error"),
)
