"""How close two numbers must be to count as equal: for us, and for Weka's J48."""

from typing import NamedTuple


class Tolerances(NamedTuple):
    equal: float  # scores and weights this close are equal
    in_turn: bool  # each score must beat the leader so far by that much, so the order of comparing matters
    pure: float  # a node with no more loss than this is pure
    below_average: float  # a gain this far below the average still passes
    snap: float  # a value this far above a midpoint can still name the cut
    gap: float  # no cut goes between values as close as this


EXACT = Tolerances(equal=1e-10, in_turn=False, pure=0, below_average=1e-10, snap=0, gap=0)
WEKA = Tolerances(equal=1e-6, in_turn=True, pure=1e-6, below_average=1e-3, snap=1e-6, gap=1e-5)
