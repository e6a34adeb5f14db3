"""The Homework page: setting it, and marking it."""

import secrets

import streamlit as st

from dtlearn.explain.settings import algorithm_name
from dtlearn.export.files import zipped
from dtlearn.export.spreadsheet import csv_bytes
from dtlearn.homework.exercises import Request
from dtlearn.homework.grading import marks_table
from dtlearn.homework.handouts import homework_files
from dtlearn.i18n import _
from dtlearn.notation.document import Row, Tabular, Text
from dtlearn.support.options import validate_options
from dtlearn.ui.documents import say, show
from dtlearn.ui.state import session
from dtlearn.ui.widgets import action, kept, pick, uploader


def _request() -> Request:
    store = session().kept
    with st.container(horizontal=True, gap="medium"):
        asked = {
            "count": kept(st.number_input, _("Variants"), "variants", 30, min_value=1, max_value=200),
            "seed": kept(
                st.number_input,
                _("Seed"),
                "homework-seed",
                store.setdefault("random-seed", secrets.randbelow(10**6)),
                min_value=0,
            ),
            "algorithm": pick(
                _("Algorithm"), "homework-algorithm", ("id3", "c45", "c45-ratio", "cart"), algorithm_name
            ),
            "rows": kept(st.slider, _("Rows"), "homework-rows", Request.rows, min_value=6, max_value=24),
            "leaves": kept(st.slider, _("Leaves"), "homework-leaves", Request.leaves, min_value=2, max_value=16),
        }
    with st.container(horizontal=True, gap="medium"):
        options = {
            "numeric": _("A numeric column"),
            "unknown": _("An unknown value"),
            "disagree": _("ID3 and C4.5 disagree"),
            "pruning": _("Pruning changes the tree"),
        }
        asked |= {name: kept(st.checkbox, label, f"homework-{name}", False) for name, label in options.items()}
    return validate_options(Request(), asked)


def setting() -> None:
    say(
        _(
            "Each student gets a different small table, a question sheet and a blank answer sheet. "
            "The same seed always gives the same tables."
        )
    )
    store, request = session().kept, _request()
    if st.button(_("Make the homework"), type="primary"):
        with st.spinner(_("Working…")):
            files = homework_files(request)
        store["made"] = (
            request,
            {
                folder: zipped({name: content for name, content in files.items() if name.startswith(folder)})
                for folder in ("handout", "keys")
            },
        )
    if store.get("made", (None,))[0] == request:
        with st.container(horizontal=True):
            for folder, label in (
                ("handout", _("Download the handouts")),
                ("keys", _("Download the keys (keep these)")),
            ):
                st.download_button(label, store["made"][1][folder], f"{folder}.zip", on_click="ignore")


def marking() -> None:
    store = session().kept
    returned = store.setdefault("returned", {})

    def use_keys(name: str, content: bytes) -> None:
        store["keys"] = content
        store.pop("marks", None)

    def add_sheet(name: str, content: bytes) -> None:
        while returned.get(name, content) != content:  # every student's file may well be called answers.xlsx
            name = "+" + name
        returned[name] = content
        store.pop("marks", None)

    keys = store.get("keys") or store.get("made", (None, {}))[1].get("keys")
    with st.container(horizontal=True, vertical_alignment="center"):
        uploader(_("Upload keys.zip"), "keys", use_keys)
        uploader(_("Upload answer sheets, or a zip of them"), "sheets", add_sheet, many=True)
        action(_("Clear the sheets"), returned.clear, disabled=not returned)
    if not (keys and returned):
        say(
            _("Upload the returned answer sheets.")
            if keys
            else _("Upload the keys that were made with the homework, then the answer sheets.")
        )
    else:
        if store.get("marks", (None,))[0] != (marked := (session().lang, hash(keys))):
            with st.spinner(_("Working…")):
                store["marks"] = marked, marks_table(returned.items(), [("keys.zip", keys)])
        (header, *rows), problems = store["marks"][1]
        show([Text(_("Sheets: {count}.", count=len(rows)), "result"), *(Text(own, "note") for own in problems)])
        st.download_button(_("Download"), csv_bytes([header, *rows]), "marks.csv", on_click="ignore", type="primary")
        show([Tabular(header, [Row(list(map(str, row))) for row in rows])])
