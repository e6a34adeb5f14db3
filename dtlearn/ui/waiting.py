"""What a visitor sees while their job runs: its progress, and Stop."""

from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from dtlearn.i18n import _
from dtlearn.ui.documents import say
from dtlearn.ui.results import Stopped, Waiting
from dtlearn.ui.visitor import visitor
from dtlearn.ui.widgets import button


@contextmanager
def patiently(where: str) -> Iterator[None]:
    """The rest of the block is left out until what it needs is there. The run ends, so no click has to wait."""
    try:
        yield
    except Waiting:
        me = visitor()
        if me.fetching and not me.job:
            say(_("Fetching your files from this browser…"), "note")
        elif (status := me.status) is not None:
            me.status = None
            with status:  # always the same place, as a late run of the fragment writes there whatever the page is now
                _watch()
    except Stopped:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.text(_("This was stopped before it was finished."))
            button(_("Start it again"), visitor().stopped.clear, key=f"resume-{where}")


@st.fragment(run_every=0.3)
def _watch() -> None:
    me = visitor()
    me.begin_fragment()
    if (running := me.job) is None or running[1].future.done():
        st.rerun()
    key, job = running
    with st.container(horizontal=True, vertical_alignment="bottom", key="waiting"):
        if (done := job.progress) is None:
            st.progress(0, _("Waiting for a turn on the server… {seconds:.0f} s", seconds=job.seconds), width=420)
        else:
            st.progress(done, _("Working… {seconds:.0f} s", seconds=job.seconds), width=420)
        if st.button(_("Stop"), key="stop"):
            me.stopped.add(key)
            me.stop_job()
            st.rerun()
