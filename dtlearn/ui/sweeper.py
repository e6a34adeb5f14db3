"""Ends the jobs of visitors who have left, and later frees all that the server holds for them.

Streamlit only drops an expired session when another one disconnects, so on a quiet server it would stay for ever.
"""

import gc
import time
from functools import cache
from threading import Thread
from weakref import WeakValueDictionary

import streamlit as st
from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.state import SessionState

from dtlearn.ui.visitor import Visitor

GRACE = 3  # seconds that a job outlives its visitor's connection, in case that only faltered

_visitors: WeakValueDictionary[str, Visitor] = WeakValueDictionary()  # by Streamlit's id of the session


def look_after(visitor: Visitor) -> None:
    if isinstance(runtime.exists() and runtime.get_instance(), runtime.Runtime) and (context := get_script_run_ctx()):
        _visitors[context.session_id] = visitor
        _start()


@cache
def _start() -> None:
    Thread(target=_sweep, daemon=True).start()


def _sweep() -> None:
    server, last_seen = runtime.get_instance(), dict[str, float]()
    # Ahead of Streamlit's own expiry, after which it no longer finds the session to close it.
    lifetime = 0.8 * st.get_option("server.disconnectedSessionTTL")
    while True:
        time.sleep(0.5)
        now = time.monotonic()
        last_seen = {
            session: now if server.is_active_session(session) else last_seen.get(session, now)
            for session in _visitors.copy()
        }
        expired = [session for session, seen in last_seen.items() if now - seen > lifetime]
        for session, seen in last_seen.items():
            if now - seen > GRACE:
                _stop_job(session)
        for session in expired:
            _visitors.pop(session, None)
            server._get_async_objs().eventloop.call_soon_threadsafe(_close, server, session)
        if expired:
            time.sleep(0.5)
            gc.collect()  # a session refers to itself, and the app turns Streamlit's collections off


def _close(server: runtime.Runtime, session_id: str) -> None:
    """Empties the session too, as Streamlit's own loop keeps a reference to the last one that it served."""
    if info := server._session_mgr.get_session_info(session_id):
        server.close_session(session_id)
        info.session._session_state = SessionState()
        info.session._fragment_storage.clear()


def _stop_job(session: str) -> None:
    if visitor := _visitors.get(session):
        visitor.stop_job()
