"""A plate's layout as grids: a block for each variable, with its name in the corner above the row letters."""

from string import ascii_uppercase

import numpy as np

from netcourse.io.parsing.sheets import Sheet, text_column
from netcourse.io.parsing.table import Table, label

_MOST_ROWS = 400
_MOST_COLUMNS = 49


def tables(sheet: Sheet) -> list[Table]:
    """The layout with a row for each well. A grid without a name names the nodes."""
    if len(sheet.numbers) > _MOST_ROWS or len(sheet.columns) > _MOST_COLUMNS:
        return []
    grids: dict[str, dict[str, str]] = {}
    lines: dict[str, int] = {}
    name, numbers = "", list[str]()
    for line, (first, *cells) in zip(sheet.numbers, (map(label, row) for row in sheet.rows()), strict=True):
        filled = list(filter(None, cells))
        if first in list(ascii_uppercase[:16]) and name:
            row = {f"{first}{n}": cell for n, cell in zip(numbers, cells, strict=False) if n and cell}
            grids[name] |= row
            lines = dict.fromkeys(row, line) | lines
        elif len(filled) > 1 and filled == list(map(str, range(1, len(filled) + 1))):
            name, numbers = first.strip("<>") or "node", cells
            grids.setdefault(name, {})
        elif filled and name:
            return []
    # Nodes A, B and C at the times 1, 2 and 3 look the same, but hold numbers.
    if not any(
        2 * sum(cell[0].isalpha() and cell != "NA" for cell in own.values()) > len(own) for own in grids.values()
    ):
        return []
    wells = dict.fromkeys(well for own in grids.values() for well in own)
    columns = [wells, *([own.get(well, "") for well in wells] for own in grids.values())]
    rows, places = np.array([lines[well] for well in wells]), ["a grid"] * len(columns)
    return [Table(sheet.origin, sheet.name, ["well", *grids], list(map(text_column, columns)), rows, "row", places)]
