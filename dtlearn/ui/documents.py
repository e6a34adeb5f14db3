"""Documents and players on a page."""

from collections.abc import Callable, Iterable
from functools import cache, partial
from pathlib import Path
from typing import Any

import streamlit as st
from streamlit.components.v2 import component

from dtlearn.i18n import language
from dtlearn.notation.document import Block, Story, Text
from dtlearn.notation.figures import decimals
from dtlearn.render.html import asset, font_face, to_html
from dtlearn.render.player import WINDOW, numbered_window, shell
from dtlearn.ui.links import link, linked_step
from dtlearn.ui.memory import remember
from dtlearn.ui.state import later, session

HERE = Path(__file__).parent


@cache
def _definitions() -> dict[str, dict[str, Any]]:
    def own(name: str) -> str:
        return (HERE / name).read_text(encoding="utf-8")

    return {
        "document": {"css": asset("style.css"), "js": own("document.js")},
        # Outside a shadow root, so that any script can find its data-step.
        "player": {"css": asset("style.css"), "js": asset("player.js"), "isolate_styles": False},
        "page": {"css": own("page.css"), "js": own("page.js"), "isolate_styles": False},
        "address": {"js": own("address.js")},
        # A font declared inside a shadow root is ignored. The line break tells Streamlit that this is not a path.
        "font": {"css": f"/* formulas */\n{font_face()}", "isolate_styles": False},
    }


def _mount(name: str, **arguments: Any) -> None:
    component(f"dtlearn_{name}", **_definitions()[name])(**arguments)


def mount_styles(title: str) -> None:
    with st.container(key="unseen"):
        _mount("font", key="font")
        _mount("page", key="page", data={"title": title, "lang": language.get()})


def write_address(page: str) -> None:
    with st.container(key="unseen-address"):
        _mount("address", key="address", data={"page": page, "query": link()})


def show(blocks: Iterable[Block], key: str | None = None, pick: Callable[[str], object] | None = None) -> None:
    """With `pick`, a click on a node or a count hands its key to that function."""
    count = st.session_state["documents"] = st.session_state.get("documents", 0) + 1
    key = key or f"document-{count}"

    def picked() -> None:
        if pick and (value := st.session_state[key].get("picked")) is not None:
            later(partial(pick, str(value)))

    _mount("document", key=key, data={"html": to_html(blocks), "pickable": pick is not None}, on_picked_change=picked)


def say(text: str, tone: Any = "plain") -> None:
    show([Text(text, tone)])


@st.fragment
def play(story: Story, name: str, above: int, of: object = "", size: int = WINDOW) -> None:
    """The player fills the window but for the pixels `above` it. It steps alone, and asks only for more windows.

    It starts again when the lesson changes, or what else the story is `of`.
    """
    now, key, growing = session(), f"player-{name}", name == "grow"
    language.set(now.lang)
    decimals.set(now.decimals)
    identity = f"{name}-{now.epoch}-{of}"
    render, heard = f"{identity}-{now.lang}-{now.decimals}", st.session_state.get(key) or {}
    rested, wanted = heard.get("step") or {}, heard.get("want") or {}
    # The growing's step belongs to the lesson, which is saved with it and keeps it when a setting changes.
    step = now.step if growing else now.kept.get(key, {}).get(identity, 0)
    step = linked_step(int(rested["step"]) if rested.get("story") == identity else step)
    start = min(max(step, 0), len(story) - 1)
    now.kept[key], now.address["step"] = {identity: start}, str(start)
    if growing:
        now.step, now.at_end = start, start == len(story) - 1 > 1
    number = max(int(wanted["window"]), 0) if wanted.get("render") == render else start // size
    data = {
        "story": identity,
        "render": render,
        "shell": shell(story),
        "total": len(story),
        "start": start,
        "window": size,
        "lang": now.lang,
        "pageKeys": True,
        "presenting": name == "lecture",
        "height": f"calc(100vh - {above}px)",
        "asked": wanted.get("at"),
        **remember(story, number, lambda: numbered_window(story, number, size), worded=True),
    }
    _mount("player", key=key, data=data, on_step_change=lambda: None, on_want_change=lambda: None)
