"""The Lecture page's choice of topics."""

import streamlit as st

from dtlearn.export.web import lecture_file
from dtlearn.i18n import _, speaking
from dtlearn.lesson.lecture import OWN, TOPICS, USUAL
from dtlearn.lesson.lesson import Lesson
from dtlearn.notation.document import Story
from dtlearn.notation.figures import rounding
from dtlearn.ui.state import session
from dtlearn.ui.widgets import kept, labelled


def topics_form(lesson: Lesson) -> tuple[str, ...]:
    now = session()
    titles = {name: _(topic.title) for name, topic in TOPICS.items()} | {
        OWN: _("My table: {name}", name=lesson.data.title)
    }
    if linked := [name for name in dict.fromkeys(now.linked.pop("topics", "").split(",")) if name in titles]:
        now.kept["topics"] = linked
    with st.popover(_("Topics")), st.container(width=520):
        label = _("They are shown in the order that you pick them.")
        topics = tuple(
            kept(st.multiselect, label, "topics", list(USUAL), placeholder="—", **labelled(titles, titles.__getitem__))
        )
    now.address["topics"] = None if topics == USUAL else ",".join(topics)
    return topics


def offline_button(story: Story) -> None:
    now = session()

    def file() -> bytes:  # made on the click, in a thread that knows no visitor
        with speaking(now.lang), rounding(now.decimals):
            return lecture_file(story)

    st.download_button(_("Download to show offline"), file, "lecture.html", on_click="ignore")
