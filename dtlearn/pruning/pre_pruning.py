"""Zhou's pre-pruning, by validation rows."""

from dtlearn.engine.predict import node_losses
from dtlearn.i18n import N_, _
from dtlearn.notation.document import Block, Text
from dtlearn.pruning import reduced_error
from dtlearn.pruning.passes import EQUAL, from_root
from dtlearn.pruning.pruner import Fit, Order, Pruner, Verdict
from dtlearn.pruning.reduced_error import Arrivals


def pre_pruning(fit: Fit) -> Fit:
    """Split only where that, with the children as leaves, does better on the validation rows."""
    assert fit.validation is not None
    tree = fit.tree
    losses = node_losses(tree, fit.validation)

    def judge(node: int) -> Verdict[Arrivals]:
        parts = tuple(losses.as_leaf[tree.children(node)].tolist())
        as_leaf, split = float(losses.as_leaf[node]), sum(parts) + losses.stopping[node]
        facts = Arrivals(losses.weight[node], losses.stopping[node])
        return Verdict(node, as_leaf, split, "keep" if split < as_leaf * (1 - EQUAL) else "cut", facts, parts)

    return from_root(fit, judge)


def working(fit: Fit, verdict: Verdict[Arrivals]) -> list[Block]:
    rows, *costs = reduced_error.working(fit, verdict)
    return [
        rows,
        Text(_("The split is judged before anything grows beneath it, with each branch as a leaf."), "note"),
        *costs,
    ]


PRUNER = Pruner(
    "pre",
    N_("Pre-pruning (validation)"),
    pre_pruning,
    working,
    Order.FROM_ROOT,
    settings=("validation_rows", "seed"),
    needs_validation=True,
    while_growing=True,
    regression=True,
    counts_rows=True,
    place=1,
)
