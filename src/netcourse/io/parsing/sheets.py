"""Files as grids of text, each row with the number that its owner sees."""

import csv
import datetime
import gzip
import io
import unicodedata
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice, zip_longest
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from netcourse.core.arrays import Ints
from netcourse.core.errors import InputError
from netcourse.io.parsing.limits import MOST, check_limit
from netcourse.io.parsing.numbers import number_text

Column = Any
"""An Arrow array of text, with nulls past the end of short lines, or of the numbers that a data frame holds."""

_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_DELIMITERS = "\t;,| "
_LINES_SAMPLED = 60
_LONG_FILE = 2000
"""From this many lines on, Arrow's parser is tried first."""


@dataclass(frozen=True, eq=False)
class Sheet:
    """A text file, a worksheet or a data frame.

    Attributes:
        origin: How messages refer to it.
        name: Names the experiment, where a sheet holds one.
        numbers: Each row's number. Empty rows are left out.
    """

    origin: str
    name: str
    columns: list[Column]
    numbers: Ints
    delimiter: str = ""

    @cached_property
    def filled(self) -> Ints:
        """How many cells of each row hold something."""
        counts = np.zeros(len(self.numbers), int)
        for column in self.columns:
            lengths = pc.binary_length(column) if pa.types.is_string(column.type) else pc.is_valid(column)
            counts += np.asarray(lengths) > 0
        return counts

    def rows(self, positions: Ints | slice = slice(None)) -> list[list[str]]:
        """These rows as text, each as long as its line."""
        columns = (texts(column) for column in self.part(positions).columns)
        return [[cell for cell in row if cell is not None] for row in zip(*columns, strict=True)]

    def part(self, positions: Ints | slice) -> Sheet:
        """These rows alone."""
        return replace(self, columns=taken(self.columns, positions), numbers=self.numbers[positions])


def taken(columns: Iterable[Column], rows: Ints | slice) -> list[Column]:
    """These rows of each column, without a copy if they follow each other."""
    if not isinstance(rows, slice) and len(rows) and (np.diff(rows) == 1).all():
        rows = slice(int(rows[0]), int(rows[-1]) + 1)
    if isinstance(rows, slice):
        return [column[rows] for column in columns]
    indices = pa.array(rows, pa.int64())
    return [column.take(indices) for column in columns]


def texts(column: Column) -> list[Any]:
    """A column's cells as text, or None past the end of a line."""
    cells: list[Any] = column.to_numpy(zero_copy_only=False).tolist()
    return cells if pa.types.is_string(column.type) else list(map(cell_text, cells))


def chunks(column: Column) -> list[Column]:
    """The plain arrays that a column is made of."""
    return list(column.chunks) if isinstance(column, pa.ChunkedArray) else [column]


def text_column(cells: Iterable[str | None]) -> Column:
    """A column of these cells."""
    return pa.array(list(cells), pa.string())


def cell_text(value: Any) -> str:
    """What a workbook or a data frame holds, as text that reads back as the same."""
    if isinstance(value, datetime.timedelta):
        return f"{value.total_seconds() / 3600!r} h"
    if isinstance(value, int | float) and not isinstance(value, bool):
        return number_text(value)
    return unicodedata.normalize("NFC", str(value).strip())


def grid_sheet(origin: str, name: str, rows: dict[int, Sequence[str]], delimiter: str = "") -> Sheet:
    """A sheet from rows by their numbers."""
    rows = {number: row for number, row in rows.items() if any(row)}
    width = max(map(len, rows.values()), default=0)
    check_limit(width, "columns", origin)
    check_limit(width * len(rows), "values", origin)
    columns = list(map(text_column, zip_longest(*rows.values())))
    return Sheet(origin, name, columns, np.fromiter(rows, int), delimiter)


def open_sheets(path: str | Path) -> list[Sheet]:
    """A text file, gzipped or not, or each visible sheet of a workbook. None of them is empty."""
    path = Path(path)
    content = _content(path)
    sheets = _worksheets(path, content) if content.startswith(_WORKBOOKS) else [_text_sheet(path, content)]
    if filled := [sheet for sheet in sheets if len(sheet.numbers)]:
        return filled
    raise InputError(f"{path} is empty. Save the table in it, with its headings.")


def _content(path: Path) -> bytes:
    """Read in pieces, so that a small archive of a huge table is refused before it is unpacked."""
    pieces, size, lines = [], 0, 0
    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
            while piece := file.read(1 << 24):
                pieces.append(piece)
                check_limit(size := size + len(piece), "bytes", str(path))
                check_limit(lines := lines + piece.count(b"\n" if b"\n" in piece else b"\r"), "rows", str(path))
    except (OSError, EOFError, zlib.error) as error:
        reason = getattr(error, "strerror", None) or error
        raise InputError(f"{path} cannot be read: {reason}. Give the path of a CSV, TSV or Excel file.") from error
    return b"".join(pieces)


def decode(path: Path, content: bytes) -> str:
    """The text of a file."""
    from charset_normalizer import from_bytes

    # Its ranking goes by prose and is wrong on short tables, so it only says which encodings are possible.
    possible = from_bytes(content, cp_isolation=_ENCODINGS, threshold=float("inf"), preemptive_behaviour=False)
    text = str(min(possible, key=lambda match: _ENCODINGS.index(match.encoding), default="\0")) if content else ""
    if "\0" in text:
        raise InputError(f"{path} is not a table of text or a workbook. Save it as CSV UTF-8 or as .xlsx.")
    return unicodedata.normalize("NFC", text)


