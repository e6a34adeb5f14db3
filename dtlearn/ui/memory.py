"""Results that outlast a run of the script, and which of them visitors may share."""

from collections.abc import Callable, Hashable
from threading import Lock
from typing import Any, TypeVar

from cachetools import LRUCache

from dtlearn.i18n import language
from dtlearn.lesson.lesson import Lesson
from dtlearn.notation.document import Story
from dtlearn.notation.figures import decimals

Result = TypeVar("Result")


_lock = Lock()
# Only lessons on unchanged bundled tables are shared between visitors. Results live as long as their lesson does,
# so whatever comes from an upload belongs to one session and goes with it.
_shared: LRUCache[str, Lesson] = LRUCache(64)


def shared(lesson: Lesson) -> Lesson:
    if lesson.data.dataset is None or lesson.validation is not None or lesson.choices:
        return lesson
    with _lock:
        return _shared.setdefault(repr((lesson.data.name, lesson.algorithm, sorted(lesson.settings.items()))), lesson)


def remember(owner: Lesson | Story, key: Hashable, make: Callable[[], Result], worded: bool = False) -> Result:
    key = (key, language.get(), decimals.get()) if worded else key
    with _lock:
        # On the owner itself: a result may refer back to it, and a table of weak keys would then keep both for ever.
        results: LRUCache[Hashable, Any] = vars(owner).setdefault("results", LRUCache(16))
        if key in results:
            return results[key]
    result = make()
    with _lock:
        results[key] = result
    return result
