"""Reduced-error pruning: a subtree stays if it does better on the validation rows than a leaf."""

from typing import NamedTuple

from dtlearn.engine.predict import node_losses
from dtlearn.engine.recipe import Recipe
from dtlearn.i18n import N_, _, sentences
from dtlearn.notation.document import Block, Equation, Text
from dtlearn.notation.figures import amount
from dtlearn.notation.formula import count, num, sigma
from dtlearn.pruning.passes import deepest_first, from_leaves
from dtlearn.pruning.pruner import Fit, Pruner, Verdict
from dtlearn.pruning.symbols import E, as_a_leaf, as_a_subtree


class Arrivals(NamedTuple):
    rows: float  # the validation rows that reach the node
    stopping: float  # the loss of those that its split has no branch for


def cuts_ties(recipe: Recipe) -> bool:
    return recipe.rep_ties == "prune"


def reduced_error(fit: Fit) -> Fit:
    assert fit.validation is not None
    losses = node_losses(fit.tree, fit.validation)

    def subtree(node: int, parts: list[float]) -> tuple[float, Arrivals]:
        return sum(parts) + losses.stopping[node], Arrivals(losses.weight[node], losses.stopping[node])

    # Any order from the leaves up gives the same tree. This one gives the accuracies that Zhou prints on the way.
    return from_leaves(fit, losses.as_leaf, subtree, cuts_ties(fit.recipe), deepest_first)


def working(fit: Fit, verdict: Verdict[Arrivals]) -> list[Block]:
    regression, facts = fit.tree.schema.regression, verdict.facts
    show = num if regression else count
    terms = [*map(show, verdict.parts), *([show(facts.stopping)] if facts.stopping else [])]
    what = (
        _("Costs are their squared errors.") if regression else _("Costs are the errors made on them, eᵥ in branch v.")
    )
    return [
        Text(sentences(_("Validation rows that reach this node: {count}.", count=amount(facts.rows)), what)),
        Equation(as_a_leaf(), None, None, verdict.as_leaf, not regression),
        as_a_subtree(verdict, sigma("v", E["v"]), terms, not regression),
    ]


PRUNER = Pruner(
    "rep",
    N_("Reduced-error (REP)"),
    reduced_error,
    working,
    settings=("rep_ties", "validation_rows", "seed"),
    needs_validation=True,
    regression=True,
    counts_rows=True,
    cuts_ties=cuts_ties,
    place=2,
)
