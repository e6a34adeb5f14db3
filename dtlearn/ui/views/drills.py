"""The Practise page's single exercises: a pruning verdict, and the metrics."""

from dataclasses import replace
from functools import partial

import streamlit as st

from dtlearn.explain.evaluation.results import confusion_table
from dtlearn.explain.settings import choice_text
from dtlearn.explain.wording import place_text
from dtlearn.i18n import InputError, _
from dtlearn.learning.evaluate import Plan
from dtlearn.lesson.lesson import Lesson
from dtlearn.practice.questions import metric_questions, verdict_givens, verdict_questions
from dtlearn.pruning import pruners_for
from dtlearn.ui.documents import say, show
from dtlearn.ui.memory import remember, shared
from dtlearn.ui.views.answering import finished_form, run_of
from dtlearn.ui.views.checking import lit_diagram
from dtlearn.ui.views.evaluation import positive_class
from dtlearn.ui.waiting import evaluated
from dtlearn.ui.widgets import pick


def pruning(lesson: Lesson) -> None:
    methods = list(pruners_for(lesson.data.table.regression))[1:]
    left, right = st.columns([2, 3], gap="large")
    with left:
        usual = "pep" if "pep" in methods else "rep"
        method = pick(_("Pruning method"), "asked-method", methods, partial(choice_text, "prune"), usual)
        fit = remember(
            lesson,
            ("asked", method),
            lambda: shared(replace(lesson, choices={}).adjusted(prune=method, raising=False)).fit,
        )
        verdicts = [verdict for verdict in fit.verdicts if not verdict.collapsed][:50]
        if not verdicts:
            raise InputError(_("This tree has no test to prune. Choose another table."))
        index = pick(_("Node"), "asked-node", range(len(verdicts)), lambda i: place_text(fit.grown, verdicts[i].node))
        show([lit_diagram(fit.grown, verdicts[index].node)])
    with right:
        show(verdict_givens(fit, verdicts[index]))
        finished_form(run_of("pruning"), verdict_questions(fit, verdicts[index]), f"{method}-{index}")


def metrics(lesson: Lesson) -> None:
    if lesson.data.table.regression:
        say(_("A confusion matrix needs classes. Choose another table."), "warning")
        return
    result = evaluated(lesson, Plan())
    left, right = st.columns([2, 3], gap="large")
    with left:
        positive = positive_class(result)
        show([confusion_table(result)])
    with right:
        finished_form(run_of("metrics"), metric_questions(result, positive), f"class-{positive}")
