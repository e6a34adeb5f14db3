"""The Compare page: the tree in use beside one or two others, and why they differ."""

from dataclasses import replace
from functools import partial

import streamlit as st

from dtlearn.engine.recipe import GROWING, settings_of
from dtlearn.explain.comparison import why_different
from dtlearn.explain.diagram import draw
from dtlearn.explain.settings import ALGORITHMS, algorithm_name
from dtlearn.explain.wording import (
    score_phrase,
    size_text,
)
from dtlearn.i18n import _, sentences
from dtlearn.learning.evaluate import Plan
from dtlearn.notation.document import Text
from dtlearn.state import actions
from dtlearn.state.setup import Setup
from dtlearn.ui import results
from dtlearn.ui.documents import display
from dtlearn.ui.settings import setting_widgets
from dtlearn.ui.visitor import current
from dtlearn.ui.widgets import (
    enter_field,
    menu,
    select,
    sending,
)


def show() -> None:
    work = current().work
    regression = results.usable_data(work.setup.source).table.regression
    count = 3 if enter_field(st.toggle, _("Compare three"), "compare_three") else 2
    sides = [actions.rival(work, side, regression) for side in range(count)]
    findings, columns = st.container(), st.columns(count, gap="medium")
    for side, column in enumerate(columns):  # first, so that a side that fails or takes long can still be changed
        with column:
            _side_form(side, sides[side], regression)
    for column, setup in zip(columns, sides, strict=True):
        with column:
            _side_tree(setup)
    titles = [f"{'ABC'[side]}: {algorithm_name(setup.algorithm)}" for side, setup in enumerate(sides)]
    for other in range(1, count):
        fits = results.fitted(sides[0]).side, results.fitted(sides[other]).side
        why = partial(why_different, *fits, (titles[0], titles[other]))
        finding, workings = results.compute_on(
            sides[0], ("difference", other, sides[other]), why, trees=150, worded=True
        )
        with findings:
            display(finding)
        for column, blocks in zip(st.columns(2, gap="medium"), workings, strict=False):
            with column:
                display(blocks)


def _side_form(side: int, setup: Setup, regression: bool) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.text("ABC"[side])
        names, change = {name: algorithm_name(name) for name in ALGORITHMS}, sending(actions.use_rival, side)
        select(_("Algorithm"), f"side-{side}", setup.algorithm, change, names, label_visibility="collapsed")
        with (popover := menu(_("Settings"), f"side-{side}")):
            if popover.open:
                table, adjust = results.usable_data(setup.source).table, sending(actions.adjust_rival, side, regression)
                setting_widgets(("prune", *settings_of(GROWING)), setup.recipe, table, adjust, f"side-{side}")


def _side_tree(setup: Setup) -> None:
    fit, result = results.fitted(setup).fit, results.evaluated(replace(setup, choices=()), Plan("kfold"))
    score = _(
        "On the same {count} folds: {score}.",
        count=len(result.leaves),
        score=score_phrase(result.table, result.losses.mean()),
    )
    if setup.choices:
        score = _("It has your own splits, which can't be cross-validated: you chose them with every row in view.")
    display([Text(sentences(size_text(fit.tree), score)), draw(fit.tree)])
