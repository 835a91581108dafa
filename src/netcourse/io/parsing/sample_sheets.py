"""Ties a table of values to the sheet that describes its samples, or to the layout of a plate."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from netcourse.core.arrays import Ints
from netcourse.core.errors import InputError
from netcourse.core.wording import listed
from netcourse.io.parsing import layouts, names, vocabulary
from netcourse.io.parsing.labels import codes, count_distinct, first_rows, repeated
from netcourse.io.parsing.roles import Request, Roles, describing_roles, time_column
from netcourse.io.parsing.samples import Measurements, described
from netcourse.io.parsing.table import Table

_COLUMNS_SEARCHED = 12
_NAMES_TRIED = 2000


class _Link(NamedTuple):
    """The sheet's column of names, and the table's column that has them too, or None if its headings do."""

    key: int
    column: int | None


def describes(sheet: Table, table: Table, request: Request) -> bool:
    """Whether one table is the sample sheet or the layout of another."""
    if time_column(table, request) is None:
        return len(sheet.headings) <= 200 and _link(sheet, table, request) is not None and _has_design(sheet, request)
    if time_column(sheet, request) is not None:
        return False
    link = _link(sheet, table, request)
    return link is not None and describing_roles(sheet, request).roles[link.key] in ("vessel", "sample", "subject")


def _has_design(sheet: Table, request: Request) -> bool:
    roles = describing_roles(sheet, request)
    return bool(roles.of("time", "sample", "experiment", "replicate", "treatment", "context"))


def with_sample_sheet(table: Table, sheet: Table, request: Request) -> Measurements:
    """The values of `table`, with what `sheet` says of each sample or well."""
    link = _link(sheet, table, request)
    if link is None:
        raise InputError(
            f"{sheet.origin} names no sample of {table.origin}, whose headings are {listed(table.headings)}. Give the "
            "sample sheet a column of these names, and name it with --column sample=HEADING."
        )
    timed = time_column(table, request) is not None
    if link.column is None:
        rows, columns = _paired(sheet, link.key, table, table.headings)
        if timed:
            return layouts.measurements(_plate(table, columns, sheet.part(rows), link.key, request), request)
        return _matrix(table, columns.tolist(), _roles(sheet.part(rows), link.key, request, timed), request)
    labels = table.labels(link.column)
    rows, found = _paired(sheet, link.key, table, labels[first_rows(sample_of := codes(labels))].tolist())
    row_of = np.full(sample_of.max() + 1, -1)
    row_of[found] = rows
    kept = np.flatnonzero(row_of[sample_of] >= 0)
    roles = _roles(sheet.part(row_of[sample_of[kept]]), link.key, request, timed)
    described(roles)  # So that a faulty time or dose is reported with its line in the sheet.
    values = table.part(kept).only([column for column in range(len(table.headings)) if column != link.column])
    return layouts.measurements(_beside(values, roles), request)


def _link(sheet: Table, table: Table, request: Request) -> _Link | None:
    """The pair of places that share the most names, if that is most of the samples on either side."""
    keys = [column for column, heading in enumerate(sheet.headings) if request.role(heading) == "sample"]
    time = time_column(sheet, request)
    keys = keys or [c for c in range(min(len(sheet.headings), 200)) if c != time and _mostly_distinct(sheet, c)]
    places: dict[int | None, list[str]] = {None: table.headings}
    for column in range(min(len(table.headings), _COLUMNS_SEARCHED)):
        role = request.role(table.headings[column]) or vocabulary.role_of(table.headings[column])
        if role in ("sample", "vessel", "subject", "cell") or (column == 0 and role in ("", "experiment")):
            places[column] = list(dict.fromkeys(table.labels(column)))
    best, most = None, 1
    for place, own in places.items():
        for key in keys:
            listed_names = sheet.labels(key).tolist()
            count = len(set(listed_names).intersection(own) - {""})
            if len(own) <= _NAMES_TRIED and count < min(len(own), len(listed_names)):
                count = len({hit[0] for hit in names.matches(listed_names, own) if hit})
            if count > most and 2 * count > min(len(listed_names), len(own) - (place is None)):
                best, most = _Link(key, place), count
    return best


def _mostly_distinct(sheet: Table, column: int) -> bool:
    return 2 * count_distinct(sheet.labels(column)) > len(sheet.rows)


def _paired(sheet: Table, key: int, table: Table, own: list[str]) -> tuple[Ints, Ints]:
    """The sheet's rows that the table has, and where in `own` each is."""
    listed_names = sheet.labels(key).tolist()
    hits, rows = names.matches(listed_names, own), dict[int, int]()
    for row, found in enumerate(hits):
        if len(found) > 1:
            twins = " and ".join(repr(own[position]) for position in found[:2])
            raise InputError(f"{table.origin}: {twins} both stand for {listed_names[row]!r}. Give each its own name.")
        if found and rows.setdefault(found[0], row) != row:
            raise sheet.error(row, key, f"the sample {listed_names[row]!r} is listed twice. Correct or delete the row")
    spare = [name for position, name in enumerate(own) if position not in rows]
    if own is table.headings:
        numeric = (name for c, name in enumerate(own) if c not in rows and c and table.is_numeric(c))
        spare = [n for n in numeric if not vocabulary.is_annotation(n) and not vocabulary.THERMOMETER.fullmatch(n)]
    absent = [row for row, found in enumerate(hits) if not found]
    if absent and spare:
        problem = (
            f"the sample {listed_names[absent[0]]!r} is not in {table.origin}, which has {listed(map(repr, spare))}"
        )
        raise sheet.error(absent[0], key, f"{problem} instead. Correct or delete the row")
    if absent:
        table.notes.append(f"{table.origin} lacks these listed samples: {listed(listed_names[row] for row in absent)}.")
    if spare:
        table.notes.append(f"Left out the samples that {sheet.origin} does not list: {listed(spare)}.")
    return np.fromiter(rows.values(), int), np.fromiter(rows, int)


