"""Threads for kernels that release the interpreter lock, and reports of their progress."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar

from netcourse.core.errors import InputError

Progress = Callable[[str, int, int], None]
"""Called with what is being done, the steps finished and the steps in all."""

_cores: ContextVar[int] = ContextVar("cores", default=1)
_progress: ContextVar[Progress | None] = ContextVar("progress", default=None)


def available_cores() -> int:
    """The cores that this process may use, which a scheduler may have narrowed."""
    return os.process_cpu_count() or 1


@contextmanager
def working(cores: int | None = None, progress: Progress | None = None) -> Iterator[None]:
    """Let the enclosed work use `cores` threads and report to `progress`. None keeps the present setting."""
    if cores is not None and cores < 1:
        raise InputError(f"cores must be 1 or more, not {cores}.")
    cores_token = _cores.set(cores or _cores.get())
    progress_token = _progress.set(progress or _progress.get())
    try:
        yield
    finally:
        _cores.reset(cores_token)
        _progress.reset(progress_token)


def report_progress(task: str, done: int, total: int) -> None:
    """Tell whoever is watching how far a task has come."""
    if progress := _progress.get():
        progress(task, done, total)


def thread_map[Item, Result](function: Callable[[Item], Result], items: Sequence[Item], task: str = "") -> list[Result]:
    """`function` of each item, in order. Give each item its own seed, so that the cores change no result."""
    threads = min(_cores.get(), len(items))
    pool = ThreadPoolExecutor(threads) if threads > 1 else None
    results: list[Result] = []
    if task:
        report_progress(task, 0, len(items))
    try:
        for result in pool.map(function, items) if pool else map(function, items):
            results.append(result)
            if task:
                report_progress(task, len(results), len(items))
    finally:
        if pool:
            pool.shutdown(cancel_futures=True)
    return results
