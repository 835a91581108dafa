"""HPN-DREAM's layout: the nodes are named in a row above the headings of the design."""

from dataclasses import replace

from netcourse.io.parsing.labels import mapped
from netcourse.io.parsing.sheets import text_column
from netcourse.io.parsing.table import Table
from netcourse.io.parsing.vocabulary import role_of, words

NAME = "HPN-DREAM's"


def recast(table: Table) -> Table | None:
    """With the antibodies as headings, and the inhibitors of a pair such as A_B apart."""
    blank = [c for c, heading in enumerate(table.headings) if not heading and any(row[c] for row in table.above)]
    blank = [column for column in blank if table.is_numeric(column)]
    rows = [row for row in table.above if all(row[column] for column in blank)]
    if len(blank) < 2 or not rows or "time" not in map(role_of, table.headings):
        return None
    titles = [" ".join(cell for cell, heading in zip(row, table.headings, strict=True) if heading) for row in rows]
    naming = (
        row for row, title in zip(rows, titles, strict=True) if "name" in words(title) or role_of(title) == "node"
    )
    names = next(naming, rows[-1])
    cells = list(table.cells)
    if (inhibitor := table.find("inhibitor")) is not None:
        cells[inhibitor] = text_column(mapped(lambda label: label.replace("_", ";"), table.labels(inhibitor)))
    return replace(
        table,
        headings=[names[column] if column in blank else heading for column, heading in enumerate(table.headings)],
        cells=cells,
        known=dict.fromkeys(blank, "measured"),
        format=NAME if inhibitor is not None or table.find("stimulus") is not None else "",
    )