def _roles(sheet: Table, key: int, request: Request, timed: bool) -> Roles:
    """The roles of a sheet's columns. Without times of their own, the names of samples or groups may hold them."""
    if describing_roles(sheet, request).roles[key] in ("other", "ignore", "node"):
        sheet = replace(sheet, known={**sheet.known, key: "sample"})
    if not timed and time_column(sheet, request) is None:
        columns = (
            c for c in (key, *describing_roles(sheet, request).of("experiment", "other")) if not sheet.is_numeric(c)
        )
        said = (names.designs(sheet.labels(column).tolist()) for column in columns)
        if (named := next((own for own in said if len(own) == len(sheet.rows)), None)) is None:
            raise InputError(
                f"{sheet.origin} describes the samples, but has no column headed 'time'. Its headings are "
                f"{listed(map(repr, sheet.headings))}. Add each sample's time, or give --column time=HEADING."
            )
        sheet = sheet.adding("time", [names.time_text(own.time) for own in named.values()], "time")
    return describing_roles(sheet, request)


def _matrix(table: Table, columns: list[int], roles: Roles, request: Request) -> Measurements:
    column = layouts.name_column(table, request, columns)
    for other in roles.of("node"):
        names_nodes = not set(roles.table.labels(other)).isdisjoint(table.labels(column))
        roles.roles[other] = "perturbed" if names_nodes and not roles.of("perturbed") else "other"
    roles.note()
    found = layouts.matrix(table, column, columns, described(roles), "a matrix with a sample sheet")
    return replace(found, cells=bool(roles.of("cell")))


def _beside(table: Table, roles: Roles) -> Table:
    """A table with the columns of a sheet of as many rows. They are never taken for measurements."""
    own = {heading.casefold() for heading in table.headings}
    for column, heading in enumerate(roles.table.headings):
        if heading.casefold() not in own:
            table = table.adding(heading, roles.table.labels(column), roles.roles[column])
    roles.note()
    return table


def _plate(table: Table, wells: Ints, layout: Table, key: int, request: Request) -> Table:
    """A column for each well, in long form with what the layout says of it."""
    roles = describing_roles(layout, request)
    blank = np.zeros(len(wells), bool)
    for column in roles.of("node", "experiment", "treatment", "context"):
        empty = ("blank", "empty", "") if roles.roles[column] == "node" else ("blank", "empty")
        blank |= [label.casefold() in empty for label in layout.labels(column)]
    if blank.all():
        raise InputError(f"{layout.origin} leaves every well of {table.origin} blank. Name what each well measures.")
    if blank.any():
        table.notes.append(f"Left out the blank wells, without subtracting them: {listed(layout.labels(key)[blank])}.")
    used = np.flatnonzero(~blank)
    long = table.only([time_column(table, request) or 0, *wells[used]]).melted(range(1, len(used) + 1))
    layout = layout.part(np.repeat(used, len(table.rows)))
    if not roles.of("node"):
        long = long.adding("node", repeated(table.name or "value", len(long.rows)), "node")
    roles.roles[key] = "ignore" if roles.of("node") and roles.roles[key] != "node" else roles.roles[key]
    guessed = roles.guessed - {key}
    return replace(_beside(long, Roles(layout, roles.roles, guessed)), format="a plate with its layout")
