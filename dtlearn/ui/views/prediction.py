"""The Predict page: one row walked down the tree, or a whole file."""

import numpy as np
import pandas as pd
import streamlit as st

from dtlearn.data.grid import from_rows
from dtlearn.data.reading.interpret import NotANumber
from dtlearn.data.reading.match import match_rows
from dtlearn.explain.diagram import draw
from dtlearn.explain.prediction import walk
from dtlearn.explain.wording import glossary_note, rules_table
from dtlearn.export.spreadsheet import csv_bytes, with_predictions
from dtlearn.i18n import _, listed
from dtlearn.lesson.lesson import Lesson
from dtlearn.lesson.sources import uploaded_rows
from dtlearn.notation.document import Text
from dtlearn.ui.documents import say, show
from dtlearn.ui.state import session
from dtlearn.ui.widgets import kept, named, uploader


def many_rows(lesson: Lesson) -> None:
    data, table, tree, store = lesson.data, lesson.data.table, lesson.fit.tree, session().kept

    def use_rows(name: str, content: bytes) -> None:
        grid = uploaded_rows(name, content, data)
        match_rows(grid, table, data.typing)  # refuses a file whose columns don't match
        store["batch"] = {session().table: grid}

    uploader(_("Upload rows to predict"), "new-rows", use_rows)
    if (grid := store.get("batch", {}).get(session().table)) is None:
        say(_("The file needs these columns, in any order: {names}.", names=listed(table.names, 1000)))
    else:
        output, notes = lesson.predict(grid)
        header, *rows = with_predictions(grid, tree, output)
        show([Text(str(note), "note") for note in notes])
        st.download_button(
            _("Download"), lambda: csv_bytes([header, *rows]), "predictions.csv", on_click="ignore", type="primary"
        )
        st.dataframe(pd.DataFrame(rows[:1000], columns=header), hide_index=True)


def rules(lesson: Lesson) -> None:
    left, right = st.columns(2, gap="large")
    with left:
        show(rules_table(lesson.fit.tree))
    with right:
        show([draw(lesson.fit.tree)])


def _cells(lesson: Lesson) -> list[str]:
    table, tree, store = lesson.data.table, lesson.fit.tree, session().kept
    cells = [column.text(cell) for column, cell in zip(table.attributes, table.matrix[:, 0], strict=True)]
    # In a wide table, only the attributes that the tree tests are asked for.
    tested = np.unique(tree.splits.attribute[tree.split_of[tree.internal]]).tolist()
    asked = range(len(cells)) if len(cells) <= 20 else tested[:60]
    st.caption(_("Choose ? for unknown, or type a new value."))
    for j, column in enumerate(table.attributes):
        key = f"cell-{session().table}-{j}-{column.name}"
        if j not in asked:
            cells[j] = "?"
        elif column.numeric:
            cells[j] = kept(st.text_input, key=key, default=cells[j].replace(".", column.decimal), **named(column.name))
        else:
            options = list(dict.fromkeys([*column.labels[:1000], "?", store.get(key) or cells[j]]))
            cells[j] = kept(
                st.selectbox,
                key=key,
                default=cells[j],
                options=options,
                accept_new_options=True,
                **named(column.name),
            )
    return cells


def one_row(lesson: Lesson) -> None:
    data, table, tree = lesson.data, lesson.data.table, lesson.fit.tree
    left, middle, right = st.columns([2, 4, 4], gap="medium")
    with left, st.container(gap="small"):
        cells = _cells(lesson)
    try:
        diagram, blocks = walk(tree, match_rows(from_rows(table.names, [cells]), table, data.typing))
    except NotANumber as error:
        diagram, blocks = (
            draw(tree),
            [Text(_("“{text}” is not a number. Type one, or ? for unknown.", text=error.text), "warning")],
        )
    with middle:
        show([diagram, *glossary_note(table)])
    with right:
        show(blocks)
