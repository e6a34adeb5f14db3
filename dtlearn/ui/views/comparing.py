"""The Compare page: recipes side by side."""

from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from dtlearn.engine.recipe import GROWING, settings_of
from dtlearn.explain.comparison import why_different
from dtlearn.explain.diagram import draw
from dtlearn.explain.settings import ALGORITHMS, algorithm_name
from dtlearn.explain.wording import score_phrase, size_text
from dtlearn.i18n import _, sentences
from dtlearn.learning.evaluate import Plan
from dtlearn.lesson.lesson import Lesson
from dtlearn.notation.document import Text
from dtlearn.ui.documents import show
from dtlearn.ui.memory import remember, shared
from dtlearn.ui.settings import setting_widgets
from dtlearn.ui.state import session
from dtlearn.ui.waiting import evaluated, fitted
from dtlearn.ui.widgets import bound, labelled


class Sides:
    """The algorithm and settings of each side. The first starts as the lesson's, and the others as its usual rivals."""

    def __init__(self, lesson: Lesson) -> None:
        store, self.lesson = session().kept, lesson
        if store.get("sides-of") != session().epoch:
            rivals = ("cart", "j48") if lesson.algorithm == "id3" else ("j48", "id3", "cart")
            others = (
                ["cart"] * 2 if lesson.data.table.regression else [own for own in rivals if own != lesson.algorithm]
            )
            store["sides-of"] = session().epoch
            store["sides"] = [(lesson.algorithm, dict(lesson.settings)), *((name, {}) for name in others[:2])]
        self.recipes: list[tuple[str, dict[str, Any]]] = store["sides"]

    def _lesson_of(self, algorithm: str, settings: dict[str, Any]) -> Lesson:
        lesson = self.lesson
        # With the same bins and seed, all sides are tested on the same folds.
        inherited = {name: value for name, value in lesson.settings.items() if name in ("bins", "seed")}
        own = replace(lesson, algorithm=algorithm, settings=inherited | settings, choices={})
        return remember(lesson, repr((algorithm, settings)), lambda: shared(own))

    def __getitem__(self, side: int) -> Lesson:
        return self._lesson_of(*self.recipes[side])

    def change(self, side: int, algorithm: str | None = None, **settings: Any) -> None:
        new = (algorithm, {}) if algorithm else (self.recipes[side][0], self.recipes[side][1] | settings)
        self._lesson_of(*new).fit  # noqa: B018 (refuses settings that can't be grown)
        self.recipes[side] = new

    def title(self, side: int) -> str:
        return f"{'ABC'[side]}: {algorithm_name(self.recipes[side][0])}"


def one_side(sides: Sides, side: int) -> None:
    own, table, change = sides[side], sides.lesson.data.table, partial(sides.change, side)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.text("ABC"[side])
        bound(
            st.selectbox,
            _("Algorithm"),
            f"side-{side}",
            own.algorithm,
            change,
            label_visibility="collapsed",
            **labelled(ALGORITHMS, algorithm_name),
        )
        with st.popover(_("Settings"), key=f"side-settings-{side}", on_change="rerun"):
            if st.session_state[f"side-settings-{side}"]:
                setting_widgets(("prune", *settings_of(GROWING)), own.recipe, table, change, f"side-{side}")
    fit = fitted(own)
    result = evaluated(own, Plan("kfold"))
    score = _(
        "On the same {count} folds: {score}.",
        count=len(result.leaves),
        score=score_phrase(table, result.losses.mean()),
    )
    show([Text(sentences(size_text(fit.tree), score)), draw(fit.tree)])


def difference(sides: Sides, other: int, findings: DeltaGenerator) -> None:
    finding, workings = why_different(sides[0].fit, sides[other].fit, (sides.title(0), sides.title(other)))
    with findings:
        show(finding)
    for column, blocks in zip(st.columns(2, gap="medium"), workings, strict=False):
        with column:
            show(blocks)
