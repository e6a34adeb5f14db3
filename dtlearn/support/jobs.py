"""Long work in other processes, where it can be watched, stopped and held under a cap on memory."""

import atexit
import multiprocessing
import os
import pickle
import time
import weakref
from collections.abc import Callable
from concurrent.futures import Future
from concurrent.futures.process import BrokenProcessPool
from copy import copy
from itertools import count
from threading import Lock, Thread
from typing import Any

import psutil
from pebble import ProcessExpired, ProcessPool

from dtlearn.i18n import InputError, _
from dtlearn.support import progress

WORKERS = max(2, min((os.cpu_count() or 1) - 1, 4))
MEMORY, RESULT, SECONDS = 3 * 2**29, 2**29, 600  # a job's most memory, largest result and longest time
OVER_THE_CAP = 77  # a worker's exit status
QUEUED = -1.0

_context = multiprocessing.get_context("spawn")  # all that Windows has, and the safe way in a server with threads
_lock, _numbers = Lock(), count()
_pool: ProcessPool | None = None
_board: Any = None  # shared with the workers: each job's progress, by its number


class WorkerLost(Exception):
    """Through no fault of the work, which can be tried again."""


class Job:
    """Runs `work` in the next free worker. The work and its result must be picklable."""

    def __init__(self, work: Callable[[], Any]) -> None:
        pool = _start_pool()
        self._slot, self._started = next(_numbers) % len(_board), time.monotonic()
        _board[self._slot] = QUEUED
        # The pool holds on to its last task and that task's result. Both travel in lists, which we empty.
        parcel = [work]
        self.future: Future[list[bytes]] = pool.schedule(_run, (parcel, self._slot, MEMORY), timeout=SECONDS)
        self.future.add_done_callback(lambda _future: parcel.clear())
        weakref.finalize(self, _empty, self.future)

    @property
    def seconds(self) -> float:
        return time.monotonic() - self._started

    @property
    def progress(self) -> float | None:
        """From 0 to 1, or None while it waits for a worker."""
        return None if (done := _board[self._slot]) == QUEUED else min(done, 1.0)

    def stop(self) -> None:
        self.future.cancel()

    def result(self) -> tuple[Any, int]:
        """The result and its size in bytes. Raises what the work raised."""
        error = self.future.exception()
        if isinstance(error, TimeoutError):
            raise InputError(_("This took over {minutes} minutes, so it was stopped.", minutes=SECONDS // 60))
        if isinstance(error, MemoryError) or getattr(error, "exitcode", None) == OVER_THE_CAP:
            raise InputError(
                _(
                    "This needs more memory than a visitor's share of {size:g} GB. Use fewer rows or columns, set a "
                    "greatest depth, or use the command line, which has no such limit.",
                    size=MEMORY / 2**30,
                )
            )
        if isinstance(error, ProcessExpired | BrokenProcessPool):
            raise WorkerLost
        if isinstance(error, InputError):
            raise copy(error)  # the pool's own would keep the caller's frames alive
        (packed,) = self.future.result()
        return pickle.loads(packed), len(packed)


def _empty(future: Future[list[bytes]]) -> None:
    if not future.cancel() and future.exception() is None:
        future.result().clear()


def _start_pool() -> ProcessPool:
    global _pool, _board
    with _lock:
        if _pool is None or not _pool.active:
            _board = _context.RawArray("d", 4096)
            # A worker does one job and exits, which gives its memory back and leaves nothing of the table behind.
            _pool = ProcessPool(WORKERS, max_tasks=1, initializer=_prepare, initargs=(_board,), context=_context)
            atexit.register(_pool.stop)
        return _pool


def _prepare(board: Any) -> None:
    global _board
    _board = board
    # The server's short answers go first.
    psutil.Process().nice(getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 15))
    Thread(target=_die_with_the_server, daemon=True).start()


def _die_with_the_server() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _run(parcel: list[Callable[[], Any]], slot: int, memory: int) -> list[bytes]:
    def note(done: float) -> None:
        _board[slot] = max(_board[slot], done)

    def guard() -> None:  # by looking, as only Linux would enforce a limit
        while working:
            if psutil.Process().memory_info().rss > memory:
                os._exit(OVER_THE_CAP)
            time.sleep(0.02)

    working = True
    note(0)
    (watch := Thread(target=guard, daemon=True)).start()
    try:
        with progress.watching(note):
            packed = pickle.dumps(parcel[0](), pickle.HIGHEST_PROTOCOL)
    finally:
        working = False
        watch.join()  # dying while the result is being sent would jam the pool
    if len(packed) > RESULT:
        raise MemoryError
    return [packed]
