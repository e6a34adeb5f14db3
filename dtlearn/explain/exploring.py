"""An explored tree for someone who wants its findings, not its working."""

from collections import defaultdict
from collections.abc import Collection
from typing import Any

import numpy as np

from dtlearn.data.table import NO, YES, Schema
from dtlearn.engine.predict import descend
from dtlearn.engine.recipe import Recipe
from dtlearn.engine.rules import branch_conditions
from dtlearn.engine.tree import Tree
from dtlearn.engine.working import Inspector
from dtlearn.explain.growing.node import describe_class_weights
from dtlearn.explain.growing.ranking import candidate_table
from dtlearn.explain.records import tree_dict
from dtlearn.explain.settings import choice_text
from dtlearn.explain.wording import (
    best_rows,
    branch_labels,
    data_table,
    leaf_text,
    more_note,
    place_text,
    rule_text,
    score_phrase,
    score_text,
    shape_text,
    size_text,
    typeset_condition,
    with_attribute,
)
from dtlearn.i18n import _, listed, sentences
from dtlearn.learning.explore import Exploration, find_telling_gaps, importance, impurity_decreases, total_impurities
from dtlearn.learning.metrics import ratio
from dtlearn.notation.document import Block, Branch, Cell, Details, Heading, Row, Tabular, Text
from dtlearn.notation.figures import amount, figure, percent

OPEN_LEAVES = 16  # lines at the tips before the rest starts folded


def _whole_percent(share: float) -> str:
    """Never 0% or 100% unless it is."""
    return "<1%" if 1e-12 < share < 0.005 else ">99%" if 0.995 <= share < 1 - 1e-12 else f"{100 * share:.0f}%"


def name_class(schema: Schema, code: int) -> str:
    """So that it can follow a rate: "churn" for a bare yes, and "grade = 2" for a bare number."""
    name, target = schema.classes[code], schema.target.name
    if len(schema.classes) == 2 and name.lower() in YES and schema.classes[1 - code].lower() in NO:
        return target.removeprefix("是否") or target
    return (
        f"{target} = {name}" if name.lower() in (YES | NO) - {"买", "好"} or name.replace(".", "").isdecimal() else name
    )


class Rates:
    """A tree's nodes in rows and rates, with any class weights taken out again."""

    def __init__(self, found: Exploration) -> None:
        self.tree = tree = found.tree
        self.positive, schema = found.positive, tree.schema
        self.values, self.rows = tree.unweighted.value, tree.unweighted.weight
        self.is_binary = len(schema.classes) == 2
        self.levels = np.zeros(len(self.rows))  # the mean, the positive class's rate, or the predicted class's
        filled = tree.nodes[self.rows[tree.nodes] > 0]
        line = 0 if schema.regression else self.positive if self.is_binary else tree.prediction[filled]
        self.levels[filled] = self.values[line, filled] / (1 if schema.regression else self.rows[filled])
        self.least, self.most = self.levels[filled].min(), self.levels[filled].max()

    def outcome(self, node: int) -> str:
        schema = self.tree.schema
        if not self.rows[node]:
            return "—"
        if schema.regression:
            return f"{schema.target.name} ≈ {self.level_text(node)}"
        return f"{self.level_text(node)} {name_class(schema, self.positive if self.is_binary else self.tree.prediction[node])}"

    def level_text(self, node: int) -> str:
        """A mean has digits enough to tell the nodes apart."""
        if not self.tree.schema.regression:
            return _whole_percent(self.levels[node])
        spread = self.most - self.least or abs(self.most) or 1
        return f"{self.levels[node]:,.{max(0, 2 - int(np.floor(np.log10(spread))))}f}"

    def share(self, node: int) -> float:
        return float(self.rows[node] / self.rows[self.tree.root])

    def branch(self, node: int, condition: str, **more: Any) -> Branch:
        tree, level = self.tree, float(self.levels[node])
        colour = None if tree.schema.regression else self.positive if self.is_binary else int(tree.prediction[node])
        shade = (
            (level - self.least) / (self.most - self.least or 1) if tree.schema.regression else level / (self.most or 1)
        )
        rows = _("{share} of rows", share=_whole_percent(self.share(node)))
        return Branch(node, condition, self.outcome(node), rows, self.share(node), colour, max(shade, 0), **more)


def unfolded_at_first(tree: Tree) -> set[int]:
    """The heaviest tests, for as long as the tree stays short enough to take in."""
    unfolded, waiting, tips = set[int](), [tree.root], 1
    while waiting:
        waiting.remove(node := max(waiting, key=tree.summary.weight.__getitem__))
        if tree.widths[node] and (tips + tree.widths[node] - 1 <= OPEN_LEAVES or node == tree.root):
            unfolded.add(node)
            tips += tree.widths[node] - 1
            waiting += [child for child in tree.children(node) if not tree.is_leaf(child)]
    return unfolded


