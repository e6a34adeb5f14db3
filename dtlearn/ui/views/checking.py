"""Checking a student's own working, node by node."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from dtlearn.engine.grow import grow
from dtlearn.engine.growth import Growth
from dtlearn.engine.partition import Choice
from dtlearn.engine.selection import Reason
from dtlearn.engine.tree import Tree
from dtlearn.engine.working import Inspector
from dtlearn.explain.diagram import around, draw
from dtlearn.explain.wording import data_table, place_text
from dtlearn.i18n import _
from dtlearn.lesson.lesson import Lesson
from dtlearn.notation.document import Block, Diagram, Heading, Row, Tabular, Text
from dtlearn.practice.questions import attribute_questions, choice_question, impurity_question
from dtlearn.ui.documents import show
from dtlearn.ui.views.answering import Run, ask, run_of, start_again, summary
from dtlearn.ui.widgets import action


def so_far(lesson: Lesson, run: Run) -> tuple[Growth, list[int]]:
    growth = grow(lesson.fit.growth.source, lesson.recipe, run.choices, finish=run.finished)
    return growth, [node for node in growth.tree.preorder if growth.records.reason[node] == Reason.OPEN]


def lit_diagram(tree: Tree, node: int, open_nodes: Sequence[int] = ()) -> Diagram:
    def mark(box: int) -> dict[str, object]:
        return {"lit": box == node} | ({"jump": box, "title": "?", "leaf": False} if box in open_nodes else {})

    return draw(tree, around(tree, [node]), mark)


def _go_back(run: Run) -> None:
    if not run.part:
        run.choices.popitem()
    run.part = max(run.part - 1, 0)


def check_my_working(lesson: Lesson) -> None:
    run = run_of("checking")
    growth, open_nodes = so_far(lesson, run)
    tree = growth.tree
    left, right = st.columns([2, 3], gap="large")
    if not open_nodes:
        with left:
            show([draw(tree)])
        with right:
            show(summary(run))
            with st.container(horizontal=True):
                action(_("Start again"), partial(start_again, run))
                action(_("Back"), partial(_go_back, run), type="tertiary", disabled=not run.choices)
        return
    at = Inspector(growth)[open_nodes[0]]
    path, own = tree.path(at.node), at.candidates
    j = own[run.part - 1] if 0 < run.part <= len(own) else None
    choosing = run.part > len(own)
    with left:
        show(
            [
                *([lit_diagram(tree, at.node, open_nodes)] if path else []),
                *data_table(at.table, at.rows, at.weights, focus=j),
            ]
        )
    with right:
        title = (
            _("Choose the attribute")
            if choosing
            else _("The rows at this node")
            if j is None
            else _("Try “{name}”", name=tree.schema.names[j])
        )
        blocks: list[Block] = [
            Text(f"{place_text(tree, at.node)} · {run.part + 1} / {len(own) + 2}", "note"),
            Heading(title),
        ]
        if choosing:
            asked = {k: {q.topic: q.equation.shown for q in attribute_questions(at, k)[-3:] if q.equation} for k in own}
            topics = list(asked[own[0]])[0 if at.criterion.normaliser else -1 :]
            blocks.append(
                Tabular(
                    [_("Attribute"), *topics],
                    [Row([tree.schema.names[k], *(asked[k][t] for t in topics)]) for k in own],
                )
            )
        elif j is None:
            blocks.append(
                Text(_("Type a decimal, a fraction, or an expression such as -3/8*log2(3/8)-5/8*log2(5/8)."), "note")
            )
        if aside := len(lesson.data.table) - len(growth.source):
            blocks.append(Text(_("Rows kept aside for validation: {count}.", count=aside), "warning"))
        show(blocks)
        where = f"{path}-{run.part}"
        questions = (
            [choice_question(at)] if choosing else [impurity_question(at)] if j is None else attribute_questions(at, j)
        )
        done = ask(run, questions, where)

        def go_on() -> None:
            for question in questions:  # one that is skipped is one to revise
                run.first_tries.setdefault(key := f"{where}-{question.key}", False)
                run.topics[key] = question.topic
            run.part = 0 if choosing else run.part + 1
            if choosing:  # of tied attributes, the tree follows the student's
                chosen = run.answers.get(f"{where}-choice") if done else None
                run.choices[path] = Choice(chosen or tree.schema.names[at.best[0]])

        with st.container(horizontal=True):
            action(
                _("Continue") if done else _("Skip"),
                go_on,
                key="continue" if done else "skip",
                type="primary" if done else "tertiary",
            )
            action(_("Back"), partial(_go_back, run), type="tertiary", disabled=not (run.part or run.choices))
