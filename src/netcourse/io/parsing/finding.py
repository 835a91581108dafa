"""Finds the table on a sheet or in a data frame, among titles, comments and totals."""

from collections.abc import Collection
from dataclasses import replace
from itertools import chain, takewhile
from statistics import median_high

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from netcourse.core.errors import InputError
from netcourse.io.parsing.limits import check_limit
from netcourse.io.parsing.numbers import decimal_mark, points_may_group
from netcourse.io.parsing.sheets import Column, Sheet, cell_text, chunks, grid_sheet, text_column, texts
from netcourse.io.parsing.table import Table, label
from netcourse.io.parsing.times import parse_time
from netcourse.io.parsing.vocabulary import SUMMARY, role_of, time_unit, words

_ROWS_SEARCHED = 100
_CELLS_SEARCHED = 100


def find_table(sheet: Sheet, decimal: str | None = None, stated: Collection[str] = ()) -> Table:
    """The table on a sheet. A row that has a `stated` heading holds the headings."""
    rows = [list(map(label, row)) for row in sheet.rows(slice(_ROWS_SEARCHED))]
    top = _heading_row(rows, stated)
    return table_under(rows[top], sheet, top + 1, decimal, rows[:top])


def frame_table(frame: pd.DataFrame, origin: str = "the data frame", decimal: str | None = None) -> Table:
    """A data frame under its headings, which count as row 1. An index that says anything becomes a column."""
    check_limit(frame.size, "values", origin)
    if any(frame.index.names) or frame.index.dtype.kind not in "iu":
        frame = frame.reset_index(names=[name or "" for name in frame.index.names], allow_duplicates=True)
    levels = (heading if isinstance(heading, tuple) else (heading,) for heading in frame.columns)
    headings = [label(" ".join(map(cell_text, level)).strip()) for level in levels]
    columns = [_column(values) for _, values in frame.items()]
    sheet = Sheet(origin, "", columns, np.arange(2, len(frame) + 2))
    if len(frame) < 10_000 and all(pa.types.is_string(column.type) for column in columns):
        # Read from a file with titles, its true headings are among its rows.
        return find_table(grid_sheet(origin, "", dict(enumerate([headings, *sheet.rows()], 1))), decimal)
    return table_under(headings, sheet, 0, decimal)


def _column(values: pd.Series) -> Column:
    if values.dtype.kind in "fiu":
        return pa.array(values.to_numpy(), from_pandas=True)
    positions, distinct = pd.factorize(
        values.astype(str) if values.dtype == object and _holds_lists(values) else values
    )
    return text_column([*map(cell_text, distinct), ""]).take(positions % (len(distinct) + 1))


def _holds_lists(values: pd.Series) -> bool:
    return not all(map(pd.api.types.is_hashable, values))


def table_under(
    headings: list[str], sheet: Sheet, start: int, decimal: str | None, above: Collection[list[str]] = ()
) -> Table:
    """The table whose rows begin at `start`. Columns without a heading or a cell are dropped."""
    notes: list[str] = []
    body = _body(sheet, start, headings, notes)
    if len(body.numbers) > 1:
        first, last = body.rows(np.array([0, len(body.numbers) - 1]))
        if not _has_digits(first) and _has_digits(last):
            headings, body = _with_time_unit(headings, first), body.part(slice(1, None))
    if not len(body.numbers) and len(sheet.numbers) > start and sheet.filled.max() == 1:
        raise InputError(
            f"{sheet.origin} has all of each row in one cell. Give each value a cell of its own, as a spreadsheet's "
            "Text to Columns does, or give the text file that it came from."
        )
    if not len(body.numbers):
        raise InputError(f"{sheet.origin} has no rows of data under its headings. Add a row for each sample.")
    used = [c for c in range(len(headings), len(body.columns)) if _any_cell(body.columns[c])]
    if used == [len(headings)] and all(texts(body.columns[used[0]])):
        headings = ["", *headings]  # R writes no heading above its row names.
    width = len(body.columns)
    headings, *titles = ((row + [""] * width)[:width] for row in (headings, *above))
    table = Table(
        sheet.origin,
        sheet.name,
        headings,
        body.columns,
        body.numbers,
        "line" if sheet.delimiter else "row",
        [f"column {column + 1}" for column in range(width)],
        above=titles,
        notes=notes,
    ).only([column for column in range(width) if headings[column] or _any_cell(body.columns[column])])
    return replace(table, decimal=decimal or _decimal_mark(table, sheet.delimiter))


def _any_cell(column: Column) -> bool:
    return bool(pc.any(pc.not_equal(column, "") if pa.types.is_string(column.type) else column.is_valid()).as_py())


