"""C4.5's error-based pruning: a leaf costs the upper confidence limit of its errors."""

from statistics import NormalDist

import numpy as np

from dtlearn.i18n import N_, _
from dtlearn.notation.document import Block, Equation, Text
from dtlearn.notation.figures import amount
from dtlearn.notation.formula import ONE, Formula, count, given, num, sigma, sqrt, sym, words
from dtlearn.pruning.pruner import Fit, Pruner, Verdict
from dtlearn.pruning.raising import ALLOWANCE, Estimates, Raising
from dtlearn.pruning.symbols import E, N, as_a_leaf, as_a_subtree


def z_score(confidence: float) -> float:
    return -NormalDist().inv_cdf(confidence)


def estimated_errors(rows: np.ndarray, errors: np.ndarray, confidence: float) -> np.ndarray:
    """The rows times the upper confidence limit of their error rate."""
    if confidence > 0.5:
        return errors
    z, n = z_score(confidence), np.maximum(rows, 1e-6)

    def added(e: np.ndarray | float) -> np.ndarray:
        f = np.minimum((e + 0.5) / n, 1)
        upper = (f + z**2 / (2 * n) + z * np.sqrt(f * (1 - f) / n + z**2 / (4 * n**2))) / (1 + z**2 / n)
        return np.where(e + 0.5 >= n, np.maximum(n - e, 0), n * upper - e)

    flawless = n * (1 - confidence ** (1 / n))
    estimate = errors + np.where(errors < 1, flawless + errors * (added(1.0) - flawless), added(errors))
    return np.where(rows < 1e-6, 0, estimate)


def error_based(fit: Fit) -> Fit:
    return fit.after(*Raising(fit, lambda rows, errors: estimated_errors(rows, errors, fit.recipe.confidence)).run())


def _upper_limit(rows: float, errors: float, confidence: float, cost: float) -> list[Equation]:
    """How a leaf's `cost`, N × U, comes about."""
    n, e, z = count(rows), count(errors), num(z_score(confidence))

    def limit(f: Formula, z: Formula, n: Formula) -> Formula:
        return (f + z**2 / (given(2) * n) + z * sqrt(f * (ONE - f) / n + z**2 / (given(4) * n**2))) / (ONE + z**2 / n)

    def estimate(e: Formula) -> Formula:
        return n if e.value() + 0.5 >= rows else n * limit((e + 0.5) / n, z, n)

    flawless = n * (ONE - given(confidence) ** (ONE / n))
    if confidence > 0.5:
        return [Equation(as_a_leaf(), E, None, cost)]
    if errors == 0:
        return [Equation(as_a_leaf(), N @ (ONE - sym("CF") ** (ONE / N)), flawless, cost)]
    if errors < 1:  # between the estimates for no error and for one
        one = estimate(ONE) if rows > 1 else ONE
        return [Equation(as_a_leaf(), None, (ONE - e) * num(flawless.value()) + e * num(one.value()), cost)]
    if errors + 0.5 >= rows:
        return [Equation(as_a_leaf(), N, None, cost)]
    f = (e + 0.5) / n
    upper = limit(num(f.value()), z, n)
    return [
        Equation(sym("f"), (E + 0.5) / N, f, f.value()),
        Equation(sym("U"), limit(sym("f"), sym("z"), N), upper, upper.value()),
        Equation(as_a_leaf(), N * sym("U"), n * num(upper.value()), cost),
    ]


def working(fit: Fit, verdict: Verdict[Estimates]) -> list[Block]:
    facts, confidence = verdict.facts, fit.recipe.confidence
    blocks: list[Block] = [
        Text(
            _(
                "Rows: N = {rows}. Errors as a leaf: e = {errors}. Costs are upper limits on the errors, at CF = {cf}.",
                rows=amount(facts.rows),
                errors=amount(facts.errors),
                cf=confidence,
            )
        ),
        *_upper_limit(facts.rows, facts.errors, confidence, verdict.as_leaf),
        as_a_subtree(verdict, sigma("v", sym("cost")["v"]), list(map(num, verdict.parts))),
    ]
    if np.isfinite(facts.as_branch):
        blocks.append(Equation(words(_("Largest branch, given all the rows")), None, None, facts.as_branch))
    return [
        *blocks,
        Text(_("The simpler tree wins if it costs at most {allowance} more.", allowance=ALLOWANCE), "note"),
    ]


PRUNER = Pruner("ebp", N_("Error-based (C4.5)"), error_based, working, settings=("confidence", "raising"), place=4)
