"""Times and units that stand elsewhere than expected: in a column of their own, or in the name of a file."""

import re
from collections.abc import Sequence
from dataclasses import replace

from netcourse.io.parsing import names
from netcourse.io.parsing.labels import count_distinct, mapped
from netcourse.io.parsing.layouts import with_said
from netcourse.io.parsing.numbers import is_missing
from netcourse.io.parsing.roles import Request, time_column
from netcourse.io.parsing.sheets import text_column
from netcourse.io.parsing.table import Table
from netcourse.io.parsing.times import IN_NAME, UNITS
from netcourse.io.parsing.vocabulary import AMOUNT, role_of, words

_OF_UNITS = re.compile(r"(?:units? of (.+))|(.*?) ?units?")


def with_units(table: Table, request: Request) -> Table:
    """A table in which each time and dose has the unit that a column beside it gives."""
    for column in (c for c, heading in enumerate(table.headings) if "unit" in heading.casefold()):
        match = _OF_UNITS.fullmatch(words(table.headings[column]))
        if not match or request.role(table.headings[column]):
            continue
        if (owner := _owner(table, column, match[1] or match[2], request)) is not None:
            cells = list(table.cells)
            cells[owner] = text_column(mapped(_with_unit, table.labels(owner), table.labels(column)))
            table = replace(table, cells=cells, known={**table.known, column: "ignore"})
    return table


def _owner(table: Table, column: int, of: str, request: Request) -> int | None:
    """The times or doses that these are the units of. Measured concentrations differ from doses in seldom repeating."""
    if not (units := [unit for unit in set(table.labels(column)) if not is_missing(unit)]):
        return None
    if all(unit.casefold() in UNITS for unit in units):
        time = time_column(table, request)
        is_meant = time is not None and (time == column - 1 or not of or role_of(of) == "time")
        return time if is_meant and time != column else None
    headings = list(map(words, table.headings))
    owner = headings.index(of) if of and of in headings else column - 1
    is_dose = owner >= 0 and (request.role(table.headings[owner]) or role_of(table.headings[owner])) == "dose"
    if is_dose and any(re.fullmatch(AMOUNT, unit) for unit in units):
        return owner if 2 * count_distinct(table.labels(owner)) <= len(table.rows) else None
    return None


def _with_unit(amount: str, unit: str) -> str:
    is_bare = re.fullmatch(r"[-+−\d.,eE]*\d", amount) and not is_missing(unit)
    return f"{amount} {unit}" if is_bare else amount


def with_times_of_names(books: list[list[Table]], request: Request, notes: list[str]) -> list[list[Table]]:
    """If every file or sheet is named for a time and has none within, the tables with those times."""
    tables = [table for book in books for table in book]
    if len(tables) < 2 or not all(IN_NAME.search(table.name) for table in tables):
        return books
    named = names.designs([table.name for table in tables])
    if len(named) < len(tables) or _have_times(tables, request) or len({own.time for own in named.values()}) < 2:
        return books
    notes.append(f"Took each table's time from its name, as {names.time_text(named[0].time)} for {tables[0].origin}.")
    said = dict(zip(tables, named.values(), strict=True))
    return [[with_said(table, [said[table]], [0] * len(table.rows)) for table in book] for book in books]


def _have_times(tables: Sequence[Table], request: Request) -> bool:
    return any(
        time_column(table, request) is not None
        or names.designs(table.headings)
        or any(IN_NAME.search(table.labels(column)[0]) for column in range(min(len(table.headings), 3)))
        for table in tables
    )
