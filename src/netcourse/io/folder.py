"""The folder of results. It changes all at once or not at all, and what others put there stays.

The Snakefile imports the names of the files, so the writers are imported only when they are used.
"""

import os
import shutil
import signal
import tempfile
import threading
from collections.abc import Collection, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from netcourse.core.errors import InputError

if TYPE_CHECKING:
    from netcourse.core.network import Network

RECORD = "fit.npz"
REPORT = "report.html"
MODEL = "model.xml"
PICTURE = "network.png"
ALWAYS_WRITTEN = ("edges.tsv", "nodes.tsv", "network.graphml", "network.sif", REPORT, PICTURE, RECORD)
"""`MODEL` joins these if the method fits dynamics. Only `--no-report` leaves any out."""

_SCRATCH = ".netcourse-"


def check_folder(folder: Path, inputs: Collection[Path]) -> None:
    """Refuse a folder that cannot take the results, before any time is spent on them."""
    existing = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    if not existing.is_dir() or not os.access(existing, os.W_OK):
        raise InputError(f"{existing} is not a folder that can be written to. Give another --out.")
    for path in (folder / name for name in (*ALWAYS_WRITTEN, MODEL) if (folder / name).exists()):
        if not _is_ours(path) or any(source.exists() and path.samefile(source) for source in inputs):
            raise InputError(
                f"The results would replace {path}, which is not a result. Move it, or give another --out."
            )


def _is_ours(path: Path) -> bool:
    """A record vouches for the files that every release writes with it, even one that a crash left blank."""
    signed = path.name in (MODEL, PICTURE)
    witness, mark = (path, b"Created by netcourse") if signed else (path.with_name(RECORD), b"record.json")
    if not (path.is_file() and witness.is_file()):
        return False
    with witness.open("rb") as file:
        start = file.read(200)
    return mark in start or not any(start)


def write_folder(network: Network, views: Mapping[str, bytes], provenance: Mapping[str, Any], folder: Path) -> None:
    """Write every result beside the earlier ones, and only then put them in their place.

    `views` has the contents of `REPORT` and `PICTURE`, if they are wanted.
    """
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=_SCRATCH, dir=folder) as scratch:
        new, old = Path(scratch, "new"), Path(scratch, "old")
        new.mkdir()
        old.mkdir()
        _write_files(network, views, provenance, new)
        # The record leaves last and arrives first. So even after SIGKILL, the files that remain are of one run, and
        # their record vouches for them.
        retired = _record_first([folder / name for name in (*ALWAYS_WRITTEN, MODEL) if (folder / name).exists()])
        moves = [(path, old / path.name) for path in reversed(retired)]
        moves += [(path, folder / path.name) for path in _record_first(list(new.iterdir()))]
        with _signals_deferred():
            _move_all(moves)
            for leftover in folder.glob(f"{_SCRATCH}*"):  # this run's, and those of runs that were killed
                shutil.rmtree(leftover, ignore_errors=True)


def _write_files(network: Network, views: Mapping[str, bytes], provenance: Mapping[str, Any], new: Path) -> None:
    from netcourse.io.graphs import write_graphml, write_sif
    from netcourse.io.record import save
    from netcourse.io.writing import write_table

    write_table(network.edges, new / "edges.tsv")
    write_table(network.nodes, new / "nodes.tsv")
    write_graphml(network, new / "network.graphml")
    write_sif(network, new / "network.sif")
    for name, contents in views.items():
        (new / name).write_bytes(contents)
    save(network, new / RECORD, provenance)
    if network.dynamics is not None:
        from netcourse.io.sbml import write_sbml

        write_sbml(network, network.dynamics, new / MODEL)


def _record_first(paths: list[Path]) -> list[Path]:
    return sorted(paths, key=lambda path: path.name != RECORD)


def _move_all(moves: list[tuple[Path, Path]]) -> None:
    """Make every move or none: a file that is open in a spreadsheet may refuse to move."""
    done = []
    try:
        for source, target in moves:
            done.append((source.replace(target), source))
    except OSError:
        for target, source in reversed(done):
            target.replace(source)
        raise


@contextmanager
def _signals_deferred() -> Iterator[None]:
    """Act on a request to stop only once the enclosed work is done. A mask would not hold back other threads."""
    with ExitStack() as afterwards:
        raising = afterwards.enter_context(ExitStack())
        if threading.current_thread() is threading.main_thread():  # no other may set a handler
            for number in (signal.SIGINT, signal.SIGTERM):
                previous = signal.signal(number, lambda caught, _: raising.callback(signal.raise_signal, caught))
                afterwards.callback(signal.signal, number, previous)
        yield
