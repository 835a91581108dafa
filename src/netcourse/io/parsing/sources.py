"""Gathers the measurements of several files and sheets, one of which may be a sample sheet."""

import os
from collections import Counter
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path
from typing import Any

from netcourse.core.errors import InputError
from netcourse.core.wording import listed
from netcourse.io.parsing.annotated import describes, with_sample_sheet
from netcourse.io.parsing.layouts import NoTimesError, measurements
from netcourse.io.parsing.samples import Measurements, combine
from netcourse.io.parsing.sheets import frame_sheet, open_sheets
from netcourse.io.parsing.tables import Table, find_table


def is_path(source: Any) -> bool:
    """Whether a source is a file, rather than an object in memory."""
    return isinstance(source, str | os.PathLike)


def gather(
    sources: list[Any], samples: Any, decimal: str | None, wanted: Collection[str], notes: list[str]
) -> Measurements:
    """All that these paths and data frames hold. The arguments are those of `netcourse.read`."""
    if not sources:
        raise InputError("There is nothing to read. Give at least one file.")
    for path, uses in Counter(Path(source).resolve() for source in sources if is_path(source)).items():
        if uses > 1:
            raise InputError(f"{path} is given twice. Give each file once.")
    books = [_tables(source, decimal) for source in sources]
    tables = [table for book in books for table in book]
    if samples is None:
        sheet = next((table for table in tables if any(describes(table, other) for other in tables)), None)
    else:
        sheet = _tables(samples, decimal)[0]
    parts: dict[Table, Measurements] = {}
    for book in books:
        parts |= _read_book([table for table in book if table is not sheet], sheet, wanted, notes)
    notes += [note for table in tables for note in table.notes]
    return combine(_kept_apart(parts, notes) if len(parts) > 1 else list(parts.values()))


def _tables(source: Any, decimal: str | None) -> list[Table]:
    """The tables of one source. A workbook may also have sheets with a line or two of remarks."""
    if not is_path(source) and not hasattr(source, "columns"):
        raise TypeError(f"read takes paths, DataFrames or an AnnData, not a {type(source).__name__}.")
    sheets = open_sheets(source) if is_path(source) else [frame_sheet(source)]
    filled = [sheet for sheet in sheets if sum(len(row) - row.count("") > 1 for row in sheet.rows.values()) > 1]
    return [find_table(sheet, decimal) for sheet in filled or sheets]


def _read_book(
    tables: list[Table], sheet: Table | None, wanted: Collection[str], notes: list[str]
) -> dict[Table, Measurements]:
    """What each table of one source holds. One without times is passed over, unless it looks like the data."""
    parts, failures = {}, {}
    for table in tables:
        try:
            linked = sheet is not None and (len(tables) == 1 or describes(sheet, table))
            parts[table] = with_sample_sheet(table, sheet) if sheet and linked else measurements(table, wanted)
        except NoTimesError as error:
            failures[table] = error
    for table, failure in failures.items():
        if not parts or any(set(part.nodes) <= set(table.headings) for part in parts.values()):
            raise failure
        notes.append(f"Left out {table.origin}, which has no times.")
    return parts


def _kept_apart(parts: dict[Table, Measurements], notes: list[str]) -> list[Measurements]:
    """The parts with each sample marked by its table, so that no experiment spans two."""
    nodes = [{node.casefold(): node for node in part.nodes} for part in parts.values()]
    if partial := {key: node for own in nodes for key, node in own.items() if not all(key in other for other in nodes)}:
        notes.append(f"Missing from some of the tables: {listed(partial.values())}.")
    names = [table.name or f"table {number}" for number, table in enumerate(parts, 1)]
    return [
        replace(part, samples=[replace(s, sheet=table.origin if names.count(name) > 1 else name) for s in part.samples])
        for name, (table, part) in zip(names, parts.items(), strict=True)
    ]
