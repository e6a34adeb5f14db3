"""Every way in which the books differ, as a setting of the one grower."""

from dataclasses import dataclass, fields, replace
from typing import Annotated, Literal

from annotated_types import Ge, Interval

from dtlearn.criteria import CRITERIA, Criterion
from dtlearn.data.bins import Binning
from dtlearn.data.table import Schema

Amount = Annotated[float, Interval(ge=0, le=1e300)]
Chance = Annotated[float, Interval(gt=0, lt=1)]


@dataclass(frozen=True)
class Recipe:
    # Choosing a split
    criterion: str = "gain"  # one of criteria.CRITERIA
    average_filter: bool = False
    nominal: Literal["multiway", "subsets", "one-vs-rest"] = "multiway"
    threshold: Literal["midpoint", "lower", "table"] = "midpoint"
    threshold_by: Literal["gain", "ratio"] = "gain"
    correction: Literal["none", "values", "cuts"] = "none"
    codes: bool = False
    min_cases: Amount = 0
    zero_gain: Literal["split", "stop"] = "split"
    empty_branches: bool = True
    class_ties: Literal["first", "sorted"] = "first"
    attribute_order: tuple[str, ...] = ()
    weka: bool = False
    order: Literal["depth", "breadth"] = "depth"
    bins: tuple[Binning, ...] = ()
    # Unknown values
    unknown: Literal["fractional", "surrogate", "common", "branch", "drop"] = "fractional"
    unknown_split_info: bool = True
    predict_unknown: Literal["same", "majority"] = "same"
    # Stopping early
    max_depth: Annotated[int, Ge(0)] | None = None
    min_split: Amount = 0
    min_leaf: Amount = 0
    min_gain: Amount = 0
    chi_square: Chance | None = None
    # Pruning
    prune: str = "none"  # one of pruning.PRUNERS
    validation_rows: tuple[int, ...] = ()
    rep_ties: Literal["prune", "keep"] = "prune"
    confidence: Chance = 0.25
    raising: bool = True
    mep_m: Amount | None = None
    mdl_code: Literal["tan", "sliq"] = "tan"
    ccp_cost: Literal["errors", "impurity"] = "errors"
    ccp_alpha: Amount | None = None
    one_se: bool = False
    seed: Annotated[int, Ge(0)] = 0

    @property
    def tolerance(self) -> float:
        """Scores and weights this close are equal."""
        return 1e-6 if self.weka else 1e-10

    @property
    def unknown_in_new_rows(self) -> str:
        return self.unknown if self.predict_unknown == "same" else "majority"

    def without_early_stops(self) -> "Recipe":
        return replace(self, max_depth=None, min_split=0, min_leaf=0, min_gain=0, chi_square=None)


def criterion_of(schema: Schema, recipe: Recipe) -> Criterion:
    criterion = CRITERIA[recipe.criterion]
    return (schema.regression and criterion.for_numbers) or criterion


SETTINGS = tuple(field.name for field in fields(Recipe))
