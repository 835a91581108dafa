"""A CPU clock that stands still while code is compiled or loaded, so that fits can be timed fairly."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

_excluded = 0.0


def cpu_seconds() -> float:
    """The CPU time of this process, less all that was spent inside `paused`."""
    return time.process_time() - _excluded


@contextmanager
def paused() -> Iterator[None]:
    """Leave the enclosed work out of `cpu_seconds`. Pauses may nest."""
    global _excluded
    began = cpu_seconds()
    try:
        yield
    finally:
        _excluded = time.process_time() - began
