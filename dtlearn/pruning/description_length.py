"""Pruning by the minimum description length."""

import math
from typing import NamedTuple

import numpy as np

from dtlearn.i18n import N_, _
from dtlearn.notation.document import Block, Equation, Text
from dtlearn.notation.formula import (
    count,
    given,
    num,
    sigma,
    sym,
)
from dtlearn.pruning.passes import from_leaves
from dtlearn.pruning.pruner import Fit, Pruner, Verdict
from dtlearn.pruning.symbols import E, as_a_leaf, as_a_subtree


class Code(NamedTuple):
    """The bits for this node's test, for a leaf and for an error; and its errors as a leaf."""

    test: float
    leaf: float
    error: float
    errors: float


def tan_code(attributes: int, classes: int, rows: float) -> tuple[float, float, float]:
    """The bits for a test, a leaf and an error."""
    return math.log2(attributes), math.ceil(math.log2(classes)), math.log2(rows)


def description_length(fit: Fit) -> Fit:
    tree = fit.tree
    schema, attribute = tree.schema, tree.splits.attribute
    if fit.recipe.mdl_code == "tan":
        root = tree.summary.take(np.array([tree.root]))
        test, leaf, error = tan_code(len(schema.attributes), int((root.value > 0).sum()), root.weight[0])
        test_costs = np.full(len(schema.attributes), test)
    else:
        leaf = error = 1
        uses = np.bincount(attribute[tree.internal], minlength=len(schema.attributes))
        test_costs = 1 + np.where([column.numeric for column in schema.attributes], 1, np.log(np.maximum(uses, 1)))

    def subtree(node: int, parts: list[float]) -> tuple[float, Code]:
        test = float(test_costs[attribute[node]])
        return test + sum(parts), Code(test, leaf, error, tree.summary.loss[node])

    return from_leaves(fit, leaf + error * tree.summary.loss, subtree)


def working(fit: Fit, verdict: Verdict[Code]) -> list[Block]:
    facts, cost = verdict.facts, sym("L")
    return [
        Text(_("The best tree describes the data in the fewest bits: the tree itself, then the rows it gets wrong.")),
        Equation(
            as_a_leaf(),
            cost["leaf"] + E * cost["error"],
            given(facts.leaf) + count(facts.errors) * num(facts.error),
            verdict.as_leaf,
        ),
        as_a_subtree(verdict, cost["test"] + sigma("v", cost["v"]), [num(facts.test), *map(num, verdict.parts)]),
    ]


def givens(fit: Fit, verdict: Verdict[Code]) -> str:
    return "; ".join(
        f"{sym('L')[part].text()} = {getattr(verdict.facts, part):.6g}" for part in ("leaf", "error", "test")
    )


PRUNER = Pruner(
    "mdl", N_("Description length (MDL)"), description_length, working, settings=("mdl_code",), givens=givens, place=6
)
