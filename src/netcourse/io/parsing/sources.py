"""Gathers the measurements of several files and sheets, one of which may describe the samples of the others."""

import os
import warnings
from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from netcourse.core.errors import InputError
from netcourse.core.wording import listed
from netcourse.io.parsing import formats
from netcourse.io.parsing.annotated import from_anndata, read_h5ad
from netcourse.io.parsing.elsewhere import with_times_of_names, with_units
from netcourse.io.parsing.finding import frame_table
from netcourse.io.parsing.formats.geo import SAMPLE_LINES
from netcourse.io.parsing.formats.petab import problem_files
from netcourse.io.parsing.labels import count_distinct, repeated
from netcourse.io.parsing.layouts import NoTimesError, measurements
from netcourse.io.parsing.roles import Request
from netcourse.io.parsing.sample_sheets import describes, with_sample_sheet
from netcourse.io.parsing.samples import Measurements, combine, in_one_case
from netcourse.io.parsing.selection import Choice
from netcourse.io.parsing.sheets import open_sheets
from netcourse.io.parsing.table import Table

_LINES_OF_TITLE = 3


def is_path(source: Any) -> bool:
    """Whether a source is a file, rather than an object in memory."""
    return isinstance(source, str | os.PathLike)


def _suffix(source: Any) -> str:
    return Path(source).suffix.lower() if is_path(source) else ""


def gather(sources: list[Any], samples: Any, request: Request, choice: Choice, notes: list[str]) -> Measurements:
    """All that these paths, data frames and AnnData hold. `samples` is a sample sheet, or None."""
    if not sources:
        raise InputError("There is nothing to read. Give at least one file.")
    sources = [own for s in sources for own in (problem_files(Path(s)) if _suffix(s) in (".yaml", ".yml") else [s])]
    for path, uses in Counter(Path(source).resolve() for source in sources if is_path(source)).items():
        if uses > 1:
            raise InputError(f"{path} is given twice. Give each file once.")
    annotated = [source for source in sources if _suffix(source) == ".h5ad" or _is_anndata(source)]
    if annotated:
        if len(sources) > 1 or samples is not None:
            raise InputError("An AnnData is read alone. Join several with anndata.concat, and describe them in obs.")
        read = read_h5ad if is_path(annotated[0]) else from_anndata
        return read(Path(annotated[0]) if is_path(annotated[0]) else annotated[0], request, choice, notes)
    books = [_tables(source, request) for source in sources]
    given = [] if samples is None else _tables(samples, request)[:1]
    books = formats.merged([*books, given]) if given else with_times_of_names(formats.merged(books), request, notes)
    tables = [table for book in books for table in book]
    request.check_headings([heading for table in tables for heading in table.headings], tables[0].origin)
    sheet = next((table for table in given if table in tables), None) or _sample_sheet(tables, request)
    parts: dict[Table, Measurements] = {}
    for book in books:
        own = [table for table in book if table is not sheet and table.format != SAMPLE_LINES]
        lines = None if given else next((table for table in book if table.format == SAMPLE_LINES), None)
        parts |= _read_book(own, lines or sheet, request, notes)
    notes += [note for table in tables for note in table.notes]
    found = combine(_kept_apart(parts, notes) if len(parts) > 1 else list(parts.values()))
    by_condition = all(table.format in formats.BY_CONDITION for table in parts)
    return in_one_case(
        replace(found, by_condition=by_condition, captions=_captions(sources[0], next(iter(parts)), found))
    )


def _captions(source: Any, table: Table, found: Measurements) -> tuple[str, ...]:
    titles = [" ".join(row) for row in table.above] if len(table.above) <= _LINES_OF_TITLE else []
    units = [own[0] for own in found.samples.others.values() if count_distinct(own) == 1]
    return *units, *titles, table.name, Path(source).name if is_path(source) else ""


def _is_anndata(source: Any) -> bool:
    return not isinstance(source, pd.DataFrame) and hasattr(source, "obs")


def _tables(source: Any, request: Request) -> list[Table]:
    return [with_units(table, request) for table in _tables_as_saved(source, request)]


def _tables_as_saved(source: Any, request: Request) -> list[Table]:
    """The tables of one source. A workbook may also have sheets with a line or two of remarks."""
    if isinstance(source, pd.DataFrame):
        return [formats.recast(frame_table(source, decimal=request.decimal))]
    if not is_path(source):
        raise TypeError(f"read takes paths, DataFrames or an AnnData, not a {type(source).__name__}.")
    if _suffix(source) in (".rda", ".rdata", ".rds"):
        return _r_tables(Path(source))
    sheets = open_sheets(source)
    filled = [sheet for sheet in sheets if (sheet.filled > 1).sum() > 1]
    return [table for sheet in filled or sheets for table in formats.tables_on(sheet, request)]


def _r_tables(path: Path) -> list[Table]:
    """The data frames that R saved in a file."""
    import rdata

    try:
        with warnings.catch_warnings(action="ignore"):  # Of each object that is no data frame.
            saved = {path.stem: rdata.read_rds(path)} if _suffix(path) == ".rds" else rdata.read_rda(path)
    except Exception as error:  # The library has no error of its own.
        raise InputError(f"{path} cannot be read as R data: {error}. Save the table with write.csv.") from error
    frames = {name: frame for name, frame in saved.items() if isinstance(frame, pd.DataFrame) and frame.size}
    if not frames:
        raise InputError(f"{path} holds no data frame. Save the table with write.csv.")
    return [replace(frame_table(frame, f"{path}, {name}"), name=str(name)) for name, frame in frames.items()]


def _sample_sheet(tables: list[Table], request: Request) -> Table | None:
    """The table that describes the samples of another."""
    pairs = ((sheet, table) for sheet in reversed(tables) for table in tables if table is not sheet)
    return next((sheet for sheet, table in pairs if describes(sheet, table, request)), None)


def _read_book(
    tables: list[Table], sheet: Table | None, request: Request, notes: list[str]
) -> dict[Table, Measurements]:
    """What each table of one source holds. One without times is passed over, unless it looks like the data."""
    parts, failures = {}, {}
    for table in tables:
        try:
            if sheet is not None and (len(tables) == 1 or describes(sheet, table, request)):
                parts[table] = with_sample_sheet(table, sheet, request)
            else:
                parts[table] = measurements(table, request)
        except NoTimesError as error:
            failures[table] = error
    for table, failure in failures.items():
        if not parts or any(set(part.nodes) <= set(table.headings) for part in parts.values()):
            raise failure
        notes.append(f"Left out {table.origin}, which has no times.")
    return parts


def _kept_apart(parts: dict[Table, Measurements], notes: list[str]) -> list[Measurements]:
    """The parts with each sample marked by its table, so that no experiment spans two, unless each has one time."""
    nodes = [{node.casefold(): node for node in part.nodes} for part in parts.values()]
    if partial := {key: node for own in nodes for key, node in own.items() if not all(key in other for other in nodes)}:
        notes.append(f"Missing from some of the tables: {listed(partial.values())}.")
    if all(count_distinct(part.samples["time"]) == 1 for part in parts.values()):
        return list(parts.values())
    names = [table.name or f"table {number}" for number, table in enumerate(parts, 1)]
    sheets = [table.origin if names.count(name) > 1 else name for name, table in zip(names, parts, strict=True)]
    return [
        replace(part, samples=part.samples.labelled(sheet=repeated(sheet, len(part.samples))))
        for sheet, part in zip(sheets, parts.values(), strict=True)
    ]
