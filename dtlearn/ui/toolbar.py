"""The row above every page: table, algorithm, settings, export and language."""

from functools import partial

import streamlit as st

from dtlearn.data.catalogue import catalogue
from dtlearn.engine.recipe import GROWING, settings_of
from dtlearn.explain.settings import ALGORITHMS, algorithm_name
from dtlearn.export.files import FORMATS, PICTURES, WITH_PARTS, export, zipped
from dtlearn.export.report import PARTS, Contents
from dtlearn.i18n import LANGUAGES, InputError, _, language_name
from dtlearn.ui.changes import adjust, choose_table, open_upload, reset, use_algorithm
from dtlearn.ui.documents import say
from dtlearn.ui.settings import setting_widgets
from dtlearn.ui.state import OWN_MARK, session
from dtlearn.ui.widgets import action, bound, kept, labelled, pick, uploader


def toolbar(with_lesson: bool) -> None:
    if with_lesson:
        with st.container(horizontal=True, vertical_alignment="center", key="toolbar"):
            _lesson_controls()
    with st.container(key="corner", width="content"):  # which page.css lifts into the header
        bound(
            st.segmented_control,
            _("Language"),
            "language",
            session().lang,
            partial(setattr, session(), "lang"),
            required=True,
            label_visibility="collapsed",
            **labelled(LANGUAGES, language_name),
        )


def _lesson_controls() -> None:
    now = session()
    lesson = now.lesson
    titles = {OWN_MARK + title: OWN_MARK + title for title in sorted(now.own)}
    titles |= {name: own.title for name, own in catalogue().items()}
    bound(
        st.selectbox,
        _("Table"),
        "table",
        now.table,
        choose_table,
        width=290,
        label_visibility="collapsed",
        **labelled(titles, titles.__getitem__),
    )
    uploader(_("Upload a table"), "table", open_upload)
    bound(
        st.segmented_control,
        _("Algorithm"),
        "algorithm",
        lesson.algorithm,
        use_algorithm,
        required=True,
        label_visibility="collapsed",
        **labelled(dict.fromkeys([*list(ALGORITHMS)[:3], lesson.algorithm]), algorithm_name),
    )
    with st.popover(_("Settings"), key="settings", on_change="rerun"):
        if st.session_state["settings"]:
            _settings()
    if lesson.settings or lesson.choices:  # outside the menu's label, as changing that would close it
        st.badge(_("changed"), color="blue")
    st.space("stretch")
    with st.popover(_("Export"), key="export", on_change="rerun"):
        if st.session_state["export"]:
            _export()


def _settings() -> None:
    now = session()
    lesson = now.lesson
    with st.container(width=620):
        left, right = st.columns([2, 1])
        with left, st.container(gap=None):
            bound(
                st.selectbox,
                _("Variant of the algorithm"),
                "variant",
                lesson.algorithm,
                use_algorithm,
                **labelled(ALGORITHMS, algorithm_name),
            )
            st.caption(_(ALGORITHMS[lesson.algorithm][1]))
        with right:
            bound(
                st.number_input,
                _("Decimals"),
                "decimals",
                now.decimals,
                partial(setattr, now, "decimals"),
                min_value=1,
                max_value=8,
            )
        for column, names in zip(st.columns(2), (settings_of(GROWING)[::2], settings_of(GROWING)[1::2]), strict=True):
            with column:
                setting_widgets(names, lesson.recipe, lesson.data.table, adjust)
        action(_("Reset the settings"), reset)


def _export() -> None:
    now = session()
    with st.container(width=340):
        kind = pick(_("Format"), "export-kind", FORMATS, lambda own: _(FORMATS[own]))
        parts, depth = list(PARTS), None
        if kind in WITH_PARTS:
            parts = kept(
                st.multiselect,
                _("Parts"),
                "export-parts",
                parts,
                placeholder="—",
                **labelled(PARTS, lambda own: _(PARTS[own])),
            )
        if kind in WITH_PARTS + PICTURES:
            depth = kept(
                partial(st.number_input, value=None),
                _("Down to depth"),
                "export-depth",
                None,
                min_value=0,
                step=1,
                placeholder=_("As much as reads well"),
            )
        if not st.button(_("Make the file"), type="primary"):
            return
        lesson, stem = now.lesson, now.lesson.data.stem
        try:
            with st.spinner(_("Working…")):
                files = export(lesson.at_step(now.step), kind, stem, Contents(parts, depth, *now.evaluating()))
        except InputError as error:
            say(str(error), "warning")
            return
        name, content = next(iter(files.items())) if len(files) == 1 else (f"{stem}.zip", zipped(files))
        st.download_button(_("Download"), content, name, on_click="ignore", type="primary")
