"""The Homework page: setting it, and marking it."""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from dtlearn.explain.settings import algorithm_name
from dtlearn.export.spreadsheet import csv_bytes
from dtlearn.homework.exercises import Request
from dtlearn.homework.grading import marks_table
from dtlearn.i18n import _, language_name
from dtlearn.notation.document import Row, Tabular, Text
from dtlearn.state import actions, tasks
from dtlearn.ui import results
from dtlearn.ui.documents import display, say
from dtlearn.ui.visitor import current
from dtlearn.ui.widgets import button, enter, select, select_field, select_view, sending, uploader


def show() -> None:
    view = select_view({"set": _("Set homework"), "mark": _("Mark it")})
    {"set": _setting, "mark": _marking}[view]()


def _request_form(request: Request) -> None:
    def ask(widget: Callable[..., Any], label: str, name: str, **more: Any) -> None:
        enter(widget, label, f"homework-{name}", getattr(request, name), sending(actions.ask_for, name), **more)

    with st.container(horizontal=True, gap="medium"):
        ask(st.number_input, _("Variants"), "count", min_value=1, max_value=200)
        ask(st.number_input, _("Seed"), "seed", min_value=0)
        names = {name: algorithm_name(name) for name in ("id3", "c45", "c45-ratio", "cart")}
        select(_("Algorithm"), "homework-algorithm", request.algorithm, sending(actions.ask_for, "algorithm"), names)
        ask(st.slider, _("Rows"), "rows", min_value=6, max_value=24)
        ask(st.slider, _("Leaves"), "leaves", min_value=2, max_value=16)
    with st.container(horizontal=True, gap="medium"):
        ask(st.checkbox, _("A numeric column"), "numeric")
        ask(st.checkbox, _("An unknown value"), "unknown")
        ask(st.checkbox, _("ID3 and C4.5 disagree"), "disagree")
        ask(st.checkbox, _("Pruning changes the tree"), "pruning")


def _made_files(made: tuple[Request, str]) -> dict[str, bytes]:
    """A seed always gives the same tables, so the browser needs to keep only the request."""
    return results.compute(("homework", made), partial(tasks.zip_homework, *made), heavy=True)


def _setting() -> None:
    state = current()
    say(
        _(
            "Each student gets a different small table, a question sheet and a blank answer sheet. "
            "The same seed always gives the same tables."
        )
    )
    _request_form(state.request)
    button(_("Make the homework"), sending(actions.make_homework), type="primary")
    if state.made and state.made[0] == state.request:
        files = _made_files(state.made)
        with st.container(horizontal=True):
            for folder, label in (
                ("handout", _("Download the handouts")),
                ("keys", _("Download the keys (keep these)")),
            ):
                st.download_button(label, files[folder], f"{folder}.zip", on_click="ignore")


def _marking() -> None:
    state = current()
    with st.container(horizontal=True, vertical_alignment="center"):
        uploader(_("Upload keys.zip"), "keys", sending(actions.upload_keys))
        uploader(_("Upload answer sheets, or a zip of them"), "sheets", sending(actions.add_sheet), many=True)
        button(_("Clear the sheets"), sending(actions.choose, "sheets", ()), disabled=not state.sheets)
    keys = {}
    if state.made:
        request, lang = state.made
        keys[False] = _(
            "Made here: seed {seed}, {count} variants, {algorithm}, {language}",
            seed=request.seed,
            count=request.count,
            algorithm=algorithm_name(request.algorithm),
            language=language_name(lang),
        )
    if state.uploaded_keys:
        keys[True] = _("Uploaded: {name}", name=state.uploaded_keys.name)
    if not keys:
        say(_("Upload the keys that were made with the homework, then the answer sheets."))
        return
    uploaded = state.uploaded_keys if select_field(_("Keys in use"), "use_uploaded_keys", keys, width=520) else None
    if not state.sheets:
        say(_("Upload the returned answer sheets."))
        return
    content = results.read_content(uploaded) if uploaded else _made_files(state.made)["keys"] if state.made else b""
    returned = [(sheet.name, results.read_content(sheet)) for sheet in state.sheets]
    about, work = (
        ("marks", uploaded or state.made, state.sheets),
        partial(marks_table, returned, [("keys.zip", content)]),
    )
    (header, *rows), problems = results.compute(about, work, heavy=True, worded=True)
    display(
        [*(Text(problem, "warning") for problem in problems), Text(_("Sheets: {count}.", count=len(rows)), "result")]
    )
    st.download_button(_("Download"), csv_bytes([header, *rows]), "marks.csv", on_click="ignore", type="primary")
    display([Tabular(list(map(str, header)), [Row(list(map(str, row))) for row in rows])])
