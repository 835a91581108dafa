"""Progress of work that cannot count its parts."""

from collections.abc import Iterator
from contextlib import contextmanager

from netcourse.core.parallel import report_progress


@contextmanager
def step(task: str) -> Iterator[None]:
    """Tell whoever is watching that the enclosed work has begun, and that it has ended."""
    report_progress(task, 0, 1)
    try:
        yield
    finally:
        report_progress(task, 1, 1)
