"""GraphPad Prism's tables, and merged cells: one heading over the columns of a node's replicates."""

from dataclasses import replace

import numpy as np

from netcourse.io.parsing.table import Table
from netcourse.io.parsing.vocabulary import role_of


def recast(table: Table) -> Table | None:
    """With a heading for each replicate, if every node has as many. A stray cell is no replicate."""
    headings = table.headings
    blank = [column for column, heading in enumerate(headings) if not heading and column > 1]
    if not blank or "time" not in map(role_of, headings[: (first := blank[0] - 1)]):
        return None
    starts = [column for column in range(first, len(headings)) if headings[column]]
    widths = set(np.diff([*starts, len(headings)]).tolist())
    if len(widths) > 1 or not all(role_of(heading) or not heading for heading in headings[:first]):
        return None
    if not all(table.is_numeric(c) and 2 * np.count_nonzero(table.labels(c)) > len(table.rows) for c in blank):
        return None
    width = widths.pop()
    named = [f"{headings[start]} rep{number}" for start in starts for number in range(1, width + 1)]
    table.notes.append(f"Took the {width} columns under each heading for its replicates.")
    return replace(table, headings=[*headings[:first], *named])
