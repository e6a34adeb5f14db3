"""The Lecture page: a whole class in one player, for a clicker."""

from functools import partial

import streamlit as st

from dtlearn.data.catalogue import catalogue
from dtlearn.export.web import lecture_file
from dtlearn.i18n import _
from dtlearn.lesson.lecture import OWN, TOPICS, lecture
from dtlearn.state import actions, tasks
from dtlearn.ui import results
from dtlearn.ui.documents import say
from dtlearn.ui.player import play
from dtlearn.ui.visitor import current
from dtlearn.ui.widgets import select_many, sending


def show() -> None:
    state, bar = current(), st.container(horizontal=True, vertical_alignment="center")
    setup = state.work.setup
    title = state.work.title or catalogue()[setup.source.name].title
    titles = {name: _(topic.title) for name, topic in TOPICS.items()} | {OWN: _("My table: {name}", name=title)}
    topics = [name for name in dict.fromkeys(state.topics) if name in titles]
    with bar, st.popover(_("Topics")), st.container(width=520):
        label = _("They are shown in the order that you pick them.")
        select_many(label, "topics", topics, sending(actions.choose_topics), titles)
    if not topics:
        say(_("Pick at least one topic."))
        return
    lesson = results.fitted(setup) if OWN in topics else None
    of, public = (topics, lesson and setup), not lesson or setup.is_public
    story = results.compute(("lecture", of), partial(lecture, topics, lesson), public=public, worded=True)
    with bar:
        # Made on the click, in a thread that knows no visitor.
        file = partial(tasks.run_for_reader, state.lang, state.decimals, partial(lecture_file, story))
        st.download_button(_("Download to show offline"), file, "lecture.html", on_click="ignore")
        st.caption(_("A clicker or the arrow keys go through it all. F is full screen, and B blanks it."))
    play(story, "lecture_step", 124, of, public)
