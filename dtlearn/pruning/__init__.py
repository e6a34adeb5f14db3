"""The pruning methods, each with its working. A file that defines a PRUNER is all that it takes to add one."""

from dtlearn.pruning.collapsing import COLLAPSING
from dtlearn.pruning.pruner import Fit, Pruner, Verdict
from dtlearn.support.plugins import discover

PRUNERS: dict[str, Pruner] = discover(__name__, "PRUNER")


def pruners_for(regression: bool) -> dict[str, Pruner]:
    return {key: pruner for key, pruner in PRUNERS.items() if pruner.regression or not regression}


def judge_of(fit: Fit, verdict: Verdict) -> Pruner:
    return COLLAPSING if verdict.collapsed else PRUNERS[fit.recipe.prune]
