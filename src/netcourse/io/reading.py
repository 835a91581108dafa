"""`netcourse.read`: from a user's tables to time courses."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from netcourse.core.courses import TimeCourses
from netcourse.core.errors import InputError, unknown
from netcourse.core.wording import listed
from netcourse.io.parsing.annotated import from_anndata
from netcourse.io.parsing.grouping import time_courses
from netcourse.io.parsing.samples import Measurements, combine
from netcourse.io.parsing.scales import on_scale
from netcourse.io.parsing.selection import choose
from netcourse.io.parsing.sources import gather, is_path
from netcourse.io.parsing.targets import with_targets

_DECIMAL_MARKS = {"point": ".", "comma": ",", ".": ".", ",": ","}


def read(
    source: Any,
    *,
    samples: Any = None,
    scale: str | None = None,
    decimal: str | None = None,
    nodes: Collection[str] | None = None,
    regulators: Collection[str] | None = None,
    most_variable: int | None = None,
    targets: Mapping[str, str | Collection[str]] | None = None,
) -> TimeCourses:
    """Read time courses in any of the layouts of docs/input.md. Their `notes` say what was assumed or left out.

    Args:
        source: The path of a CSV, TSV or Excel file, a DataFrame, a list of those, or an AnnData.
        samples: A sample sheet, as a path or a DataFrame, if it is not among the sources.
        scale: "linear", "log", "ct", "fold-change" or "counts". By default it is recognised.
        decimal: "point" or "comma", for a file whose numbers do not show which it uses.
        nodes: Keep these nodes.
        regulators: Keep these too. Of a table that is too large to fit, they are kept alone if nothing else is.
        most_variable: Keep this many of the most variable nodes too, and those that are perturbed.
        targets: For each treatment that is a drug, the nodes whose activity it blocks.

    Raises:
        InputError: With the file, the place and the remedy.
    """
    if decimal is not None and decimal not in _DECIMAL_MARKS:
        raise unknown("decimal mark", decimal, ["point", "comma"])
    nodes, regulators = _names(nodes), _names(regulators)
    notes: list[str] = []
    sources = list(source) if isinstance(source, list | tuple) else [source]
    origin = listed(str(item) if is_path(item) else f"the {type(item).__name__}" for item in sources)
    if hasattr(source, "obs"):
        found = combine([from_anndata(source)])
    else:
        found = gather(sources, samples, _DECIMAL_MARKS.get(decimal or ""), nodes or (), notes)
    if not np.isfinite(found.values).any():
        raise InputError(f"{origin} holds no measurements. Fill in the nodes' values.")
    if nodes is None and most_variable is None and regulators is None:
        _refuse_repeats(found, found.nodes)
    data = time_courses(found, notes)
    data = replace(data, notes=(f"Layout: {found.layout}.", *dict.fromkeys(notes)))
    data = choose(on_scale(data, scale, found.quantity, origin), nodes, regulators, most_variable)
    _refuse_repeats(found, data.nodes)
    if not data.nodes:
        raise InputError(f"{origin}: no node that is kept changes over time. Check the values and the list of nodes.")
    return with_targets(data, targets or {})


def _names(names: Collection[str] | None) -> list[str] | None:
    """Any collection, such as a column of a DataFrame, as a list of text."""
    if isinstance(names, str) or not isinstance(names, Iterable | None):
        raise InputError(f"Give nodes and regulators as a list of names, not as {names!r}.")
    return None if names is None else list(map(str, names))


def _refuse_repeats(found: Measurements, kept: Collection[str]) -> None:
    for node in (node for node in kept if node in found.repeated):
        raise InputError(
            f"{found.repeated[node]}: the node name {node!r} is repeated. Give each node its own name, and put "
            "replicates in rows that a column headed 'replicate' numbers."
        )
