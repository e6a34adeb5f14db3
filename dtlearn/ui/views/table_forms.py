"""The Data page's forms: each guess about a table, one click from being changed."""

import re
from dataclasses import replace
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from dtlearn.data.bins import Binning
from dtlearn.data.grid import Reading
from dtlearn.data.reading.files import ENCODINGS, SEPARATORS, WORKBOOK_SIGNATURES
from dtlearn.data.table import Table
from dtlearn.i18n import _
from dtlearn.lesson.lesson import Data, Lesson
from dtlearn.practice.arithmetic import parse
from dtlearn.ui import charts
from dtlearn.ui.changes import adjust, adopt_data, open_upload
from dtlearn.ui.state import later, session
from dtlearn.ui.widgets import action, bound, kept, labelled, pick


def comma_separated(text: str) -> list[str]:
    return [word.strip() for word in re.split("[,，]", text) if word.strip()]


def _retype(data: Data, name: str, value: Any) -> None:
    resets = {"task": None, "target_bins": None} if name == "target" else {}
    adopt_data(data.retyped(resets | {name: value}))


def reading_form(name: str, content: bytes, reading: Reading, sheets: tuple[str, ...] = ()) -> None:
    def reread(field: str, value: Any) -> None:
        # The header's place depends on the sheet and the separator, so it is guessed again when they change.
        open_upload(name, content, replace(replace(reading, header=None), **{field: None if value == "" else value}))

    def choice(label: str, field: str, options: Any, texts: dict[str, str]) -> None:
        value, texts = getattr(reading, field) or "", texts | {"": _("Automatic")}
        bound(
            st.selectbox,
            label,
            field,
            value,
            partial(reread, field),
            **labelled(dict.fromkeys([*options, value]), lambda own: texts.get(own, own)),
        )

    if sheets:
        choice(_("Sheet"), "sheet", sheets, {})
    elif not content.startswith(WORKBOOK_SIGNATURES):
        choice(_("Encoding"), "encoding", ENCODINGS, {})
        choice(_("Separator"), "separator", SEPARATORS, {"\t": _("Tab"), " ": _("Spaces")})
    bound(
        partial(st.number_input, value=None),
        _("Header row (0: none)"),
        "header",
        reading.header,
        partial(reread, "header"),
        min_value=0,
        step=1,
        placeholder=_("Automatic"),
    )


def treat_as_unknown(data: Data, text: str) -> None:
    _retype(data, "unknown_markers", [*data.typing.unknown_markers, text])


def typing_form(data: Data) -> None:
    typing, names = data.typing, data.grid.names
    bound(
        st.selectbox, _("Target"), "target", typing.target or names[-1], partial(_retype, data, "target"), options=names
    )
    tasks = {"": _("Automatic"), "classification": _("Classification"), "regression": _("Regression")}
    bound(
        st.selectbox,
        _("Task"),
        "task",
        typing.task or "",
        lambda task: _retype(data, "task", task or None),
        **labelled(tasks, tasks.__getitem__),
    )
    bound(
        st.text_input,
        _("Also means unknown"),
        "markers",
        ", ".join(typing.unknown_markers),
        lambda text: _retype(data, "unknown_markers", comma_separated(text)),
        placeholder=_("Blank and ? always do"),
    )
    marks = {"": _("Automatic"), ".": "1,234.5", ",": "1.234,5"}
    bound(
        st.selectbox,
        _("Decimal mark"),
        "decimal",
        typing.decimal or "",
        lambda mark: _retype(data, "decimal", mark or None),
        **labelled(marks, marks.__getitem__),
    )
    bound(st.checkbox, _("Letter case matters"), "case", typing.keep_case, partial(_retype, data, "keep_case"))


def columns_form(data: Data, table: Table | None) -> None:
    typing, kinds = data.typing, {"nominal": _("nominal"), "numeric": _("numeric")}
    names = [name for name in data.grid.names if name != (typing.target or data.grid.names[-1])]
    read = (
        {column.name: (column, cells) for column, cells in zip(table.attributes, table.matrix, strict=True)}
        if table
        else {}
    )
    coded = session().lesson.recipe.codes
    lines = []
    for name in names:
        column, cells = read.get(name, (None, None))
        kind = typing.types.get(name) or (
            column and ("numeric" if column.numeric and not (coded and column.codes) else "nominal")
        )
        lines.append(
            {
                "name": name,
                "use": name in read if table else name not in typing.exclude,
                "kind": kinds.get(kind or ""),
                "unknown": None if cells is None else int(pd.isna(cells).sum()),
            }
        )
    key = f"columns-{id(data)}-{session().lang}"

    def changed() -> None:
        types, include, exclude = dict(typing.types), set(typing.include), set(typing.exclude)
        for index, edit in st.session_state[key]["edited_rows"].items():
            name = names[int(index)]
            if edit.get("kind"):
                types[name] = "numeric" if edit["kind"] == kinds["numeric"] else "nominal"
            if "use" in edit:
                include, exclude = (
                    (include | {name}, exclude - {name}) if edit["use"] else (include - {name}, exclude | {name})
                )
        later(
            lambda: adopt_data(data.retyped({"types": types, "include": sorted(include), "exclude": sorted(exclude)}))
        )

    st.data_editor(
        pd.DataFrame(lines),
        key=key,
        on_change=changed,
        hide_index=True,
        disabled=["name", "unknown"],
        column_config={
            "name": st.column_config.TextColumn(_("Column")),
            "use": st.column_config.CheckboxColumn(_("Use")),
            "kind": st.column_config.SelectboxColumn(_("Type"), options=list(kinds.values())),
            "unknown": st.column_config.NumberColumn(_("Unknown")),
        },
        placeholder="",
    )


def bins_form(lesson: Lesson) -> None:
    data, bins = lesson.data, {own.column: own for own in lesson.recipe.bins}
    target = data.table.target.name
    names = [column.name for column in data.table.attributes if column.numeric]
    names += [target] if data.table.regression or data.typing.target_bins else []
    if not names:
        st.caption(_("This table has no numeric column. Try iris, or the weather table with numbers."))
        return
    methods = {"width": _("Equal width"), "frequency": _("Equal frequency"), "cuts": _("My own cuts")}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = pick(_("Column"), "bin-column", names, str)
        method = pick(_("Method"), "bin-method", methods, methods.__getitem__)
        if method == "cuts":
            kept(st.text_input, _("Cuts"), "bin-cuts", "", placeholder="70, 80")
        else:
            kept(st.number_input, _("Number of bins"), "bin-count", 3, min_value=2, max_value=100)

        def apply(wanted: bool) -> None:
            store = session().kept
            cuts = (
                tuple(parse(word).value for word in comma_separated(store.get("bin-cuts", "")))
                if method == "cuts" and wanted
                else ()
            )
            binning = Binning(name, method, store.get("bin-count", 3), cuts) if wanted else None
            if name == target:
                _retype(data, "target_bins", binning)
            else:
                adjust(bins=[own for own in (bins | {name: binning}).values() if own])

        action(_("Bin it"), partial(apply, True), type="primary")
        action(
            _("Undo"),
            partial(apply, False),
            disabled=not (name in bins or (name == target and data.typing.target_bins)),
        )
    charts.distribution(data.table, None if name == target else data.table.index(name))
