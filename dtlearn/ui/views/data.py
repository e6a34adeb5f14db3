"""The Data page: what was read and guessed, beside the tree that it gives."""

from functools import partial

import streamlit as st

from dtlearn.data.grid import Reading
from dtlearn.data.reading.categories import likely_gaps
from dtlearn.data.reading.interpret import NotANumber
from dtlearn.data.table import Table
from dtlearn.explain.diagram import draw
from dtlearn.explain.growing.node import preparation_blocks
from dtlearn.explain.settings import which_tree
from dtlearn.explain.wording import glossary_note, shape_text
from dtlearn.i18n import InputError, _, sentences
from dtlearn.lesson.lesson import Data, Lesson
from dtlearn.notation.document import Text
from dtlearn.ui import charts
from dtlearn.ui.documents import say, show
from dtlearn.ui.state import session
from dtlearn.ui.views import table_forms
from dtlearn.ui.waiting import fitted
from dtlearn.ui.widgets import action, pick


def unread_file(unread: tuple[str, bytes, Reading]) -> None:
    say(
        _(
            "“{name}” can't be read yet. Try other choices here, or mend the file and upload it again.",
            name=unread[0],
        )
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        table_forms.reading_form(*unread)
        action(_("Discard this table"), partial(setattr, session(), "unread", None))


def facts(data: Data) -> Table | None:
    """The table, or else what is wrong with it and the ways on."""
    try:
        table = data.table
    except InputError as error:
        if len(data.grid):
            say(sentences(str(error), _("Until that is mended, the other pages keep the previous table.")), "warning")
        else:
            say(_("Click the empty row under Edit rows and start typing."))
        with st.container(horizontal=True):
            if isinstance(error, NotANumber):
                action(
                    _("Treat it as unknown"), partial(table_forms.treat_as_unknown, data, error.text), type="primary"
                )
            action(_("Discard this table"), partial(setattr, session(), "draft", None))
        return None
    source = (
        [_("Source: {source}.", source=data.dataset.source), _("Licence: {licence}.", licence=_(data.dataset.licence))]
        if data.dataset
        else []
    )
    show(
        [
            Text(sentences(shape_text(table), *source)),
            *(Text(str(note), "note") for note in table.notes),
            *glossary_note(table),
        ]
    )
    if gap := next(iter(likely_gaps([*table.attributes, table.target]).values()), None):
        # It is one of a few words of ours, so it can stand in a label.
        action(_("Treat “{text}” as unknown", text=gap), partial(table_forms.treat_as_unknown, data, gap))
    return table


def columns(data: Data, table: Table | None) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if data.content is not None:
            table_forms.reading_form(data.name, data.content, data.grid.reading, data.grid.sheets)
        table_forms.typing_form(data)
    left, middle, right = st.columns([4, 3, 4], gap="medium")
    with left:
        table_forms.columns_form(data, table)
    if table is not None:
        with middle:
            st.caption(_("The target"))
            charts.distribution(table, None)
        with right:
            charts.distribution(
                table,
                pick(_("Distribution by class"), "shown-column", range(len(table.names)), table.names.__getitem__),
            )


def present_tree(lesson: Lesson) -> None:
    fit = fitted(lesson)
    show([Text(which_tree(fit), "note"), draw(fit.tree), *preparation_blocks(fit.growth)])
