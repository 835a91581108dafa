"""The folder of results. It changes all at once or not at all, and what others put there stays."""

import os
import tempfile
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

from netcourse.core.errors import InputError
from netcourse.core.network import Network
from netcourse.io.graphs import write_graphml, write_sif
from netcourse.io.record import RECORD, save
from netcourse.io.writing import write_table

REPORT = "report.html"
MODEL = "model.xml"
ALWAYS_WRITTEN = ("edges.tsv", "nodes.tsv", "network.graphml", "network.sif", REPORT, RECORD)
"""`MODEL` joins these if the method fits dynamics."""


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
    """A record vouches for the files that are always written with it."""
    if not path.is_file():
        return False
    witness, mark = (path, b"Created by netcourse") if path.name == MODEL else (path.with_name(RECORD), b"record.json")
    if not witness.is_file():
        return False
    with witness.open("rb") as file:
        return mark in file.read(200)


def write_folder(network: Network, report: str, provenance: Mapping[str, Any], folder: Path) -> None:
    """Write every result beside the earlier ones, and only then put them in their place."""
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".netcourse-", dir=folder) as scratch:
        new, old = Path(scratch, "new"), Path(scratch, "old")
        new.mkdir()
        old.mkdir()
        write_table(network.edges, new / "edges.tsv")
        write_table(network.nodes, new / "nodes.tsv")
        write_graphml(network, new / "network.graphml")
        write_sif(network, new / "network.sif")
        (new / REPORT).write_text(report, encoding="utf-8")
        save(network, new / RECORD, provenance)
        if network.dynamics is not None:
            from netcourse.io.sbml import write_sbml

            write_sbml(network.dynamics, network.names, network.data.treatments if network.data else (), new / MODEL)
        retired = [(folder / name, old / name) for name in (*ALWAYS_WRITTEN, MODEL) if (folder / name).exists()]
        _move_all(retired + [(path, folder / path.name) for path in new.iterdir()])


def _move_all(moves: list[tuple[Path, Path]]) -> None:
    """Make every move or none: a file that is open in a spreadsheet may refuse to move."""
    done = []
    try:
        for source, target in moves:
            done.append((source.replace(target), source))
    except BaseException:
        for target, source in reversed(done):
            target.replace(source)
        raise
