"""The validation rows behind a verdict: what the node says of each as a leaf, and as a subtree."""

import numpy as np

from dtlearn.engine.predict import outputs
from dtlearn.engine.tree import Tree
from dtlearn.explain.diagram import WHOLE
from dtlearn.explain.wording import best_rows, class_cells, tally_text
from dtlearn.i18n import _
from dtlearn.notation.document import Block, Cell, Row, Text
from dtlearn.pruning import PRUNERS
from dtlearn.pruning.pruner import Fit


def rivals(fit: Fit, index: int) -> tuple[Tree, Tree]:
    """The whole tree as it stands at this verdict, with the node as a leaf and as a subtree."""
    grown, earlier, node = fit.grown, fit.verdicts[:index], fit.verdicts[index].node
    leaves = {verdict.node for verdict in earlier if verdict.outcome == "cut"}
    if PRUNERS[fit.recipe.prune].while_growing:  # what has not been judged has not grown yet
        leaves |= set(grown.internal.tolist()) - {verdict.node for verdict in earlier} - {node}
    return grown.cut(leaves | {node}), grown.cut(leaves)


def validation_blocks(fit: Fit, index: int, rows: np.ndarray) -> list[Block]:
    """`rows` reach the node. A divided row has no one prediction, so where there may be any they aren't listed."""
    table = fit.validation
    if table is None or table.regression or table.has_unknowns or len(fit.grown.nodes) > WHOLE or not len(rows):
        return []
    trees, classes, actual = rivals(fit, index), class_cells(table), table.y[rows]
    predicted = [tree.loss.decide(outputs(tree, table.matrix[:, rows])) for tree in trees]

    def row(i: int) -> Row:
        marks = (
            Cell(f"{'✓' if guesses[i] == actual[i] else '✗'} {classes[guesses[i]].text}", True) for guesses in predicted
        )
        return Row([str(table.numbers[rows[i]]), classes[actual[i]], *marks])

    whole = _(
        "Accuracy on all the validation rows: {leaf} with the leaf, {subtree} with the subtree.",
        leaf=tally_text(trees[0], table),
        subtree=tally_text(trees[1], table),
    )
    header = ["#", _("Actual"), _("As a leaf"), _("As a subtree")]
    return [*best_rows(header, 1.0 * (predicted[0] != predicted[1]), row, shown=7), Text(whole, "result")]
