"""What J48 does before any pruning method, and so in no menu."""

from dataclasses import replace

from dtlearn.i18n import _
from dtlearn.notation.document import Block, Equation, Text
from dtlearn.pruning.passes import from_root
from dtlearn.pruning.pruner import Fit, Order, Pruner, Verdict
from dtlearn.pruning.symbols import as_a_leaf, as_a_subtree


def collapse(fit: Fit) -> Fit:
    """Removes every subtree that makes no fewer training errors than a leaf would."""
    tree = fit.tree
    if not fit.recipe.weka or tree.schema.regression:
        return fit
    errors, as_leaf = tree.over_leaves(tree.summary.loss), tree.summary.loss

    def judge(node: int) -> Verdict[None]:
        useless = errors[node] >= as_leaf[node] - 1e-3
        return Verdict(node, as_leaf[node], errors[node], "cut" if useless else "keep", None, collapsed=True)

    judged = from_root(fit, judge)
    return replace(judged, verdicts=[verdict for verdict in judged.verdicts if verdict.outcome == "cut"])


def working(fit: Fit, verdict: Verdict) -> list[Block]:
    return [
        Text(_("J48 first collapses any subtree that makes no fewer training errors than a leaf.")),
        Equation(as_a_leaf(), None, None, verdict.as_leaf, True),
        as_a_subtree(verdict, None, [], True),
    ]


COLLAPSING = Pruner("collapse", "J48", collapse, working, Order.FROM_ROOT, counts_rows=True)
