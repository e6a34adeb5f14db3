"""What the Practise page's activities share: questions to answer, and a tree that is partly grown."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import streamlit as st

from dtlearn.engine.grow import grow
from dtlearn.engine.growth import Growth
from dtlearn.engine.selection import Reason
from dtlearn.engine.tree import Tree
from dtlearn.explain.diagram import around, draw
from dtlearn.i18n import _
from dtlearn.notation.document import Block, Diagram, Heading, Row, Tabular, Text
from dtlearn.practice import attempt as moves
from dtlearn.practice.attempt import Attempt, Form
from dtlearn.practice.marking import SLIPS, Question
from dtlearn.state import actions
from dtlearn.state.setup import Setup
from dtlearn.ui import results
from dtlearn.ui.documents import display, say
from dtlearn.ui.visitor import current
from dtlearn.ui.widgets import as_written, button, enter, named, select, sending


def attempt_at(activity: str) -> Attempt:
    return actions.attempt_at(current().work, activity)


def moving(activity: str, move: Callable[..., Attempt], *arguments: Any) -> Callable[..., None]:
    return sending(actions.practise, activity, move, *arguments)


def make_form(questions: Sequence[Question], where: str) -> Form:
    return {f"{where}-{question.key}": question for question in questions}


def ask(activity: str, form: Form) -> bool:
    """Questions with their marks and hints. True once all are right."""
    attempt = attempt_at(activity)
    marks = attempt.marks(form)
    with st.container(key="answers"):
        for key, question in form.items():
            answer, judged = attempt.answer(key), marks[key]
            label, entry, verdict = st.columns([3, 3, 3], vertical_alignment="center")
            with label:
                common: dict[str, Any] = named(question.label) | {"key": f"answer-{activity}-{key}"}
            common["change"] = moving(activity, moves.type_answer, key)
            with entry:
                if question.options:
                    select(value=answer.typed or None, options=as_written(question.options), placeholder="—", **common)
                else:
                    enter(st.text_input, value=answer.typed, autocomplete="off", live="0.6s", **common)
            if answer.checked and answer.checked == answer.typed:
                with verdict:
                    say(("✓ " if judged.right else "✗ ") + judged.message, "result" if judged.right else "warning")
            if answer.hints and not judged.right:
                display([question.hints()[: answer.hints][-1]])
        with st.container(horizontal=True):
            done = all(judged.right for judged in marks.values())
            button(
                _("Check"), moving(activity, moves.check, form), key="check", type="secondary" if done else "primary"
            )
            button(_("Hint"), moving(activity, moves.check, form, True), disabled=done)
    return done


def summary(attempt: Attempt) -> list[Block]:
    tried = [answer for answer in attempt.answers.values() if answer.first_try is not None]
    missed = Counter(answer.topic for answer in tried if not answer.first_try)
    score = _("Right at the first try: {right} of {count}.", right=len(tried) - missed.total(), count=len(tried))
    blocks: list[Block] = [Heading(_("Summary")), Text(score, "result")]
    if missed:
        rows = [Row([topic, str(times)]) for topic, times in missed.most_common()]
        blocks.append(Tabular([_("What to revise"), _("Times")], rows))
    slips = dict.fromkeys((answer.topic, slip) for answer in tried for slip in answer.slips if slip in SLIPS)
    return blocks + [Text(_("{where}: {what}", where=topic, what=_(SLIPS[slip]))) for topic, slip in slips]


def grow_so_far(setup: Setup, attempt: Attempt) -> tuple[Growth, list[int]]:
    """The tree of the student's choices, and its open nodes."""
    fit = results.fitted(setup).fit
    work = partial(grow, fit.growth.source, fit.recipe, dict(attempt.choices), attempt.finished)
    growth = results.compute_on(setup, ("so far", attempt.choices, attempt.finished), work, trees=1, public=False)
    return growth, [node for node in growth.tree.preorder if growth.records.reason[node] == Reason.OPEN]


def lit_diagram(tree: Tree, node: int, open_nodes: Sequence[int] = ()) -> Diagram:
    def mark(box: int) -> dict[str, object]:
        return {"lit": box == node} | ({"jump": box, "title": "?", "leaf": False} if box in open_nodes else {})

    return draw(tree, around(tree, [node]), mark)
