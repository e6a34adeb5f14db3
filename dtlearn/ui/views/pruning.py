"""The Prune page's views."""

from collections.abc import Callable

import numpy as np
import streamlit as st

from dtlearn.engine.grow import grow
from dtlearn.explain.diagram import WHOLE, draw
from dtlearn.explain.pruning.story import Pruning, alpha_blocks, before_and_after, comparison, methods_blocks
from dtlearn.explain.pruning.verdicts import strengths_table
from dtlearn.explain.settings import which_tree
from dtlearn.explain.wording import size_text
from dtlearn.i18n import _
from dtlearn.learning import experiments
from dtlearn.lesson.lesson import Lesson
from dtlearn.notation.document import Heading, Text
from dtlearn.ui import charts
from dtlearn.ui.changes import adopt
from dtlearn.ui.documents import play, say, show
from dtlearn.ui.memory import remember
from dtlearn.ui.state import session
from dtlearn.ui.widgets import action, kept, pick

MOST_DRAWN = 250  # nodes; Graphviz holds up every other visitor while it lays them out


def steps(lesson: Lesson) -> None:
    play(remember(lesson, "pruning", lambda: Pruning(lesson.fit)), "prune", 174, lesson.settings)


def result(lesson: Lesson) -> None:
    fit, unstopped = lesson.fit, lesson.recipe.without_early_stops()
    full = (
        fit.grown
        if unstopped == lesson.recipe
        else remember(lesson, "full", lambda: grow(fit.growth.source, unstopped, lesson.choices).tree)
    )
    show([*comparison(full, fit), Text(which_tree(fit), "note")])
    for column, title, diagram in zip(
        st.columns(2), (_("Before pruning"), _("After pruning")), before_and_after(full, fit), strict=True
    ):
        with column:
            show([Heading(title, 3), diagram])
    if WHOLE < len(fit.tree.nodes) <= MOST_DRAWN:
        show([Heading(_("The whole pruned tree"), 3), draw(fit.tree, fit.tree.nodes.tolist())])


def curve(lesson: Lesson) -> None:
    with st.spinner(_("Working…")):
        leaves, training, held = remember(lesson, "overfitting", lambda: experiments.overfitting(lesson.fit))
    say(
        _(
            "A larger tree always fits its training rows better. Where the held-out error turns upwards, "
            "it has begun to learn noise."
        )
    )
    title = _("Mean squared error") if lesson.data.table.regression else _("Error rate")
    charts.lines(
        leaves,
        {_("Training"): training, _("Held out"): held},
        _("Leaves"),
        title,
        [len(held) - 1 - int(held[::-1].argmin())],
    )
    if len(lesson.data.table) < 100:
        st.caption(_("So few rows make a rough curve. The diabetes table shows it well."))


def methods(lesson: Lesson) -> None:
    with st.spinner(_("Working…")):
        blocks = remember(
            lesson,
            "methods",
            lambda: methods_blocks(experiments.every_method(lesson.fit), lesson.recipe.prune),
            worded=True,
        )
    show(blocks)


def regions(lesson: Lesson) -> None:
    table = lesson.data.table
    numeric = [j for j, column in enumerate(table.attributes) if column.numeric and np.isfinite(table.matrix[j]).any()]
    if len(numeric) < 2 or table.regression:
        say(_("Regions need classes and two numeric attributes. Try iris or diabetes."), "warning")
        return
    with st.container(horizontal=True):
        x = pick(_("Across"), "region-x", numeric, table.names.__getitem__)
        others = [j for j in numeric if j != x]
        y = pick(_("Up"), "region-y", others, table.names.__getitem__, others[-1])
        noise = kept(st.slider, _("Label noise (%)"), "noise", 0, min_value=0, max_value=40, step=5)
    fit = remember(
        lesson, ("plane", x, y, noise), lambda: experiments.on_a_plane(table, lesson.recipe, x, y, noise / 100)
    )
    full = remember(
        lesson, ("full plane", x, y, noise), lambda: grow(fit.growth.source, fit.recipe.without_early_stops()).tree
    )
    for column, title, tree in zip(
        st.columns(2), (_("Before pruning"), _("After pruning")), (full, fit.tree), strict=True
    ):
        with column:
            st.text(f"{title} · {size_text(tree)}")
            charts.decision_regions(tree, fit.growth.source)


def sequence(lesson: Lesson) -> None:
    fit, links = lesson.fit, lesson.fit.links
    assert links is not None
    last = len(links.alphas) - 1
    left, right = st.columns(2, gap="large")
    with left:
        stage = (
            kept(
                st.slider,
                _("Subtree"),
                f"stage-{session().epoch}-{lesson.settings}",
                fit.stage,
                min_value=0,
                max_value=last,
                format="T%d",
            )
            if last
            else 0
        )
        tree = links.subtree(stage)
        show([Text(f"T{stage} · α = {links.alphas[stage]:.6g} · {size_text(tree)}"), draw(tree)])
        action(_("Use this α"), lambda: adopt(lesson.adjusted(ccp_alpha=float(links.alphas[stage]))))
    with right:
        show([*alpha_blocks(fit), *(strengths_table(fit, stage) if stage < last else [])])


VIEWS: dict[str, Callable[[Lesson], None]] = {
    "steps": steps,
    "result": result,
    "curve": curve,
    "methods": methods,
    "regions": regions,
    "sequence": sequence,
}
