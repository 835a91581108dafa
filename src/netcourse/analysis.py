"""The whole path from a user's files to a folder of results, for the command and the workflow alike."""

import hashlib
import platform
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path
from typing import Any

from netcourse import __version__
from netcourse.core.courses import TimeCourses
from netcourse.core.errors import InputError, TooManyNodes
from netcourse.core.network import Network
from netcourse.core.plugins import METHODS
from netcourse.core.progress import step
from netcourse.inference import infer
from netcourse.io import reading
from netcourse.io.folder import PICTURE, REPORT, check_folder, write_folder
from netcourse.io.parsing.selection import CUT_DOWN, check_size, kept_regulators, known_pairs
from netcourse.io.priors import read_prior

_KNOWN_EDGES = ("required", "forbidden", "likely")


def analyse(
    files: Sequence[str | Path],
    out: str | Path,
    *,
    read: Mapping[str, Any] | None = None,
    method: str = "auto",
    options: Mapping[str, Any] | None = None,
    seed: int = 0,
    left_out: int | None = None,
    report: bool = True,
    on_read: Callable[[TimeCourses], None] = lambda data: None,
) -> Network:
    """Read, infer, and write the files of docs/output.md. If anything fails, `out` stays as it was.

    Args:
        read: Keywords of `netcourse.read`.
        options: Keywords of the method. Its `regulators` also tell the reader which nodes to keep.
        left_out: How many experiments the report leaves out and predicts, each at the cost of a fit.
        report: Whether to write the report and the picture of the network.
        on_read: Sees the data before it is fitted.
    """
    if left_out and not report:
        raise InputError("The left-out experiments go into the report. Drop either --leave-out or --no-report.")
    read, options = dict(read or {}), dict(options or {})
    named = [*files, read.get("samples"), read.get("targets"), options.get("prior")]
    inputs = [Path(file) for file in named if isinstance(file, str | Path)]
    check_folder(Path(out), inputs)
    with step("Reading"):
        data = reading.read(list(files), **{"regulators": options.get("regulators")} | read)
    checksums = [{"path": str(path), "sha256": _checksum(path)} for path in inputs]
    provenance: dict[str, Any] = {"inputs": checksums, "read": read, "versions": _versions()}
    on_read(replace(data, notes=(*data.notes, *_unused_edges(data, options))))
    check_size(data)
    METHODS.check_options(method, options)
    options = _about(data, options)
    provenance |= {"method": method, "options": METHODS.options(method) | options, "seed": seed}
    if options.get("prior") is not None:
        options["prior"] = read_prior(options["prior"], data.nodes)
    with step("Fitting"):
        network = _infer(data, method, seed, options)
    made = views(network, seed, options, left_out) if report else {}
    with step("Writing the results"):
        write_folder(network, made, provenance, Path(out))
    return network


@step("Making the report")
def views(
    network: Network, seed: int = 0, options: Mapping[str, Any] | None = None, left_out: int | None = None
) -> dict[str, bytes]:
    """The report and the picture, which share one layout. Only they need Matplotlib, which is slow to import."""
    from netcourse.plots.diagram import diagram_figure
    from netcourse.plots.files import figure_bytes
    from netcourse.plots.scene import scene_of
    from netcourse.report.page import render

    scene = scene_of(network, spare=True)
    page = render(network, seed=seed, options=options, left_out=left_out, scene=scene)
    return {REPORT: page.encode(), PICTURE: figure_bytes(diagram_figure(scene.for_print()), "png")}


def _infer(data: TimeCourses, method: str, seed: int, options: dict[str, Any]) -> Network:
    try:
        return infer(data, method, seed, **options)
    except TooManyNodes as error:  # a method knows nothing of the command's options
        raise InputError(f"{error} {CUT_DOWN}") from error


def _about(data: TimeCourses, options: dict[str, Any]) -> dict[str, Any]:
    """The options with prior knowledge narrowed to the data's nodes, and spelt as the data spells them."""
    known: dict[str, Any] = {name: known_pairs(data, options[name]) for name in _KNOWN_EDGES if options.get(name)}
    if options.get("regulators") is not None:
        known["regulators"] = kept_regulators(data, options["regulators"])
    return options | known


def _unused_edges(data: TimeCourses, options: Mapping[str, Any]) -> Iterator[str]:
    for name in (name for name in _KNOWN_EDGES if options.get(name)):
        if (used := len(known_pairs(data, options[name]))) < (given := len(options[name])):
            yield (
                f"--{name} uses {used:,} of its {given:,} edges, since the others name nodes that are not in the data."
                + " --prior also follows paths through those." * (name != "forbidden")
            )


def _checksum(path: Path) -> str | None:
    """None for a pipe, which can be read only once."""
    if not path.is_file():
        return None
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _versions() -> dict[str, str]:
    libraries = {name: version(name) for name in ("numpy", "scipy", "numba")}
    return {"netcourse": __version__, "python": platform.python_version()} | libraries