def _decimal_mark(table: Table, delimiter: str) -> str:
    """Going by the first cells of each column, and its first with a comma."""
    columns = [column for column in table.cells if pa.types.is_string(column.type)]
    tops = [list(filter(None, texts(column[:_ROWS_SEARCHED]))) for column in columns]
    cells = list(chain(*tops))
    for column in columns if len(table.rows) > _ROWS_SEARCHED else []:
        if any(b"," in chunk.buffers()[2].to_pybytes() for chunk in chunks(column) if len(chunk)):
            cells += texts(column.filter(pc.match_substring(column, ","))[: 10 * _ROWS_SEARCHED])
    mark = decimal_mark(cells, delimiter)
    return "" if mark == "." and points_may_group(tops) else mark


def upright(table: Table) -> Table:
    """A table that has a row headed "time" lies on its side, and is turned."""
    titles = table.part(np.arange(min(10, len(table.rows)))).only([0]).labels(0).tolist()
    for position, title in enumerate([table.headings[0], *titles]):
        if role_of(title) == "time" and len(title) > 1:
            row = table.part(np.array([max(position - 1, 0)]))
            cells = (row.labels(c)[0] if position else table.headings[c] for c in range(1, len(table.headings)))
            if all(map(parse_time, cells)):
                return table if parse_time(table.labels(0)[-1]) else table.transposed()
    return table


def _filled(row: list[str]) -> int:
    return len(row) - row.count("")


def _has_digits(row: list[str]) -> bool:
    return any(character.isdigit() for cell in row for character in cell)


def _is_comment(row: list[str]) -> bool:
    return row[0].startswith(("#", "!", "//"))


def _heading_row(rows: list[list[str]], stated: Collection[str]) -> int:
    """The row that heads the longest column of times, or else the first that is as full as those below it."""
    runs = [_times_below(rows, position, stated) for position in range(len(rows))]
    if max(runs) > 1:
        return runs.index(max(runs))
    widths = [_filled(row) for row in rows if _filled(row) > 1] or [1]
    usual = max(median_high(widths), median_high(widths[len(widths) // 2 :]))

    def is_full(row: list[str]) -> bool:
        if _filled(row) != usual - 1:
            return _filled(row) >= usual
        return _filled(row) > 1 and not _is_comment(row) and (row[0] == "" or usual > 3)

    first, *later = [position for position, row in enumerate(rows) if is_full(row)] or [0]
    for position in later:  # Details of the run, or titles of groups, may be as wide as the table.
        row = rows[position]
        if role_of(row[0]) == "node" and not role_of(rows[first][0]) and not parse_time(rows[first][-1]):
            return position
        if parse_time(next(filter(None, reversed(row)), "")):
            break
    return first


def _times_below(rows: list[list[str]], position: int, stated: Collection[str]) -> int:
    """If a row has a heading of times, how many times follow it."""
    row = rows[position]
    if _filled(row) < 2 or parse_time(next(filter(None, reversed(row)))):
        return 0
    searched = range(len(row)) if len(row) <= 2 * _CELLS_SEARCHED else range(_CELLS_SEARCHED)
    counts = [0]
    for column in (c for c in searched if row[c] in stated or (row[c][:1].isalpha() and role_of(row[c]) == "time")):
        below = [other[column] for other in rows[position + 1 :] if other != row and _filled(other[column:]) > 0]
        units = bool(below and time_unit(below[0]) and not _has_digits(below[:1]))
        counts.append(len(list(takewhile(parse_time, filter(None, below[units:])))))
    return max(counts)


def _body(sheet: Sheet, start: int, headings: list[str], notes: list[str]) -> Sheet:
    """The rows that hold data: no remarks, repeated headings or closing totals."""

    def is_data(row: list[str]) -> bool:
        if _filled(row) <= 1:
            return parse_time(_title(row)) is not None
        return list(map(label, row)) != headings and not (2 * _filled(row) <= width and _is_comment(row))

    width, filled, body = _filled(headings), sheet.filled[start:], sheet.part(slice(start, None))
    doubtful = (filled <= 1) | (2 * filled <= width)
    for heading, column in zip(headings[:2], body.columns, strict=False):
        if heading and pa.types.is_string(column.type):
            doubtful |= np.asarray(pc.equal(column, heading).fill_null(False))
    kept = np.ones(len(filled), bool)
    kept[doubtful] = list(map(is_data, body.rows(np.flatnonzero(doubtful)))) if doubtful.any() else []
    last = np.flatnonzero(kept)[-_ROWS_SEARCHED:]
    titles = list(map(_title, replace(body, columns=body.columns[:_CELLS_SEARCHED]).rows(last)))
    for position, title in zip(last[::-1], titles[::-1], strict=True):
        if not SUMMARY.fullmatch(words(title)) or titles.count(title) > 1:  # Repeated, it names an experiment.
            break
        kept[position] = False
        notes.append(f"Left out the closing row {title!r}.")
    return body.part(np.flatnonzero(kept))


def _title(row: list[str]) -> str:
    return label(next(filter(None, row), ""))


def _with_time_unit(headings: list[str], units: list[str]) -> list[str]:
    """Of a row of units under the headings, only that of time matters."""
    named = [time_unit(unit) for unit in units] + [""] * len(headings)
    return [f"{h} ({unit})" if unit and role_of(h) == "time" else h for h, unit in zip(headings, named, strict=False)]
