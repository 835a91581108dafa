"""Finds the table on a sheet, among titles, comments and totals, and reads its cells."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import filterfalse, islice
from statistics import median_high

import numpy as np
from numpy.typing import NDArray

from netcourse.core.arrays import Floats
from netcourse.core.errors import InputError
from netcourse.io.parsing.headings import SUMMARY, find_roles, time_unit, words
from netcourse.io.parsing.numbers import decimal_mark, is_missing, parse_number
from netcourse.io.parsing.sheets import Cell, Sheet
from netcourse.io.parsing.times import Time, parse_time
from netcourse.io.writing import unescape

_ROWS_SEARCHED = 100
_CELLS_SAMPLED = 20
_UNPRINTABLE = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1b\x7f\u200b\ufeff\ufffe\uffff]")
_STARTS_AS_NUMBER = re.compile(r"[<>~(+−-]?\s*[.,]?\d[\d.,]*(?![\w:/-])|[+-]?(inf|[\d.,]+e[+-]?\d)", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Table:
    """Cells under headings.

    Attributes:
        origin, name: As on its sheet.
        rows, columns: How messages refer to each, such as "line 7" and "column 3".
        decimal: The decimal mark, or "" if it is in doubt.
        notes: What the reader has assumed or left out so far.
    """

    origin: str
    name: str
    headings: list[str]
    cells: NDArray[np.object_]
    rows: list[str]
    columns: list[str]
    decimal: str
    notes: list[str]

    @cached_property
    def roles(self) -> dict[str, int]:
        """The column that plays each role."""
        return find_roles(self.headings)

    @property
    def time_unit(self) -> str:
        """The unit that the heading of the time column names, or ""."""
        return time_unit(self.headings[self.roles["time"]])

    def error(self, row: int, column: int, problem: str) -> InputError:
        """An error that names a cell."""
        heading = f" ({self.headings[column]})" if self.headings[column] else ""
        return InputError(f"{self.origin}, {self.rows[row]}, {self.columns[column]}{heading}: {problem}.")

    def labels(self, column: int) -> list[str]:
        """A column as text."""
        cells = self.cells[:, column].tolist()
        return list(map({cell: label(cell) for cell in set(cells)}.__getitem__, cells))

    def is_numeric(self, column: int) -> bool:
        """Whether a column was meant to hold numbers: a quarter of its first cells begin like one."""
        filled = list(islice(filterfalse(is_missing, self.cells[:, column]), _CELLS_SAMPLED))
        return 4 * sum(not isinstance(c, str) or bool(_STARTS_AS_NUMBER.match(c)) for c in filled) >= len(filled)

    def numbers(self, columns: Sequence[int]) -> Floats:
        """These columns as finite numbers, with NaN for what is missing."""
        values = np.empty((len(self.cells), len(columns)))
        for position, column in enumerate(columns):
            values[:, position] = self._numbers(column)
        for row, position in np.argwhere(np.isinf(values))[:1]:
            raise self.error(row, columns[position], "the value is infinite. Correct it, or write NA")
        return values

    def _numbers(self, column: int) -> list[float]:
        cells, values = self.cells[:, column].tolist(), []
        if self.decimal == ".":
            with suppress(ValueError, TypeError):  # Most columns are plain, and need no call for each cell.
                return list(map(float, cells))
        for row, cell in enumerate(cells):
            try:
                values.append(parse_number(cell, self.decimal))
            except ValueError as problem:
                raise self.error(row, column, str(problem)) from None
        return values

    def times(self, column: int, unit: str | None = None) -> list[Time]:
        """A column as times, none of which may be missing, in the unit of its heading unless one is given."""
        unit, cells = time_unit(self.headings[column]) if unit is None else unit, self.cells[:, column].tolist()
        times = {cell: time for cell in set(cells) if (time := parse_time(cell, unit, self.decimal))}
        for row, cell in enumerate(cells):
            if cell not in times:
                if not self.decimal and parse_time(cell):
                    self._numbers(column)
                problem = "the time is missing" if is_missing(cell) else f"{label(cell)!r} is not a time"
                raise self.error(row, column, f"{problem}. Give the time since the start, such as 30, 30 min or 2h")
        return [times[cell] for cell in cells]

    def part(self, rows: list[int]) -> Table:
        """These rows alone."""
        return replace(self, cells=self.cells[rows], rows=[self.rows[row] for row in rows])

    def transposed(self) -> Table:
        """The table with its first column as its headings."""
        grid = np.vstack([np.array(self.headings, object), self.cells]).T
        headings, columns = [label(cell) for cell in grid[0]], ["the headings", *self.rows]
        return replace(self, headings=headings, cells=grid[1:], rows=self.columns[1:], columns=columns)


def label(cell: Cell) -> str:
    """A cell as text, on one line."""
    if isinstance(cell, str):
        return unescape(cell if cell.isalnum() else " ".join(_UNPRINTABLE.sub("", cell).split()))
    return "" if cell is None else repr(cell).removesuffix(".0")


def find_table(sheet: Sheet, decimal: str | None = None) -> Table:
    """The table on a sheet. Columns without a heading or a cell are dropped."""
    top = _heading_row(sheet.rows)
    headings, notes = [label(cell) for cell in sheet.rows[top]], list[str]()
    rows = _body({number: row for number, row in sheet.rows.items() if number > top}, sheet.rows[top], notes)
    if rows and not _has_digits(rows[min(rows)]) and _has_digits(rows[max(rows)]):
        headings = _with_time_unit(headings, rows.pop(min(rows)))
    if not rows:
        raise InputError(f"{sheet.origin} has no rows of data under its headings. Add a row for each sample.")
    if all(len(row) == len(headings) + 1 and row[-1] != "" for row in rows.values()):
        headings.insert(0, "")  # R writes no heading above its row names.
    width = max(len(headings), *map(len, rows.values()))
    headings += [""] * (width - len(headings))
    cells = np.array([row if len(row) == width else row + [None] * (width - len(row)) for row in rows.values()], object)
    kept = [c for c in range(width) if headings[c] or not all(cell in ("", None) for cell in cells[:, c])]
    return Table(
        sheet.origin,
        sheet.name,
        [headings[column] for column in kept],
        cells[:, kept],
        [f"{'line' if sheet.delimiter else 'row'} {number}" for number in rows],
        [f"column {column + 1}" for column in kept],
        decimal or decimal_mark(cells.ravel().tolist(), sheet.delimiter),
        notes,
    )


def _filled(row: list[Cell]) -> int:
    return len(row) - row.count("")


def _has_digits(row: list[Cell]) -> bool:
    return any(character.isdigit() for cell in row for character in label(cell))


def _is_comment(row: list[Cell]) -> bool:
    return isinstance(row[0], str) and row[0].startswith(("#", "!", "//"))


def _heading_row(rows: dict[int, list[Cell]]) -> int:
    """The first row that is as full as those below it, give or take a corner cell or a column of remarks."""
    top = dict(islice(rows.items(), _ROWS_SEARCHED))
    widths = [_filled(row) for row in top.values() if _filled(row) > 1] or [1]
    usual = max(median_high(widths), median_high(widths[len(widths) // 2 :]))

    def names_time(row: list[Cell]) -> bool:
        return "time" in find_roles([label(cell) for cell in row[:_ROWS_SEARCHED]])

    def is_full(row: list[Cell]) -> bool:
        if _filled(row) != usual - 1:
            return _filled(row) >= usual
        return _filled(row) > 1 and not _is_comment(row) and (row[0] == "" or usual > 3)

    first, second, *_ = [number for number, row in top.items() if is_full(row)] * 2
    # A row of group titles may stand above the real headings, and so may a long remark.
    is_title = not names_time(top[first]) and names_time(top[second]) and parse_time(top[second][-1]) is None
    return second if is_title else first


def _body(rows: dict[int, list[Cell]], headings: list[Cell], notes: list[str]) -> dict[int, list[Cell]]:
    """The rows that hold data: no remarks, repeated headings or closing totals."""

    def is_remark(row: list[Cell]) -> bool:
        if _filled(row) == 1:
            return parse_time(_title(row)) is None
        return 2 * _filled(row) <= width and _is_comment(row)

    width = _filled(headings)
    body = {number: row for number, row in rows.items() if row != headings and not is_remark(row)}
    while body and SUMMARY.fullmatch(words(title := _title(body[last := next(reversed(body))]))):
        if sum(_title(row) == title for row in body.values()) > 1:
            break  # It names an experiment.
        del body[last]
        notes.append(f"Left out the closing row {title!r}.")
    return body


def _title(row: list[Cell]) -> str:
    return label(next(cell for cell in row if cell != ""))


def _with_time_unit(headings: list[str], units: list[Cell]) -> list[str]:
    """Of a row of units under the headings, only that of time matters."""
    column = find_roles(headings).get("time", len(units))
    unit = time_unit(label(units[column])) if column < len(units) else ""
    return [
        f"{heading} ({unit})" if unit and position == column else heading for position, heading in enumerate(headings)
    ]
