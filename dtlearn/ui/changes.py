"""Changing the session's lesson. A change that can't be used leaves the old one."""

from dataclasses import replace
from itertools import count
from typing import Any
from uuid import uuid4

from dtlearn.data.catalogue import catalogue
from dtlearn.data.grid import Reading
from dtlearn.i18n import InputError, _
from dtlearn.learning.evaluate import Plan
from dtlearn.learning.presets import PORTABLE
from dtlearn.lesson.lesson import Data, Lesson
from dtlearn.lesson.sources import open_content
from dtlearn.ui.memory import shared
from dtlearn.ui.state import OWN_MARK, session

LAST = 10**9


MOST_TABLES = 10


def bundled_lesson(name: str) -> Lesson:
    return Lesson(Data.bundled(name), catalogue()[name].algorithm)


def _same_table(data: Data, title: str | None) -> bool:
    """Whether this is the lesson's table, perhaps edited. A table that is new to the list comes with its `title`."""
    return data.name == session().lesson.data.name and title in (None, session().title)


def adopt(lesson: Lesson, title: str | None = None) -> None:
    """Make this the lesson, unless its table or settings are unusable: then the old one stays."""
    lesson = shared(lesson)
    _checked = lesson.data.table, lesson.recipe
    now = session()
    if lesson.data.grid is not now.lesson.data.grid:
        now.draft = now.unread = None
    same = _same_table(lesson.data, title)
    if not same:
        now.plan, now.test = Plan(), None
    # On the same table the player stays where it is, to show what the new settings do there.
    now.step = (LAST if now.at_end else now.step) if same else 0
    now.lesson, now.epoch, now.at_end = lesson, uuid4().hex, now.step == LAST
    now.title = None if lesson.data.dataset else title or (same and now.title) or new_title(lesson.data.name)
    if now.title:
        now.own.pop(now.title, None)
        now.own[now.title] = replace(lesson)  # without its tree, which can be far larger than the table
    if len(now.own) > MOST_TABLES:
        del now.own[oldest := next(iter(now.own))]
        now.problem = _(
            "The list keeps your last {count} tables, so “{name}” has left it.", count=MOST_TABLES, name=oldest
        )


def new_title(name: str) -> str:
    titles = (name if number == 1 else f"{name} ({number})" for number in count(1))
    return next(title for title in titles if title not in session().own)


def choose_table(key: str) -> None:
    title = key.removeprefix(OWN_MARK)
    if key.startswith(OWN_MARK):
        adopt(session().own[title], title)
    else:
        adopt(bundled_lesson(key))


def adopt_data(data: Data, title: str | None = None) -> None:
    """A new or changed table under the present algorithm. If it is unusable, it waits to be mended."""
    now = session()
    title = title or (now.draft_title if now.draft and now.draft.name == data.name else None)
    try:
        names = {column.name: column for column in data.table.attributes}
    except InputError:
        now.draft, now.draft_title, now.unread = data, title, None
        raise
    settings = dict(now.lesson.settings)
    same = _same_table(data, title)
    if not same:  # how one table was pruned must not quietly change another's working
        settings = {name: value for name, value in settings.items() if name not in PORTABLE}
    if "bins" in settings:
        settings["bins"] = [own for own in now.lesson.recipe.bins if own.column in names and names[own.column].numeric]
    if "attribute_order" in settings:
        settings["attribute_order"] = [name for name in now.lesson.recipe.attribute_order if name in names]
    if len(data.grid) != len(now.lesson.data.grid):
        settings.pop("validation_rows", None)
    adopt(Lesson(data, now.lesson.algorithm, settings, now.lesson.validation if same else None), title)
    now.draft = None


def open_upload(name: str, content: bytes, reading: Reading | None = None) -> None:
    now = session()
    try:
        lesson = open_content(name, content, reading)
    except InputError:
        now.draft, now.unread = None, (name, content, reading or Reading())
        raise
    # Only the same file, read with other choices, takes a table's place in the list.
    again = now.lesson.data.content == content and now.lesson.data.name == name
    title = now.title if again else new_title(lesson.data.name)
    if lesson.data.content is not None:
        earlier = now.draft or now.lesson.data
        habits = ("unknown_markers", "decimal", "keep_case") if earlier.content == content else ()
        adopt_data(lesson.data.retyped({name: getattr(earlier.typing, name) for name in habits}), title)
    else:  # a saved lesson brings its own settings and step
        adopt(lesson, title)
    now.step, now.at_end = lesson.step, False


def adjust(**settings: Any) -> None:
    adopt(session().lesson.adjusted(**settings))


def reset() -> None:
    lesson = session().lesson
    adopt(Lesson(lesson.data, lesson.algorithm))


def use_algorithm(algorithm: str) -> None:
    adopt(session().lesson.with_algorithm(algorithm))
