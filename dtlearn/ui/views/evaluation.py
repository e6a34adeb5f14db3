"""The Evaluate page: how to test, and what came of it."""

import math
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from dtlearn.explain.evaluation import results as explain
from dtlearn.explain.evaluation.metrics import metric_blocks
from dtlearn.explain.evaluation.story import CrossValidation
from dtlearn.explain.settings import which_tree
from dtlearn.explain.wording import training_score_text
from dtlearn.i18n import _, sentences
from dtlearn.learning.evaluate import Evaluation, Plan, default_method
from dtlearn.lesson.lesson import Lesson
from dtlearn.lesson.sources import uploaded_labelled_rows
from dtlearn.notation.document import Heading, Text
from dtlearn.render.player import WINDOW
from dtlearn.support.options import validate_options
from dtlearn.ui import charts
from dtlearn.ui.changes import adjust
from dtlearn.ui.documents import play, say, show
from dtlearn.ui.memory import remember
from dtlearn.ui.state import session
from dtlearn.ui.widgets import bound, labelled, pick, uploader


def _replan(name: str, value: Any) -> None:
    now = session()
    method = now.plan.method or default_method(len(now.lesson.data.table))
    now.plan = replace(now.plan, **{"method": method, name: value})


def plan_form(lesson: Lesson) -> None:
    now = session()
    now.plan = validate_options(
        now.plan, {name: now.linked.pop(name) for name in ("method", "folds", "test_share") if name in now.linked}
    )
    method = now.plan.method or default_method(len(lesson.data.table))
    now.address |= {
        "method": now.plan.method,
        "folds": str(now.plan.folds) if method == "kfold" and now.plan.method else None,
        "test_share": f"{now.plan.test_share:g}" if now.plan.test_share != Plan.test_share else None,
    }

    def use_test_file(name: str, content: bytes) -> None:
        now.test = uploaded_labelled_rows(name, content, lesson.data)

    bound(
        st.selectbox,
        _("Method"),
        "evaluation",
        method,
        partial(_replan, "method"),
        width=200,
        **labelled(explain.METHODS, lambda own: explain.method_name(own, lesson.data.table)),
    )
    if method == "kfold":
        bound(
            st.number_input,
            _("Folds"),
            "folds",
            now.plan.folds,
            partial(_replan, "folds"),
            min_value=2,
            max_value=max(100, now.plan.folds),
            width=130,
        )
    if method == "holdout":
        bound(
            st.slider,
            _("Test share (%)"),
            "share",
            min(max(round(100 * now.plan.test_share), 5), 95),
            lambda share: _replan("test_share", share / 100),
            min_value=5,
            max_value=95,
            width=180,
        )
    if method == "test":
        uploader(_("Upload test rows"), "test", use_test_file)
    elif method != "loo":
        bound(
            st.number_input,
            _("Seed"),
            "seed",
            lesson.recipe.seed,
            lambda seed: adjust(seed=seed),
            min_value=0,
            width=130,
        )


def fold_by_fold(lesson: Lesson, result: Evaluation) -> None:
    test, make = session().evaluating()[1], partial(CrossValidation, result, lesson.fit)
    story = make() if test is not None else remember(lesson, ("folds", result.plan), make)
    # Each fold's tree is grown again when its step is fetched, so a large table's come two at a time.
    play(story, "folds", 206, (result.plan, id(test)), WINDOW if len(result.table) <= 500 else 2)


def scores(lesson: Lesson, result: Evaluation) -> None:
    fit, table, method = lesson.fit, lesson.data.table, result.plan.method
    notes = [which_tree(fit), training_score_text(fit)]
    notes += [explain.why_default(len(table))] if method == default_method(len(table)) else []
    notes += (
        [_("Your own splits are left out here: they were chosen with the test rows in view.")]
        if lesson.choices and method != "test"
        else []
    )
    show([*explain.headline(result), Text(sentences(*notes), "note")])
    left, right = st.columns([2, 3], gap="large")
    if table.regression:
        with left:
            charts.predicted_against_actual(result)
        with right:
            show(metric_blocks(result))
        return
    with right:
        with st.container(horizontal=True):
            positive = positive_class(result)
            beta = partial(_replan, "beta")
            bound(
                st.number_input, "β", "beta", result.plan.beta, beta, min_value=0.1, max_value=10.0, step=0.5, width=130
            )
        show(metric_blocks(result, positive))
    with left:
        _confusion(result, positive)


def positive_class(result: Evaluation) -> int:
    classes = result.tested.classes
    return pick(_("Positive class"), "positive", range(len(classes)), classes.__getitem__, width=220)


def _confusion(result: Evaluation, positive: int) -> None:
    now, classes = session(), result.tested.classes
    show(
        [
            Heading(_("Confusion matrix"), 3),
            explain.confusion_table(result, clickable=True),
            Text(_("Click a count to see its rows."), "note"),
        ],
        "confusion",
        partial(now.kept.__setitem__, "cell"),
    )
    if cell := now.kept.get("cell"):
        predicted, actual = (int(key[1:]) for key in cell.split())
        show(explain.cell_rows(result, actual, predicted) if max(actual, predicted) < len(classes) else [])
    if not math.isnan(auc := result.auc(positive)):
        say(_("ROC curve for “{name}”. AUC = {auc:.3f}.", name=classes[positive], auc=auc))
        charts.roc(result, positive)
