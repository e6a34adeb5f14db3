"""A visitor's session. Streamlit forgets widgets when the page changes, so everything that matters is kept here."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any
from uuid import uuid4

import streamlit as st

from dtlearn.data.grid import Grid, Reading
from dtlearn.i18n import InputError, language
from dtlearn.learning.evaluate import Plan
from dtlearn.lesson.lesson import Data, Lesson
from dtlearn.notation.figures import decimals

OWN_MARK = "✎ "


@dataclass
class Session:
    lesson: Lesson
    lang: str
    step: int = 0
    decimals: int = 3
    epoch: str = field(default_factory=lambda: uuid4().hex)  # changes with the lesson
    own: dict[str, Lesson] = field(default_factory=dict)  # the visitor's tables by title, the latest used last
    title: str | None = None  # which of those the lesson is on
    draft: Data | None = None  # a table that can't be used yet, waiting on the Data page
    draft_title: str | None = None
    unread: tuple[str, bytes, Reading] | None = None  # and a file that can't even be read yet
    at_end: bool = False
    problem: str = ""
    pending: list[Callable[[], object]] = field(default_factory=list)
    kept: dict[str, Any] = field(default_factory=dict)
    plan: Plan = field(default_factory=Plan)
    test: Grid | None = None
    linked: dict[str, str] = field(default_factory=dict)  # the link that the visitor came by, while on its page
    address: dict[str, str | None] = field(default_factory=dict)  # what this page adds to the link to itself

    @property
    def table(self) -> str:
        """Tells the lesson's table from every other in the list. Two files may well have one name."""
        return OWN_MARK + self.title if self.title else self.lesson.data.name

    def evaluating(self) -> tuple[Plan, Grid | None]:
        return self.plan, self.test if self.plan.method == "test" else None


def session() -> Session:
    return st.session_state["dtlearn"]


def later(action: Callable[[], object]) -> None:
    """Callbacks run before the language is known and can't show progress, so they only leave their work here."""
    session().pending.append(action)


def run_pending() -> None:
    now = session()
    while now.pending:
        language.set(now.lang)
        try:
            now.pending.pop(0)()
        except InputError as error:
            now.problem = str(error)
    language.set(now.lang)
    decimals.set(now.decimals)
