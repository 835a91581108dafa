"""MIDAS, as CellNOptR reads it: TR: columns of treatments, DV: of values, and DA: of times for ALL nodes or each."""

import re
from dataclasses import replace

import numpy as np

from netcourse.core.errors import InputError
from netcourse.io.parsing.labels import repeated
from netcourse.io.parsing.numbers import is_missing
from netcourse.io.parsing.samples import joined
from netcourse.io.parsing.table import Table

NAME = "MIDAS"
_CONTEXT = re.compile(r"cell.?(line|type)", re.IGNORECASE)


def recast(table: Table) -> Table | None:
    """In long form, since each node may have its own times."""
    nodes = _prefixed(table, "DV")
    if not nodes:
        return None
    clocks = {name.casefold(): column for column, name in _prefixed(table, "DA").items()}
    times = []
    for node in nodes.values():
        if (clock := clocks.get(node.casefold(), clocks.get("all"))) is None:
            raise InputError(f"{table.origin}: DV:{node} has no times. Add a column DA:{node} or DA:ALL.")
        times.append(table.labels(clock))
    design, lines = table.only(list(nodes)), []
    for column, heading in _prefixed(table, "TR").items():
        name, _, kind = heading.partition(":")
        doses = np.nan_to_num(table.numbers(column))
        if _CONTEXT.search(heading):
            lines.append(np.where(doses != 0, name, "").astype(object))
        else:
            name += "i" * (kind.casefold().startswith("inhibitor") and not name.endswith("i"))
            design = design.adding(name, list(map(repr, doses.tolist())), "dose")
    if lines:
        design = design.adding("context", joined(lines), "context")
    long = design.adding("line", list(map(str, table.rows)), "sample").melted(range(len(nodes)))
    measured = np.flatnonzero([not is_missing(cell) for cell in long.labels(len(long.headings) - 1)])
    names = np.concatenate([repeated(node, len(table.rows)) for node in nodes.values()])
    long = long.adding("node", names, "node").adding("time", np.concatenate(times), "time")
    return replace(long.part(measured), format=NAME)


def _prefixed(table: Table, prefix: str) -> dict[int, str]:
    parts = (heading.partition(":") for heading in table.headings)
    return {column: name.strip() for column, (kind, _, name) in enumerate(parts) if kind.upper() == prefix and name}
