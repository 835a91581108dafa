"""What the commands print. Users' text is never read as markup."""

import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from netcourse.core.parallel import available_cores, working

_SECONDS_BETWEEN_LINES = 10


def say(text: str = "") -> None:
    """Print a line at once."""
    print(text, flush=True)


def complain(message: str) -> int:
    """Print an error, and give the exit status."""
    print(f"Error: {message}", file=sys.stderr)
    return 1


def say_table(rows: Sequence[Sequence[str]]) -> None:
    """Print indented columns. No cell is ever cut short."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        say(("  " + "  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True))).rstrip())


@contextmanager
def showing_progress(cores: int | None = None) -> Iterator[None]:
    """Let the enclosed work use `cores`, or all there are, and show how far it has come on standard error."""
    display = _bars if sys.stderr.isatty() else _lines
    with display() as show, _announcing_compilation(), working(available_cores() if cores is None else cores, show):
        yield


@contextmanager
def _bars() -> Iterator[Any]:
    from rich.console import Console
    from rich.progress import Progress

    bars, tasks = Progress(console=Console(stderr=True), transient=True, redirect_stdout=False), {}

    def show(task: str, done: int, total: int) -> None:
        if task not in tasks:
            bars.start()
            tasks[task] = bars.add_task(task)
        bars.update(tasks[task], completed=done, total=total, visible=done < total)

    try:
        yield show
    finally:
        bars.stop()


@contextmanager
def _lines() -> Iterator[Any]:
    """A log gets a line now and then."""
    last = time.monotonic()

    def show(task: str, done: int, total: int) -> None:
        nonlocal last
        if time.monotonic() - last > _SECONDS_BETWEEN_LINES:
            last = time.monotonic()
            print(f"{task}: {done:,} of {total:,}", file=sys.stderr, flush=True)

    yield show


@contextmanager
def _announcing_compilation() -> Iterator[None]:
    from numba.core import event

    class Announcer(event.Listener):  # type: ignore[misc]
        announced = False

        def on_start(self, _: Any) -> None:
            if not self.announced:
                self.announced = True
                print("Compiling for this computer. Only a method's first run waits for this.", file=sys.stderr)

        def on_end(self, _: Any) -> None:
            pass

    with event.install_listener("numba:compile", Announcer()):
        yield
