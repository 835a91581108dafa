"""DL-MRA's layout: Y<i> is node i under vehicle, and YP<j>_<i> is node i while node j is perturbed."""

import re
from dataclasses import replace

import numpy as np

from netcourse.io.parsing.table import Table
from netcourse.io.parsing.vocabulary import role_of

_HEADING = re.compile(r"Y(?:P(?P<perturbed>\d+)[_ .])?(?P<node>\d+)", re.IGNORECASE)
_OFF_TOTAL = 0.02


def recast(table: Table) -> Table | None:
    """In long form. If the nodes of every course sum to 1 they are cell states, and YP<j> only starts from state j."""
    found = {column: match for column, match in enumerate(map(_HEADING.fullmatch, table.headings)) if match}
    if not any(match["perturbed"] for match in found.values()):
        return None
    times = [column for column, heading in enumerate(table.headings) if role_of(heading) == "time"]
    if not times:
        return None
    perturbed = {column: f"Y{match['perturbed']}" if match["perturbed"] else "" for column, match in found.items()}
    totals = (sum(table.numbers(c) for c in found if perturbed[c] == node) for node in set(perturbed.values()))
    states = all(np.nanmax(np.abs(total - 1), initial=0) < _OFF_TOTAL for total in totals)
    names = [(f"from {node}" if states else f"{node} perturbed") if node else "vehicle" for node in perturbed.values()]
    long = replace(table.only([times[0], *found]), known={0: "time"}).melted(range(1, len(found) + 1))
    columns = {"node": [f"Y{match['node']}" for match in found.values()], "experiment": names}
    for role, labels in (columns | {"perturbed": ["" if states else node for node in perturbed.values()]}).items():
        long = long.adding(role, np.repeat(labels, len(table.rows)).tolist(), role)
    return replace(long, format="DL-MRA's columns")