def draw_flow(found: Exploration, toggled: Collection[int] = (), lit: int | None = None) -> Branch:
    """`toggled` are the nodes that the reader has folded or unfolded."""
    rates = Rates(found)
    tree = rates.tree
    unfolded, drawn = unfolded_at_first(tree) ^ set(toggled), [(tree.root, _("All rows"))]
    for node, _condition in drawn:
        if node in unfolded and not tree.is_leaf(node):
            tests = branch_conditions(tree.schema, tree.split(node))
            drawn += zip(tree.children(node), map(with_attribute, tests, branch_labels(tree, node)), strict=True)
    made: dict[int, Branch] = {}
    for node, condition in reversed(drawn):
        children = sorted(tree.children(node), key=tree.leaf_counts.__getitem__)  # or a long one hides the others
        branches = [made.pop(child) for child in children] if node in unfolded else []
        folded = 0 if branches or tree.is_leaf(node) else int(tree.leaf_counts[node])
        made[node] = rates.branch(node, condition, folded=folded, lit=node == lit, branches=branches)
    return made[tree.root]


def findings(found: Exploration) -> list[Text]:
    tree, trial, schema = found.tree, found.trial, found.tree.schema
    scores = {"score": score_phrase(schema, trial.held_out), "baseline": score_text(schema, found.baseline)}
    tested = (
        _("On unseen rows the tree gets {score}; always guessing the mean gets {baseline}.", **scores)
        if schema.regression
        else _("On unseen rows the tree gets {score}; always guessing the commonest class gets {baseline}.", **scores)
    )
    weights, shares = tree.preparation.class_weights, importance(tree, found.fit.recipe)
    leaks = [
        Text(
            _(
                "Whether “{name}” is blank gives the target away. If it is only known afterwards, leave it out.",
                name=name,
            ),
            "warning",
        )
        for name in find_telling_gaps(found.fit.growth.source)[:2]
    ]
    if tree.is_leaf(tree.root):
        guess = _(
            "The tree has no split, so it is no better than guessing “{guess}” every time.",
            guess=leaf_text(tree, tree.root),
        )
        is_rare = len(schema.classes) == 2 and found.baseline < 0.2 and weights is None
        advice = _("To find a rare class, set the class weights to balanced.") if is_rare else ""
        return [Text(sentences(guess, tested, advice), "warning"), *leaks]
    top = schema.names[shares.argmax()]
    lead = (
        _("To predict “{target}”, this tree relies most on “{name}”.", name=top, target=schema.target.name)
        if shares.any()
        else ""
    )
    texts = [Text(sentences(lead, _extreme(found), tested), "result")]
    if weights is not None and np.ptp(weights):
        trade = _("That favours the heavier classes over accuracy.")
        texts.append(Text(sentences(describe_class_weights(schema.classes, weights), trade), "note"))
    if not trial.beats_guessing:
        texts.append(
            Text(_("That is no better than guessing, within the margin of error. Don't rely on this tree."), "warning")
        )
    if shares.max() > 0.98 and trial.held_out < 0.02 * found.baseline and len(found.fit.growth.table) >= 30:
        texts.append(
            Text(
                _(
                    "“{name}” alone gives the target away. If it is only known afterwards, leave it out.",
                    name=top,
                ),
                "warning",
            )
        )
    return texts + leaks


def describe_method(found: Exploration, recipe: Recipe) -> list[str]:
    said = [_("Unseen rows: by {count}-fold cross-validation.", count=found.roots.total())]
    if recipe.prune == "ccp":
        said.append(_("The same folds choose the size; Evaluate chooses it again in each, so may differ a little."))
    if found.fit.growth.source.has_unknowns and recipe.unknown != "drop":
        said.append(
            _(
                "The nodes include rows with unknown values, by this method: {method}.",
                method=choice_text("unknown", recipe.unknown),
            )
        )
    return said


def _extreme(found: Exploration) -> str:
    """The group with the highest rate or mean, if it is short enough to say."""
    rates = Rates(found)
    tree = rates.tree
    sizeable = [node for level in tree.levels[1:4] for node in level.tolist() if rates.share(node) >= 0.05]
    if not sizeable or not (rates.is_binary or tree.schema.regression):
        return ""
    node = max(sizeable, key=rates.levels.__getitem__)
    return _(
        "Where {premise}: {outcome}, against {overall} overall.",
        premise=_(" AND ").join(place_text(tree, step, 1).removeprefix("… › ") for step in tree.lineage(node)[1:]),
        outcome=rates.outcome(node),
        overall=rates.level_text(tree.root),
    )