def _text_sheet(path: Path, content: bytes) -> Sheet:
    text = decode(path, content)
    text = text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text
    first = list(islice(io.StringIO(text[: 4 * MOST["columns"]]), _LONG_FILE))
    origin, name = str(path), Path(path.name.removesuffix(".gz")).stem
    check_limit(max(map(first[0].count, _DELIMITERS)) if first else 0, "columns", origin)
    delimiter = _delimiter(first)
    is_long = delimiter != " " and (lines := text.count("\n") + (not text.endswith("\n"))) >= _LONG_FILE
    if is_long and (sheet := _long_sheet(Sheet(origin, name, [], np.arange(1, lines + 1), delimiter), text, first)):
        return sheet
    rows: dict[int, Sequence[str]] = {}
    line, cells, reader = 1, 0, _reader(io.StringIO(text), delimiter)
    try:
        for row in reader:
            rows[line] = list(map(str.strip, row))
            check_limit(cells := cells + len(row), "values", origin)
            if reader.line_num > line and any(cell.count(delimiter) >= max(len(row), 2) for cell in row):
                raise csv.Error("a quotation mark is never closed")
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"{path}, line {line}: {error}. Mend the line, or save the table again.") from error
    return grid_sheet(origin, name, rows, delimiter)


def _long_sheet(blank: Sheet, text: str, first: list[str]) -> Sheet | None:
    """The same sheet as the csv module gives, many times sooner; None if quotation marks need that module."""
    delimiter, lines = blank.delimiter, len(blank.numbers)
    if '"' in text and f'{delimiter} "' in text:
        return None
    width = Counter(len(next(_reader([line[:100_000]], delimiter))) for line in first[-200:]).most_common(1)[0][0]
    check_limit(width * lines, "values", blank.origin)
    odd: dict[int, str] = {}
    names = list(map(str, range(width)))
    try:
        regular = pyarrow.csv.read_csv(
            pa.BufferReader(text.encode()),
            pyarrow.csv.ReadOptions(use_threads=False, column_names=names, block_size=1 << 22),
            pyarrow.csv.ParseOptions(
                delimiter=delimiter,
                ignore_empty_lines=False,
                invalid_row_handler=lambda row: odd.update({row.number: row.text}) or "skip",
            ),
            pyarrow.csv.ConvertOptions(check_utf8=False, column_types=dict.fromkeys(names, pa.string())),
        )
        rows = {number: list(map(str.strip, next(_reader([line], delimiter)))) for number, line in odd.items()}
    except pa.ArrowInvalid, csv.Error:
        return None
    if len(regular) + len(odd) != lines or not width:
        return None
    padded = not text.isascii() or " " in text or (delimiter != "\t" and "\t" in text)
    columns = [pc.utf8_trim_whitespace(column) if padded else column for column in regular.columns]
    sheet = replace(blank, columns=columns, numbers=np.delete(blank.numbers, [number - 1 for number in odd]))
    if odd:
        sheet = _merged(sheet, grid_sheet(blank.origin, "", dict(rows)))
    return sheet if sheet.filled.all() else sheet.part(np.flatnonzero(sheet.filled))


def _merged(*sheets: Sheet) -> Sheet:
    """The rows of all, in the order of their numbers."""
    numbers = np.concatenate([sheet.numbers for sheet in sheets])
    check_limit(len(numbers) * max(len(sheet.columns) for sheet in sheets), "values", sheets[0].origin)
    blanks = [pa.nulls(len(sheet.numbers), pa.string()) for sheet in sheets]
    columns = [
        pa.concat_arrays([c for own, blank in zip(pieces, blanks, strict=True) for c in chunks(own or blank)])
        for pieces in zip_longest(*(sheet.columns for sheet in sheets))
    ]
    return replace(sheets[0], columns=columns, numbers=numbers).part(np.argsort(numbers, kind="stable"))


def _reader(lines: Iterable[str], delimiter: str) -> Any:
    return csv.reader(map(str.strip, lines) if delimiter == " " else lines, delimiter=delimiter, skipinitialspace=True)


def _delimiter(lines: list[str]) -> str:
    """The mark that cuts the most lines into equally many cells. Spaces count only if no other mark cuts half."""
    sample = [line[:2000] for line in lines[:_LINES_SAMPLED] if line.strip() and not line.startswith("#")]
    sample = [line.replace("-| ", "-> ") for line in sample]  # The arrow of inhibition, in a list of edges.

    def agreement(delimiter: str) -> float:
        widths = Counter(len(row) for row in _reader(sample, delimiter) if len(row) > 1)
        if delimiter == " ":
            return min(max(widths.values(), default=0), len(sample) / 2) - 0.5
        return (max(widths.values(), default=0) + widths.total()) / 2

    return max(_DELIMITERS, key=agreement)


def _worksheets(path: Path, content: bytes) -> list[Sheet]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        if content.startswith(b"PK"):
            members = zipfile.ZipFile(io.BytesIO(content)).infolist()
            check_limit(sum(member.file_size for member in members), "bytes", f"{path}, unpacked,")
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        names = [sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
        grids = {n: book.get_sheet_by_name(n, load_merged_cells=False).to_python(skip_empty_area=False) for n in names}
    except (CalamineError, zipfile.BadZipFile) as error:
        raise InputError(f"{path} cannot be opened as a workbook: {error}. Save it again as .xlsx or CSV.") from error
    sheets = [
        grid_sheet(f"{path}, sheet {name!r}", name, {n: list(map(cell_text, row)) for n, row in enumerate(grid, 1)})
        for name, grid in grids.items()
    ]
    filled = [sheet for sheet in sheets if sheet.columns]
    return [replace(filled[0], name=path.stem)] if len(filled) == 1 else filled
