"""What the commands print. Users' text is never read as markup."""

import shutil
import sys
import textwrap
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from netcourse.core.parallel import Progress, available_cores, working

_SECONDS_TO_FIRST_LINE, _SECONDS_BETWEEN_LINES = 2, 10
_WIDEST_PROSE = 120


def say(text: str = "") -> None:
    """Print a line at once."""
    print(text, flush=True)


def say_prose(text: str, indent: str = "") -> None:
    """Print sentences. A terminal gets them broken between words, and a log gets one line that can be searched."""
    if not sys.stdout.isatty():
        return say(indent + text)
    width = min(shutil.get_terminal_size().columns, _WIDEST_PROSE)
    wrapper = textwrap.TextWrapper(width, indent, 2 * indent, break_long_words=False, break_on_hyphens=False)
    return say(wrapper.fill(text))


def complain(message: str) -> int:
    """Print an error, and give the exit status."""
    print(f"Error: {message}", file=sys.stderr)
    return 1


def say_table(rows: Sequence[Sequence[str]]) -> None:
    """Print indented columns. No cell is ever cut short."""
    from rich.cells import cell_len, set_cell_size  # a Chinese character takes two places

    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        say(("  " + "  ".join(map(set_cell_size, row, widths, strict=True))).rstrip())


@contextmanager
def showing_progress(cores: int | None = None) -> Iterator[None]:
    """Let the enclosed work use `cores`, or all there are, and show how far it has come on standard error."""
    display = _bars if sys.stderr.isatty() else _lines
    with display() as show, _announcing_compilation(), working(available_cores() if cores is None else cores, show):
        yield


@contextmanager
def _bars() -> Iterator[Progress]:
    """A terminal gets a bar for each task. They are cleared between steps, when the command may print."""
    from rich import progress
    from rich.console import Console

    columns = progress.TextColumn("{task.description}"), progress.BarColumn(), progress.TimeElapsedColumn()
    bars = progress.Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)
    tasks: dict[str, progress.TaskID] = {}

    def show(running: Mapping[str, tuple[int, int]]) -> None:
        for task in tasks.keys() - running:
            bars.remove_task(tasks.pop(task))
        for task, (done, total) in running.items():
            if task not in tasks:
                tasks[task] = bars.add_task(task, total=None)
            bars.update(tasks[task], completed=done, total=total if total > 1 else None)
        if running:
            bars.start()
        else:
            bars.stop()

    try:
        yield _tracking(show)
    finally:
        bars.stop()


@contextmanager
def _lines() -> Iterator[Progress]:
    """A log gets a line once a step has taken two seconds, and then now and again."""
    line, due, finished = "", 0.0, threading.Event()

    def show(running: Mapping[str, tuple[int, int]]) -> None:
        nonlocal line, due
        due = due if line else time.monotonic() + _SECONDS_TO_FIRST_LINE
        task, (done, total) = [("", (0, 0)), *running.items()][-1]
        line = f"{task}: {done:,} of {total:,}" if total > 1 else task and f"{task}..."

    def watch() -> None:
        nonlocal due
        while not finished.wait(_SECONDS_TO_FIRST_LINE / 10):
            if (text := line) and time.monotonic() >= due:
                due = time.monotonic() + _SECONDS_BETWEEN_LINES
                print(text, file=sys.stderr, flush=True)

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    try:
        yield _tracking(show)
    finally:
        finished.set()
        watcher.join()


def _tracking(show: Callable[[Mapping[str, tuple[int, int]]], None]) -> Progress:
    """Show the tasks that are under way, the outermost first. All end when the outermost does."""
    running: dict[str, tuple[int, int]] = {}
    lock = threading.Lock()

    def track(task: str, done: int, total: int) -> None:
        with lock:
            running[task] = done, total
            if done >= total and task == next(iter(running)):
                running.clear()
            elif done >= total:
                del running[task]
            show(running)

    return track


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