def importance_blocks(found: Exploration) -> list[Block]:
    tree, recipe = found.tree, found.fit.recipe
    shares, decreases, totals = (
        importance(tree, recipe),
        impurity_decreases(tree, recipe),
        total_impurities(tree, recipe),
    )
    if not shares.any():
        return []
    tests = defaultdict(list)
    for node in decreases:
        tests[tree.split(node).attribute].append(node)
    used, whole = sorted(tests, key=lambda j: -shares[j]), sum(decreases.values())

    def ranked(i: int) -> Row:
        return Row([tree.schema.names[used[i]], Cell(percent(shares[used[i]]), bar=shares[used[i]] / shares.max())])

    def summed(j: int) -> Row:
        terms = [decreases[node] for node in tests[j]]
        written = " + ".join([*map(figure, terms[:6]), *["…"] * (len(terms) > 6)])
        return Row([tree.schema.names[j], f"({written}) / {figure(whole)} = {percent(shares[j])}"])

    def worked(node: int) -> Row:
        name, after = tree.schema.names[tree.split(node).attribute], totals[tree.children(node)].sum()
        return Row([name, figure(totals[node]), figure(after), figure(decreases[node])])

    how = (
        _("A split's decrease is the sum of squared errors at its node, less that in its branches.")
        if tree.schema.regression
        else _("A split's decrease is rows × impurity at its node, less the same in its branches.")
    )
    arithmetic: list[Block] = [
        Text(sentences(how, _("An attribute's importance is its splits' share of all the decreases.")), "note"),
        Tabular(
            [_("Split on"), _("At the node"), _("In the branches"), _("Decrease")],
            list(map(worked, list(decreases)[:30])),
        ),
        *more_note(len(decreases) - 30),
        Tabular([_("Attribute"), _("Importance")], list(map(summed, used[:30]))),
    ]
    ranking = best_rows([_("Attribute"), _("Importance")], shares[used], ranked, shown=8)
    return [
        Heading(_("What matters"), 3),
        *ranking,
        Details(_("The arithmetic"), arithmetic),
        Text(_stability(found), "note"),
    ]


def _stability(found: Exploration) -> str:
    names = found.tree.schema.names
    counts = (f"{'—' if j is None else names[j]} × {count}" for j, count in found.roots.most_common())
    return _("The first split in the {folds} folds: {counts}.", folds=found.roots.total(), counts=listed(counts, 4))


def threshold_blocks(found: Exploration, threshold: float) -> list[Block]:
    classes, matrix = found.tree.schema.classes, found.trial.confusion(threshold)
    names = [classes[found.positive], classes[1 - found.positive] if len(classes) == 2 else _("The others")]
    (hits, misses), (alarms, _rest) = matrix
    rates = _(
        "On unseen rows: recall {recall}, precision {precision}, accuracy {accuracy}.",
        recall=percent(float(ratio(hits, hits + misses))),
        precision=percent(float(ratio(hits, hits + alarms))),
        accuracy=percent(matrix.trace() / matrix.sum()),
    )
    rows = [Row([name, *map(amount, line)]) for name, line in zip(names, matrix, strict=True)]
    return [Tabular([_("Actual ↓ Predicted →"), *names], rows), Text(rates)]


def node_blocks(found: Exploration, node: int) -> list[Block]:
    """Its rule, how the other splits scored, and its rows."""
    tree, growth = found.tree, found.fit.growth
    blocks: list[Block] = [Text(rule_text(tree, node, write=typeset_condition), "result")] * (node != tree.root)
    if not tree.is_leaf(node):
        blocks += [
            Heading(_("The splits that were tried here"), 3),
            *candidate_table(Inspector(growth)[tree.split_of[node]], ranked=True),
        ]
    visits = [
        (visit.rows[visit.nodes == node], visit.weights[visit.nodes == node])
        for visit in descend(tree, growth.source.matrix)
    ]
    rows, weights = map(np.concatenate, zip(*visits, strict=True))
    if (by_class := tree.preparation.class_weights) is not None:
        blocks.insert(1, Text(describe_class_weights(tree.schema.classes, by_class), "note"))
    return [
        *blocks,
        Heading(_("Its rows: {count:,}", count=len(rows)), 3),
        *data_table(growth.source, rows, weights, most=8),
    ]


def summary_blocks(found: Exploration, toggled: Collection[int] = ()) -> list[Block]:
    size = Text(
        sentences(
            shape_text(found.fit.growth.source), size_text(found.tree), *describe_method(found, found.fit.recipe)
        ),
        "note",
    )
    return [*findings(found), draw_flow(found, toggled), size, *importance_blocks(found)]


def exploration_dict(found: Exploration) -> dict[str, Any]:
    tree, loss = found.tree, found.trial.held_out
    scores: dict[str, float | None] = {"accuracy": 1 - loss, "baseline": 1 - found.baseline}
    if tree.schema.regression:
        scores = {"accuracy": None, "rmse": loss**0.5, "baseline": found.baseline**0.5}
    shares = dict(zip(tree.schema.names, importance(tree, found.fit.recipe).tolist(), strict=True))
    return tree_dict(tree, found.fit.growth) | scores | {"importance": shares}
