"""The pages, and the frame around each."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial

import streamlit as st

from dtlearn.data.catalogue import HOME
from dtlearn.engine.recipe import criterion_of
from dtlearn.i18n import N_, InputError, _, language
from dtlearn.lesson.lesson import Lesson
from dtlearn.ui.changes import reset, use_algorithm
from dtlearn.ui.documents import mount_styles, say, write_address
from dtlearn.ui.links import from_link, linked_step
from dtlearn.ui.state import run_pending, session
from dtlearn.ui.toolbar import toolbar
from dtlearn.ui.widgets import action

PAGES = {
    "grow": N_("Grow"),
    "data": N_("Data"),
    "measures": N_("Measures"),
    "prune": N_("Prune"),
    "evaluate": N_("Evaluate"),
    "predict": N_("Predict"),
    "practise": N_("Practise"),
    "compare": N_("Compare"),
    "lecture": N_("Lecture"),
    "homework": N_("Homework"),
}
WITHOUT_LESSON = ("lecture", "homework")
_navigating: ContextVar[bool] = ContextVar("navigating", default=False)


def _page(name: str) -> "st.Page":
    return st.Page(HOME / "pages" / f"{name}.py", title=_(PAGES[name]), url_path=name, default=name == "grow")


def navigate() -> None:
    st.set_page_config(page_title="dtlearn", page_icon=str(HOME / ".streamlit" / "icon.png"), layout="wide")
    if "dtlearn" not in st.session_state:
        st.session_state["dtlearn"] = from_link()
    now = session()
    now.address = {}
    language.set(now.lang)
    st.session_state["documents"] = 0
    frame, messages = st.container(key="frame"), st.empty()
    with messages, st.spinner(_("Working…")):
        run_pending()
    current = st.navigation([_page(name) for name in PAGES], position="top")
    with frame:
        mount_styles(current.title)
        toolbar(with_lesson=current.url_path not in WITHOUT_LESSON)
    on_data = current.url_path == "data"
    with messages.container():
        if now.problem and not (on_data and now.draft):  # that page shows the draft's own fault
            say(now.problem, "warning")
        if (now.draft or now.unread) and not on_data:
            st.page_link(_page("data"), label=_("The previous table stays. Mend the new one on the Data page →"))
    now.problem = ""
    token = _navigating.set(True)
    try:
        current.run()
    finally:
        _navigating.reset(token)
    now.step, now.linked = linked_step(now.step), {}  # a page with no player leaves it to the Grow page
    with frame:
        write_address(current.url_path)


@contextmanager
def page() -> Iterator[Lesson]:
    """Every page's body goes in here. On a fresh server Streamlit runs a linked page without app.py, so we do that."""
    if not _navigating.get():
        navigate()
        st.stop()
    lesson = session().lesson
    try:
        yield lesson
    except InputError as error:
        say(str(error), "warning")
        with st.container(horizontal=True, vertical_alignment="center"):
            if lesson.data.table.regression and not criterion_of(lesson.data.table, lesson.recipe).regression:
                action(_("Use CART"), partial(use_algorithm, "cart"), type="primary")
            elif lesson.settings or lesson.choices or lesson.validation:
                action(_("Reset the settings"), reset, key="reset-after-error")
            st.page_link(_page("data"), label=_("Go to the Data page →"))
