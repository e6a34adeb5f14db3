"""How far long work has come, for whoever is watching. With no one watching, reporting does nothing."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Watcher = Callable[[float], object]
_watcher: ContextVar[Watcher] = ContextVar("watcher", default=float)


def report(done: float) -> None:
    """`done` runs from 0 to 1."""
    _watcher.get()(done)


@contextmanager
def watching(watcher: Watcher) -> Iterator[None]:
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)


@contextmanager
def stretch(start: float, end: float) -> Iterator[None]:
    """What is reported inside is this stretch of the whole."""
    whole = _watcher.get()
    with watching(lambda done: whole(start + done * (end - start))):
        yield
    whole(end)
