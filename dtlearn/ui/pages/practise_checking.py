"""Checking a student's own working, node by node."""

from functools import partial

import streamlit as st

from dtlearn.engine.partition import Choice
from dtlearn.engine.working import Inspector, NodeWorking
from dtlearn.explain.diagram import draw
from dtlearn.explain.wording import (
    data_table,
    place_text,
)
from dtlearn.i18n import _
from dtlearn.notation.document import Block, Heading, Row, Tabular, Text
from dtlearn.notation.figures import figure
from dtlearn.practice import attempt as moves
from dtlearn.practice.questions import attribute_questions, choice_question, impurity_question
from dtlearn.state.setup import Setup
from dtlearn.ui import results
from dtlearn.ui.documents import display
from dtlearn.ui.pages.practise_common import ask, attempt_at, grow_so_far, lit_diagram, make_form, moving, summary
from dtlearn.ui.widgets import button

ACTIVITY = "checking"


def check_my_working(setup: Setup) -> None:
    attempt = attempt_at(ACTIVITY)
    growth, open_nodes = grow_so_far(setup, attempt)
    tree, back = growth.tree, partial(button, _("Back"), moving(ACTIVITY, moves.go_back), type="tertiary")
    left, right = st.columns([2, 3], gap="large")
    if not open_nodes:
        with left:
            display([draw(tree)])
        with right:
            display(summary(attempt))
            with st.container(horizontal=True):
                button(_("Start again"), moving(ACTIVITY, moves.start_again))
                back(disabled=not attempt.choices)
        return
    at = results.compute_on(setup, ("inspector", attempt.choices), partial(Inspector, growth), public=False)[
        open_nodes[0]
    ]
    path, candidates = tree.path(at.node), at.candidates
    j = candidates[attempt.part - 1] if 0 < attempt.part <= len(candidates) else None
    choosing = attempt.part > len(candidates)
    with left:
        diagram = [lit_diagram(tree, at.node, open_nodes)] if path else []
        display([*diagram, *data_table(at.table, at.rows, at.weights, focus=j)])
    with right:
        blocks: list[Block] = [
            Text(f"{place_text(tree, at.node)} · {attempt.part + 1} / {len(candidates) + 2}", "note")
        ]
        if choosing:
            blocks, questions = [*blocks, Heading(_("Choose the attribute")), _scores(at)], [choice_question(at)]
        elif j is None:
            how = _("Type a decimal, a fraction, or an expression such as -3/8*log2(3/8)-5/8*log2(5/8).")
            blocks, questions = (
                [*blocks, Heading(_("The rows at this node")), Text(how, "note")],
                [impurity_question(at)],
            )
        else:
            blocks, questions = (
                [*blocks, Heading(_("Try “{name}”", name=at.table.names[j]))],
                attribute_questions(at, j),
            )
        if aside := len(results.usable_data(setup.source).table) - len(growth.source):
            blocks.append(Text(_("Rows kept aside for validation: {count}.", count=aside), "warning"))
        display(blocks)
        form = make_form(questions, f"{path}-{attempt.part}")
        done, decision = ask(ACTIVITY, form), None
        if choosing:  # of tied attributes, the tree follows the student's
            decision = path, Choice(attempt.answer(next(iter(form))).checked if done else at.table.names[at.best[0]])
        with st.container(horizontal=True):
            go_on = moving(ACTIVITY, moves.go_on, form, decision)
            if done:
                button(_("Continue"), go_on, key="continue", type="primary")
            else:
                button(_("Skip"), go_on, key="skip", type="tertiary")
            back(disabled=not (attempt.part or attempt.choices))


def _scores(at: NodeWorking) -> Tabular:
    """The figures that the student has worked out, to choose by."""
    asked = {
        j: {q.topic: q.equation.shown for q in attribute_questions(at, j)[-3:] if q.equation} for j in at.candidates
    }
    topics = list(asked[at.candidates[0]])[0 if at.criterion.normaliser else -1 :]
    if at.has_unknowns and not (at.criterion.in_bits or at.table.regression):  # what is left is then not comparable
        topics.append(scaled := _("Decrease, scaled by the share of known rows"))
        asked = {j: figures | {scaled: figure(at.found.score[j])} for j, figures in asked.items()}
    rows = [Row([at.table.names[j], *(figures[topic] for topic in topics)]) for j, figures in asked.items()]
    return Tabular([_("Attribute"), *topics], rows)
