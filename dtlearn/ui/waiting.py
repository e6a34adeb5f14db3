"""Fits and evaluations, with something to watch while they take their time."""

from dataclasses import replace

import streamlit as st

from dtlearn.i18n import _
from dtlearn.learning.evaluate import Evaluation, Plan
from dtlearn.lesson.lesson import Lesson
from dtlearn.pruning.pruner import Fit
from dtlearn.ui.memory import remember
from dtlearn.ui.state import session


def fitted(lesson: Lesson) -> Fit:
    if "fit" not in vars(lesson) and lesson.data.table.matrix.size > 20_000:
        with st.spinner(_("Growing the tree…"), show_time=True):
            return lesson.fit
    return lesson.fit


def evaluated(lesson: Lesson, plan: Plan | None = None) -> Evaluation:
    """By this plan, or else by the visitor's own."""
    plan, test = (plan, None) if plan else session().evaluating()
    slot = st.empty()

    def run() -> Evaluation:
        slot.progress(0.0, _("Evaluating"))
        try:
            return lesson.evaluate(plan, test, lambda done: slot.progress(done, _("Evaluating")))
        finally:
            slot.empty()

    # A visitor's test file stays out of the cache of a bundled table, which others share.
    result = run() if test is not None else remember(lesson, replace(plan, beta=1.0), run)
    return replace(result, plan=replace(result.plan, beta=plan.beta))
