"""Building a tree by hand on the Practise page."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
import streamlit as st

from dtlearn.engine.grow import grow
from dtlearn.engine.partition import Choice
from dtlearn.engine.predict import mean_loss
from dtlearn.engine.working import Inspector, NodeWorking
from dtlearn.explain.diagram import draw
from dtlearn.explain.growing.node import counts_table
from dtlearn.explain.wording import data_table, place_text, score_text, size_text
from dtlearn.i18n import _, sentences
from dtlearn.lesson.lesson import Lesson
from dtlearn.notation.document import Heading, Text
from dtlearn.ui.changes import adopt
from dtlearn.ui.documents import say, show
from dtlearn.ui.state import session
from dtlearn.ui.views.answering import run_of, start_again
from dtlearn.ui.views.checking import lit_diagram, so_far
from dtlearn.ui.widgets import action, kept, pick


def build_it_myself(lesson: Lesson) -> None:
    run, store = run_of("building"), session().kept
    growth, open_nodes = so_far(lesson, run)
    tree = growth.tree

    def use() -> None:
        adopt(replace(lesson, choices=dict(run.choices)))

    def undo() -> None:
        if not run.finished:
            run.choices.popitem()
        run.finished = False

    with st.container(horizontal=True):
        action(_("Undo"), undo, disabled=not (run.choices or run.finished))
        action(_("Let the algorithm finish"), partial(setattr, run, "finished", True), disabled=not open_nodes)
        action(_("Start again"), partial(start_again, run))
        if not open_nodes:
            action(
                _("Use my tree on the other pages"),
                use,
                type="primary",
            )
    if not open_nodes:
        if lesson.choices and lesson.choices == run.choices:
            say(_("The other pages now use your tree. Reset the settings to go back to the algorithm's."), "result")
        for column, title, own in zip(
            st.columns(2),
            (_("Your tree"), _("The algorithm's tree")),
            (tree, lesson.fit.grown if not lesson.choices else grow(growth.source, growth.recipe).tree),
            strict=True,
        ):
            with column:
                score = _("Training score: {score}.", score=score_text(own.schema, mean_loss(own, growth.source)))
                show([Heading(title, 3), Text(sentences(size_text(own), score)), draw(own)])
        return
    paths = {tree.path(node): node for node in open_nodes[:100]}
    left, middle, right = st.columns([4, 3, 3], gap="medium")
    with middle:
        path = pick(_("Open node (or click one)"), "open-node", paths, lambda own: place_text(tree, paths[own]))
        at = Inspector(growth)[paths[path]]
        show([counts_table(at)])
        j, choice = _split_form(at)

        def decide(own: Choice) -> None:
            grow(
                growth.source, growth.recipe, run.choices | {path: own}, finish=False
            )  # refuses a split that parts nothing
            run.choices[path] = own

        with st.container(horizontal=True):
            action(_("Split"), lambda: decide(choice()), type="primary")
            action(_("Make it a leaf"), partial(decide, Choice()))
    with left:
        show(
            [lit_diagram(tree, at.node, open_nodes)],
            "building",
            lambda node: store.update({"open-node": tree.path(int(node))}),
        )
    with right:
        show(data_table(at.table, at.rows, at.weights, focus=j))


def _split_form(at: NodeWorking) -> tuple[int, Callable[[], Choice]]:
    """The attribute picked, and a function that reads the choice once the form's latest changes are in."""
    names, store = at.table.names, session().kept
    j = pick(_("Attribute"), "split-attribute", at.candidates, names.__getitem__)
    column, key = at.table.attributes[j], f"split-{session().epoch}-{at.tree.path(at.node)}-{j}"
    data = at.table.matrix[j, at.rows]
    values = np.unique(data[np.isfinite(data)]).tolist() or [0.0]
    if column.numeric:
        default = float(values[(len(values) - 1) // 2])
        kept(st.number_input, _("Threshold (≤ goes left)"), key, default, format="%g")
        return j, lambda: Choice(column.name, store.get(key, default))
    if at.recipe.nominal != "multiway":
        labels = [column.text(value) for value in values]
        kept(
            st.multiselect,
            _("Values that go left"),
            key,
            labels[:1],
            options=labels,
            placeholder=_("The best grouping"),
        )
        return j, lambda: Choice(column.name, group=tuple(store.get(key, labels[:1])))
    return j, partial(Choice, column.name)
