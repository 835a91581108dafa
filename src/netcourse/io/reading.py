"""`netcourse.read`: from a user's tables to time courses."""

import os
from collections import Counter
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from netcourse.core.courses import TimeCourses
from netcourse.core.errors import InputError, unknown
from netcourse.io.parsing.annotated import describes, from_anndata, with_sample_sheet
from netcourse.io.parsing.grouping import time_courses
from netcourse.io.parsing.layouts import NoTimesError, measurements
from netcourse.io.parsing.samples import Measurements, combine, listed
from netcourse.io.parsing.scales import on_scale
from netcourse.io.parsing.selection import choose
from netcourse.io.parsing.sheets import Sheet, frame_sheet, open_sheets
from netcourse.io.parsing.tables import Table, find_table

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

    Raises:
        InputError: With the file, the place and the remedy.
    """
    if decimal is not None and decimal not in _DECIMAL_MARKS:
        raise unknown("decimal mark", decimal, ["point", "comma"])
    if isinstance(nodes, str) or isinstance(regulators, str):
        raise InputError("Give nodes and regulators as lists of names.")
    notes: list[str] = []
    sources = list(source) if isinstance(source, list | tuple) else [source]
    origin = listed(str(item) if _is_path(item) else f"the {type(item).__name__}" for item in sources)
    if hasattr(source, "obs"):
        found = combine([from_anndata(source)])
    else:
        found = _from_tables(sources, samples, _DECIMAL_MARKS.get(decimal or ""), nodes or (), notes)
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
    return data


def _is_path(source: Any) -> bool:
    return isinstance(source, str | os.PathLike)


def _sheets(source: Any) -> list[Sheet]:
    if _is_path(source):
        return open_sheets(source)
    if hasattr(source, "columns") and hasattr(source, "index"):
        return [frame_sheet(source)]
    raise TypeError(f"read takes paths, DataFrames or an AnnData, not a {type(source).__name__}.")


def _from_tables(
    sources: list[Any], samples: Any, decimal: str | None, wanted: Collection[str], notes: list[str]
) -> Measurements:
    if not sources:
        raise InputError("There is nothing to read. Give at least one file.")
    for path, uses in Counter(Path(source).resolve() for source in sources if _is_path(source)).items():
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
    if len(parts) == 1:
        return combine(list(parts.values()))
    names = [table.name or f"table {number}" for number, table in enumerate(parts, 1)]
    names = [t.origin if names.count(name) > 1 else name for t, name in zip(parts, names, strict=True)]
    found = combine(
        [
            replace(part, samples=[replace(sample, sheet=name) for sample in part.samples])
            for name, part in zip(names, parts.values(), strict=True)
        ]
    )
    shared = set.intersection(*({node.casefold() for node in part.nodes} for part in parts.values()))
    if partial := [node for node in found.nodes if node.casefold() not in shared]:
        notes.append(f"Missing from some of the tables: {listed(partial)}.")
    return found


def _tables(source: Any, decimal: str | None) -> list[Table]:
    """The tables of one source. A workbook may also have sheets with a line or two of remarks."""
    sheets = _sheets(source)
    filled = [sheet for sheet in sheets if sum(len(row) - row.count("") > 1 for row in sheet.rows.values()) > 1]
    return [find_table(sheet, decimal) for sheet in filled or sheets]


def _read_book(
    tables: list[Table], sheet: Table | None, wanted: Collection[str], notes: list[str]
) -> dict[Table, Measurements]:
    """What each table of one source holds. Those without times are passed over, if another has them."""
    parts, failures = {}, []
    for table in tables:
        try:
            linked = sheet is not None and (len(tables) == 1 or describes(sheet, table))
            parts[table] = with_sample_sheet(table, sheet) if sheet and linked else measurements(table, wanted)
        except NoTimesError as error:
            failures.append(error)
            notes.append(f"Left out {table.origin}, which has no times.")
    if failures and not parts:
        raise failures[0]
    return parts


def _refuse_repeats(found: Measurements, kept: Collection[str]) -> None:
    for node in (node for node in kept if node in found.repeated):
        raise InputError(
            f"{found.repeated[node]}: the node name {node!r} is repeated. Give each node its own name, and put "
            "replicates in rows that a column headed 'replicate' numbers."
        )
