"""Why two trees on one table differ."""

from dtlearn.engine.recipe import PRUNING, SETTINGS, settings_of
from dtlearn.engine.tree import Tree
from dtlearn.engine.working import Inspector
from dtlearn.explain.growing.node import leaf_blocks
from dtlearn.explain.growing.ranking import candidate_table
from dtlearn.explain.settings import choice_text
from dtlearn.explain.wording import branch_labels, leaf_text, place_text
from dtlearn.i18n import _, listed
from dtlearn.learning.compare import differing_settings, first_difference, responsible
from dtlearn.notation.document import Block, Heading, Row, Tabular, Text
from dtlearn.pruning.pruner import Fit


def _does(tree: Tree, node: int) -> Text:
    if tree.is_leaf(node):
        return Text(_("This is a leaf: {outcome}.", outcome=leaf_text(tree, node)))
    return Text(
        _(
            "It tests “{name}”, with the branches {branches}.",
            name=tree.schema.names[tree.split(node).attribute],
            branches=listed(branch_labels(tree, node)),
        )
    )


def why_different(one: Fit, other: Fit, titles: tuple[str, str]) -> tuple[list[Block], list[list[Block]]]:
    """The finding, and each side's working at the node."""
    trees, at = (one.grown, other.grown), first_difference(one.grown, other.grown)
    in_pruning = at is None
    if at is not None:
        names = responsible(one, other, at)
    elif (at := first_difference(one.tree, other.tree)) is not None:
        trees, differing = (one.tree, other.tree), differing_settings(one.recipe, other.recipe)
        names = (
            ["prune"]
            if "prune" in differing
            else [name for name in differing if name in (*settings_of(PRUNING), "weka")]
        )
    else:
        return [
            Text(
                _(
                    "{one} and {other} give the same tree on the whole table. "
                    "On the smaller tables of the folds they may not.",
                    one=titles[0],
                    other=titles[1],
                ),
                "result",
            )
        ], []
    finding: list[Block] = [
        Text(
            _(
                "{one} and {other} first part at: {place}.",
                one=titles[0],
                other=titles[1],
                place=place_text(trees[0], at.one),
            ),
            "result",
        )
    ]
    if len(one.growth.source) != len(other.growth.source):
        finding.append(Text(_("One of them keeps rows aside for validation, so it grows on fewer.")))
    if in_pruning:
        finding.append(Text(_("They grow the same tree and prune it differently.")))
    finding.append(
        Text(_("The setting responsible:") if len(names) == 1 else _("These settings are responsible together:"))
    )
    rows = [
        Row(
            [
                _(SETTINGS[name].label),
                *(choice_text(name, getattr(fit.recipe, name)) for fit in (one, other)),
                _(SETTINGS[name].help),
            ]
        )
        for name in names
    ]
    finding.append(Tabular([_("Setting"), *titles, _("Remark")], rows))
    sides = []
    for title, fit, tree, node in zip(titles, (one, other), trees, at, strict=True):
        side: list[Block] = [Heading(title, 3)]
        if in_pruning:
            side.append(_does(tree, node))
        else:
            working = Inspector(fit.growth)[node]
            side += leaf_blocks(working) if tree.is_leaf(node) else [_does(tree, node)]
            side += candidate_table(working, every_measure=True) if working.candidates else []
        sides.append(side)
    return finding, sides
