"""Editing a table's cells, and starting a new one."""

from dataclasses import replace
from functools import partial
from typing import Any
from uuid import uuid4

import pandas as pd
import streamlit as st

from dtlearn.data.grid import Grid, Reading, from_rows
from dtlearn.i18n import InputError, _
from dtlearn.lesson.lesson import Data
from dtlearn.ui.changes import adopt_data, new_title, open_upload
from dtlearn.ui.state import later, session
from dtlearn.ui.views.table_forms import comma_separated
from dtlearn.ui.widgets import action, pick

PAGE_ROWS = 500


def edited(grid: Grid, start: int, edits: dict[str, Any]) -> Grid:
    """The grid with an editor's changes to the rows from `start`. The editor's columns are named by their places."""
    rows = grid.rows()
    for index, cells in edits["edited_rows"].items():
        for place, text in cells.items():
            rows[start + int(index)][int(place)] = text or ""
    deleted = {start + index for index in edits["deleted_rows"]}
    rows = [row for index, row in enumerate(rows) if index not in deleted]
    rows += [[cells.get(str(place)) or "" for place in range(len(grid.names))] for cells in edits["added_rows"]]
    return from_rows(grid.names, rows, declared=grid.declared, reading=Reading(separator=grid.reading.separator))


def cells_form(data: Data) -> None:
    store, start = session().kept, 0
    if len(data.grid) > PAGE_ROWS:
        start = pick(_("From row"), "first-row", range(0, len(data.grid), PAGE_ROWS), lambda row: str(row + 1))
    # The editor reports all changes since it was opened, so it stays on the grid it began with, and keeps its focus.
    base, latest, key, began = store.get("editor", (None, None, "", 0))
    if latest is not data.grid or key not in st.session_state or began != start:
        base, key = data.grid, f"cells-{uuid4().hex}"
        store["editor-of-file"] = data.content is not None
    store["editor"] = (base, data.grid, key, start)

    def apply(edits: dict[str, Any]) -> None:
        grid = edited(base, start, edits)
        store["editor"] = (base, grid, key, start)
        now = session().lesson.data
        adopt_data(
            Data(data.name, grid, replace(data.typing, class_list=now.table.classes if now.name == data.name else ()))
        )

    rows = base.rows(slice(start, start + PAGE_ROWS))
    frame = pd.DataFrame(rows, columns=[str(place) for place in range(len(base.names))], dtype="string")
    frame.insert(0, "number", range(start + 1, start + 1 + len(rows)))  # as the working numbers them
    if store["editor-of-file"]:  # as messages about the file do
        frame["line"] = base.lines[start : start + PAGE_ROWS]
    st.data_editor(
        frame,
        key=key,
        num_rows="dynamic",
        hide_index=True,
        height=min(35 * len(rows) + 110, 560),
        placeholder="",
        on_change=lambda: later(partial(apply, st.session_state[key])),
        column_config={
            "number": st.column_config.NumberColumn("#", disabled=True, width=45),
            "line": st.column_config.NumberColumn(_("Row in the file"), disabled=True),
        }
        | {str(place): st.column_config.TextColumn(name) for place, name in enumerate(base.names)},
    )
    st.caption(_("Double-click a cell to change it. Add a row at the bottom; select a row's box to delete it."))


def new_table_form() -> None:
    text = st.text_area(_("Paste a table from a spreadsheet, a slide or a PDF"), height=180, key="pasted")

    def paste() -> None:
        open_upload(_("Pasted table"), st.session_state.get("pasted", text).encode(), Reading(encoding="utf-8"))

    action(_("Use the pasted table"), paste, type="primary")
    names = st.text_input(_("Or name the columns of an empty table, with the target last"), "A, B, C", key="new-names")

    def start() -> None:
        if len(columns := comma_separated(st.session_state.get("new-names", names))) < 2:
            raise InputError(_("Name at least one attribute and the target, with commas between."))
        session().draft, session().draft_title = Data(_("My table"), from_rows(columns, [])), new_title(_("My table"))
        session().kept["data-view"] = "cells"

    action(_("Start an empty table"), start)
