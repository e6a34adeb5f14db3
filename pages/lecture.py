"""A whole lecture in one player, for a clicker."""

import streamlit as st

from dtlearn.i18n import _
from dtlearn.lesson.lecture import lecture
from dtlearn.ui.documents import play, say
from dtlearn.ui.memory import remember
from dtlearn.ui.navigation import page
from dtlearn.ui.views.lecturing import offline_button, topics_form

with page() as lesson:
    bar = st.container(horizontal=True, vertical_alignment="center")
    with bar:
        topics = topics_form(lesson)
    if topics:
        with bar:
            story = remember(lesson, ("lecture", topics), lambda: lecture(topics, lesson), worded=True)
            offline_button(story)
            st.caption(_("A clicker or the arrow keys go through it all. F is full screen, and B blanks it."))
        play(story, "lecture", 124, topics)
    else:
        say(_("Pick at least one topic."))
