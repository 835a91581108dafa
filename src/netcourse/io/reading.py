"""`netcourse.read`: from a user's tables to time courses."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from netcourse.core.courses import TimeCourses
from netcourse.core.errors import InputError, unknown
from netcourse.core.wording import listed
from netcourse.io.parsing.assembly import time_courses
from netcourse.io.parsing.design import without_steady_states
from netcourse.io.parsing.recognition import recognise
from netcourse.io.parsing.roles import Request, stated_roles
from netcourse.io.parsing.samples import with_limits
from netcourse.io.parsing.scales import at_equal_totals, on_scale, stated_scale
from netcourse.io.parsing.selection import Choice, choose
from netcourse.io.parsing.sources import gather, is_path
from netcourse.io.parsing.targets import Targets, stated_targets, with_targets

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
    columns: Mapping[str, str | Collection[str]] | None = None,
    targets: Targets | str | Path | None = None,
) -> TimeCourses:
    """Read time courses, in whichever layout they are. Their `notes` say what was assumed or left out.

    Args:
        source: The path of a CSV, TSV, Excel or .h5ad file, a DataFrame, a list of those, or an AnnData.
        samples: A sample sheet or a plate's layout, as a path or a DataFrame, if it is not among the sources.
        scale: "linear", "log", "ct", "fold-change" or "counts". By default it is recognised.
        decimal: "point" or "comma", for a file whose numbers do not show which it uses.
        nodes: Keep these nodes.
        regulators: Keep these too. Of a table that is too large to fit, they are kept alone if nothing else is.
        most_variable: Keep this many of the most variable nodes too, and those that are perturbed.
        columns: For any role, the heading or headings that play it, as in {"context": "Patient"}.
        targets: For each treatment that is a drug, the nodes whose activity it blocks; or a file that lists them.

    Raises:
        InputError: With the file, the place and the remedy.
    """
    if decimal is not None and decimal not in _DECIMAL_MARKS:
        raise unknown("decimal mark", decimal, ["point", "comma"])
    choice, blocks = Choice(_names(nodes), _names(regulators), most_variable), stated_targets(targets or {})
    wanted = {*(choice.nodes or ()), *(node for own in blocks.values() for node in own)}
    request = Request(stated_roles(columns or {}), wanted, _DECIMAL_MARKS.get(decimal or ""))
    verdict = None if scale is None else (stated_scale(scale), "as given")
    sources, notes = list(source) if isinstance(source, list | tuple) else [source], list[str]()
    origin = listed(str(item) if is_path(item) else f"the {type(item).__name__}" for item in sources)

    found = with_limits(without_steady_states(gather(sources, samples, request, choice, notes), notes), notes)
    named = choice.named(found.nodes) if choice.narrows(len(found.nodes)) else found.faults
    for node in (node for node in named if node in found.faults):
        raise InputError(found.faults[node])
    if np.isnan(np.fmax.reduce(found.values, axis=None, initial=np.nan)):
        raise InputError(f"{origin} holds no measurements. Fill in the nodes' values.")
    if found.depths is not None and (verdict is None or verdict[0] == "counts"):
        found, verdict = at_equal_totals(found, notes), ("linear", "counts at equal depth")
    data = time_courses(found, blocks, notes)
    data = replace(data, notes=(f"Layout: {found.layout}.", *dict.fromkeys(notes)))
    verdict = verdict or recognise(data, found.quantity, found.captions, origin)
    data = with_targets(on_scale(data, *verdict, origin), blocks, found.by_condition)
    data = choose(data, choice, found.faults)
    if not data.nodes:
        raise InputError(f"{origin}: no node that is kept changes over time. Check the values and the list of nodes.")
    return data


def _names(names: Collection[str] | None) -> list[str] | None:
    """Any collection, such as a column of a DataFrame, as a list of text."""
    if isinstance(names, str) or not isinstance(names, Iterable | None):
        raise InputError(f"Give nodes and regulators as a list of names, not as {names!r}.")
    return None if names is None else list(map(str, names))
