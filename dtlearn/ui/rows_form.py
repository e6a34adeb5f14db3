"""A file of more rows for the table in use: to validate, test or predict."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import streamlit as st

from dtlearn.data.grid import Grid
from dtlearn.i18n import InputError, _
from dtlearn.notation.document import Text
from dtlearn.state.setup import File
from dtlearn.ui import results
from dtlearn.ui.documents import display
from dtlearn.ui.visitor import current
from dtlearn.ui.widgets import as_written, button, select, uploader


def rows_form(label: str, key: str, file: File | None, change: Callable[[File | None], object]) -> Grid | None:
    """Takes a file, says how it was read, and lets its sheet be chosen. None until there is one that can be read."""
    grid, notes = None, []
    with st.container(horizontal=True, vertical_alignment="bottom"):
        uploader(label, key, change)
        if file is None:
            return None
        button(_("Remove the file"), partial(change, None), key=f"remove-{key}")
        try:
            grid = results.open_rows(file, current().work.setup.source)
            notes = [Text(_("“{name}”. Rows: {count:,}.", name=file.name, count=len(grid)), "note")]
            notes += [Text(str(note), "note") for note in grid.notes]
        except InputError as error:
            notes = [Text(str(error), "warning")]
        if grid is not None and len(grid.sheets) > 1:
            sheets = as_written(grid.sheets)
            select(
                _("Sheet"),
                f"sheet-{key}",
                grid.reading.sheet,
                lambda name: change(replace(file, part=name)),
                sheets,
                width=200,
            )
    display(notes)
    return grid
