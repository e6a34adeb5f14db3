"""The textbook's measures. A file that defines a CRITERION is all that it takes to add one."""

from dtlearn.criteria.criterion import TINY, Criterion, Impurity, Measure, Slip, Terms, decrease, shares, weighted
from dtlearn.criteria.gain import ENTROPY, entropy, information_gain, x_log_x
from dtlearn.criteria.gini_index import GINI, gini
from dtlearn.criteria.ratio import gain_ratio, split_information
from dtlearn.criteria.significance import chi_square, expected_counts
from dtlearn.criteria.squared_error import SQUARED_ERROR, variance_reduction
from dtlearn.support.plugins import discover

CRITERIA: dict[str, Criterion] = discover(__name__, "CRITERION")
IMPURITIES = tuple(dict.fromkeys(criterion.impurity for criterion in CRITERIA.values() if criterion.impurity))

__all__ = [
    "CRITERIA",
    "ENTROPY",
    "GINI",
    "IMPURITIES",
    "SQUARED_ERROR",
    "TINY",
    "Criterion",
    "Impurity",
    "Measure",
    "Slip",
    "Terms",
    "chi_square",
    "decrease",
    "entropy",
    "expected_counts",
    "gain_ratio",
    "gini",
    "information_gain",
    "shares",
    "split_information",
    "variance_reduction",
    "weighted",
    "x_log_x",
]
