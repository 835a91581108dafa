"""Cells under headings, read as labels, numbers or times."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import filterfalse, islice
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from netcourse.core.arrays import Bools, Floats, Ints
from netcourse.core.errors import InputError
from netcourse.io.parsing.labels import Labels, by_row, codes, first_rows
from netcourse.io.parsing.numbers import MISSING, is_missing, parse_measurement
from netcourse.io.parsing.sheets import Column, taken, text_column, texts
from netcourse.io.parsing.times import Time, after_midnight, parse_time, time_in_words
from netcourse.io.parsing.vocabulary import time_unit, words
from netcourse.io.writing import unescape

_CELLS_SAMPLED = 20
_UNPRINTABLE = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1b\x7f\u200b\ufeff\ufffe\uffff]")
_FULL_WIDTH = {code + 0xFEE0: code for code in range(ord("!"), ord("~") + 1)}
_STARTS_AS_NUMBER = re.compile(
    r"[<>≤~(+−-]?\s*[.,]?\d[\d.,]*(?![\w:/-])|[+-]?(inf\b|[\d.,]+e[+-]?\d)|<lo", re.IGNORECASE
)
_MISSING = text_column(spelling for word in MISSING for spelling in (word, word.upper()))


class Numbers(NamedTuple):
    """Columns as numbers, shape (columns, rows). Cells that are missing or `faulty` are NaN."""

    values: Floats
    censored: Bools
    faulty: Bools


@dataclass(frozen=True, eq=False)
class Table:
    """Cells under headings.

    Attributes:
        origin, name: As on its sheet.
        rows, row_word, columns: How messages refer to each, as in "line 7" and "column 3".
        decimal: The decimal mark, or "" if it is in doubt.
        above: The rows of titles above the headings, with a cell for each column.
        notes: What the reader has assumed or left out so far.
        format, known, quantity: For another program's file, its name, the roles of columns, and what the values are.
    """

    origin: str
    name: str
    headings: list[str]
    cells: list[Column]
    rows: Ints
    row_word: str
    columns: list[str]
    decimal: str = "."
    above: list[list[str]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    format: str = ""
    known: Mapping[int, str] = field(default_factory=dict)
    quantity: str = ""
    _labels: dict[int, Labels] = field(default_factory=dict, init=False, repr=False)

    def place(self, row: int) -> str:
        """Where a row stands."""
        return f"{self.origin}, {self.row_word} {self.rows[row]}"

    def error(self, row: int, column: int, problem: str) -> InputError:
        """An error that names a cell."""
        heading = f" ({self.headings[column]})" if self.headings[column] else ""
        return InputError(f"{self.place(row)}, {self.columns[column]}{heading}: {problem}.")

    def find(self, *names: str) -> int | None:
        """The column of the first of these headings that is there, whatever its case and punctuation."""
        keys = [words(heading).replace(" ", "") for heading in self.headings]
        return next((keys.index(key) for name in names if (key := words(name).replace(" ", "")) in keys), None)

    def labels(self, column: int) -> Labels:
        """A column as text."""
        if column not in self._labels:
            cells, positions = _distinct(self.cells[column])
            tidy = None not in cells and _is_tidy("|".join(filter(None, cells)))  # Quicker to tell at once.
            self._labels[column] = np.array(cells if tidy else list(map(label, cells)), object)[positions]
        return self._labels[column]

    def is_numeric(self, column: int) -> bool:
        """Whether a column was meant to hold numbers: a quarter of its first cells begin like one."""
        cells = self.cells[column]
        if not pa.types.is_string(cells.type):
            return True
        for part in (cells[: 2 * _CELLS_SAMPLED], cells):
            if filled := list(islice(filterfalse(is_missing, filter(None, texts(part))), _CELLS_SAMPLED)):
                return 4 * sum(map(bool, map(_STARTS_AS_NUMBER.match, filled))) >= len(filled)
        return True

    def measurements(self, columns: Sequence[int]) -> Numbers:
        """These columns as numbers. A faulty cell is only marked, since its node may not be kept."""
        shape = len(columns), len(self.rows)
        found = Numbers(np.empty(shape), np.zeros(shape, bool), np.zeros(shape, bool))
        for position, column in enumerate(columns):
            plain = _plain_numbers(self.cells[column], self.decimal)
            if plain is not None and not np.isinf(plain).any():
                found.values[position] = plain
                continue
            cells, positions = _distinct(self.cells[column])
            for array, parsed in zip(found, zip(*map(self._parse, cells), strict=True), strict=True):
                array[position] = np.array(parsed)[positions]
        return found

    def _parse(self, cell: str | None) -> tuple[float, bool, bool]:
        try:
            return *parse_measurement(cell, self.decimal), False
        except ValueError:
            return np.nan, False, True

    def fault(self, row: int, column: int) -> InputError:
        """Why a cell is not a number."""
        try:
            parse_measurement(texts(self.cells[column][row : row + 1])[0], self.decimal)
        except ValueError as problem:
            return self.error(row, column, str(problem))
        return self.error(row, column, "a limit is no use here. Give a number")

    def numbers(self, column: int) -> Floats:
        """A column as finite numbers, with NaN for what is missing."""
        values, censored, faulty = self.measurements([column])
        for row in np.flatnonzero(censored | faulty):
            raise self.fault(int(row), column)
        return values.ravel()

    def times(self, column: int) -> Labels:
        """A column as a `Time` for each row, which is infinite for a steady state."""
        cells, unit = self.labels(column), time_unit(self.headings[column])

        def parse(row: int) -> Time:
            if time := parse_time(cells[row], unit, self.decimal) or time_in_words(cells[row]):
                return time
            if not self.decimal and parse_time(cells[row]):
                raise self.fault(row, column)
            problem = "the time is missing" if is_missing(cells[row]) else f"{cells[row]!r} is not a time"
            remedy = (
                "Give the time since the start, such as 30, 30 min or 2h, or name its column: --column time=HEADING"
            )
            raise self.error(row, column, f"{problem}. {remedy}")

        times = by_row(parse, cells)
        firsts = first_rows(codes(cells)).tolist()
        if (position := after_midnight(cells[firsts].tolist())) is not None:
            problem = "these seem to be times of day that pass midnight. Give the time since the start, such as 26:00"
            raise self.error(firsts[position], column, problem)
        starts = {cells[row]: row for row in firsts if times[row].value == 0}
        worded = [cell for cell in starts if not any(map(str.isdigit, cell))]
        if worded and len(worded) < len(starts):
            problem = f"{worded[0]!r} may be time 0 or an earlier time, since 0 is there too. Give it a number"
            raise self.error(starts[worded[0]], column, problem)
        return times

    def part(self, rows: Ints) -> Table:
        """These rows, in this order."""
        return replace(self, cells=taken(self.cells, rows), rows=self.rows[rows])

    def only(self, columns: Sequence[int]) -> Table:
        """These columns, in this order."""
        return replace(
            self,
            headings=[self.headings[column] for column in columns],
            cells=[self.cells[column] for column in columns],
            columns=[self.columns[column] for column in columns],
            above=[[row[column] for column in columns] for row in self.above],
            known={new: self.known[old] for new, old in enumerate(columns) if old in self.known},
        )

    def adding(self, heading: str, cells: Labels | Sequence[str], role: str = "") -> Table:
        """The table with one more column."""
        return replace(
            self,
            headings=[*self.headings, heading],
            cells=[*self.cells, text_column(cells)],
            columns=[*self.columns, "a column"],
            above=[],
            known={**self.known, len(self.headings): role} if role else self.known,
        )

    def melted(self, columns: Sequence[int]) -> Table:
        """In long form: the other columns once for each of these, whose cells come last, in one column."""
        others = sorted(set(range(len(self.headings))) - set(columns))
        long = self.only(others).part(np.tile(np.arange(len(self.rows)), len(columns)))
        return long.adding("value", [cell for column in columns for cell in texts(self.cells[column])], "value")

    def transposed(self) -> Table:
        """The table with its first column as its headings."""
        grid = [[heading, *texts(cells)] for heading, cells in zip(self.headings, self.cells, strict=True)]
        return replace(
            self,
            headings=list(map(label, grid[0])),
            cells=list(map(text_column, zip(*grid[1:], strict=True))),
            rows=np.arange(2, len(grid) + 1),
            row_word="column",
            columns=["the headings", *(f"{self.row_word} {number}" for number in self.rows)],
            above=[],
            known={},
        )


def label(cell: str | None) -> str:
    """A cell as text, on one line."""
    if not cell or _is_tidy(cell):
        return cell or ""
    return unescape(" ".join(_UNPRINTABLE.sub("", cell).translate(_FULL_WIDTH).split()))


def _is_tidy(text: str) -> bool:
    return text.isascii() and text.isprintable() and "  " not in text and "'" not in text


def _distinct(column: Column) -> tuple[list[str | None], Ints]:
    """The different cells, and which of them each row has."""
    whole = column.combine_chunks() if isinstance(column, pa.ChunkedArray) else column
    encoded = whole.dictionary_encode(null_encoding="encode")
    return texts(encoded.dictionary), np.asarray(encoded.indices)


def _plain_numbers(column: Column, decimal: str) -> Floats | None:
    """A column that Arrow can convert at once, as most are."""
    if pa.types.is_string(column.type):
        if column.null_count or (decimal != "." and pc.any(pc.match_substring(column, ".")).as_py()):
            return None
        column = pc.replace_substring(column, ",", ".") if decimal == "," else column
        with suppress(pa.ArrowInvalid):
            return np.asarray(column.cast(pa.float64()))
        column = pc.if_else(pc.is_in(column, _MISSING), None, column)
    try:
        return np.asarray(column.cast(pa.float64(), safe=False))
    except pa.ArrowInvalid:
        return None
