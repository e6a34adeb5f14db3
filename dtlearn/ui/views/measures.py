"""The Measures page: counts to drag, and the row-number trap."""

import numpy as np
import streamlit as st

from dtlearn import criteria
from dtlearn.data.catalogue import catalogue
from dtlearn.explain.measures import counts_blocks, row_number_blocks, split_blocks
from dtlearn.i18n import _, language
from dtlearn.lesson.lesson import Lesson
from dtlearn.ui import charts
from dtlearn.ui.changes import bundled_lesson
from dtlearn.ui.documents import say, show
from dtlearn.ui.memory import remember, shared
from dtlearn.ui.widgets import kept, pick


def _counts() -> np.ndarray:
    return np.array(
        [
            kept(st.slider, _("Rows of class {name}", name=name), f"count-{name}", start, min_value=0, max_value=30)
            for name, start in (("A", 9), ("B", 5))
        ],
        dtype=float,
    )


def impurity() -> None:
    left, right = st.columns(2, gap="large")
    with left:
        show(counts_blocks(counts := _counts()))
    with right:
        share = np.union1d(np.linspace(0, 1, 101), criteria.shares(counts)[0])
        curves = {_(own.name): own(np.stack([share, 1 - share])) for own in criteria.IMPURITIES}
        marked = [int(share.searchsorted(criteria.shares(counts)[0]))] if counts.any() else []
        charts.lines(share, curves, _("Share of class A"), _("Impurity"), marked)


def split_by_hand() -> None:
    left, right = st.columns(2, gap="large")
    with left:
        counts = _counts()
        going = [
            kept(
                st.select_slider,
                _("Of class {name}, those that go left", name=name),
                f"left-{name}",
                min(start, int(count)),
                options=range(int(count) + 1),
            )
            if count
            else 0
            for name, count, start in zip("AB", counts, (6, 1), strict=True)
        ]
    with right:
        show(split_blocks(np.stack([going, counts - going], axis=1)))


def row_number_trap(own: Lesson) -> None:
    left, right = st.columns(2, gap="large")
    with left:
        say(
            _(
                "Information gain favours attributes with many values. "
                "See what it makes of one that only numbers the rows."
            )
        )
        titles = {name: catalogue()[name].title for name in ("contact_lenses", "lihang_loan")} | {"": own.data.title}
        usual = "lihang_loan" if language.get() == "zh" else "contact_lenses"
        name = pick(_("Table"), "trap-table", titles, titles.__getitem__, usual)
        added = kept(st.toggle, _("Add a row-number column"), "row-numbers", True)
        lesson = shared(bundled_lesson(name)) if name else own
        explanation, rows = remember(
            lesson, ("trap", added), lambda: row_number_blocks(lesson.data.table, added), worded=True
        )
        show(explanation)
    with right:
        show(rows)
