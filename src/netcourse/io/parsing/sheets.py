"""Files and data frames as grids of cells, each row with the number that its owner sees."""

import csv
import datetime
import gzip
import io
import unicodedata
import zlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from netcourse.core.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

Cell = str | float | None
"""Text as it was typed, a number that a workbook or a data frame holds, or None past the end of a short line."""

_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_DELIMITERS = "\t;,| "
_LINES_SAMPLED = 60


@dataclass(frozen=True)
class Sheet:
    """A text file, a worksheet or a data frame.

    Attributes:
        origin: How messages refer to it.
        name: Names the experiment, where a sheet holds one.
        rows: The rows that are not empty, by their number.
    """

    origin: str
    name: str
    rows: dict[int, list[Cell]]
    delimiter: str = ""


def open_sheets(path: str | Path) -> list[Sheet]:
    """A text file, gzipped or not, or each visible sheet of a workbook. None of them is empty."""
    path = Path(path)
    try:
        content = path.read_bytes()
        content = gzip.decompress(content) if path.suffix.lower() == ".gz" else content
    except (OSError, EOFError, zlib.error) as error:
        reason = getattr(error, "strerror", None) or error
        raise InputError(f"{path} cannot be read: {reason}. Give the path of a CSV, TSV or Excel file.") from error
    sheets = _worksheets(path, content) if content.startswith(_WORKBOOKS) else [_text_sheet(path, content)]
    if filled := [sheet for sheet in sheets if sheet.rows]:
        return filled
    raise InputError(f"{path} is empty. Save the table in it, with its headings.")


def frame_sheet(frame: pd.DataFrame, origin: str = "the data frame") -> Sheet:
    """A data frame under its headings, which count as row 1. An index that says anything becomes a column."""
    if any(frame.index.names) or frame.index.dtype.kind not in "iu":
        frame = frame.reset_index(names=[name or "" for name in frame.index.names], allow_duplicates=True)
    body = frame.astype(object).where(frame.notna(), "").to_numpy().tolist()
    return Sheet(origin, "", _numbered([list(frame.columns), *body]))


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
    lines = list(io.StringIO(decode(path, content), newline=None))
    rows: dict[int, list[Cell]] = {}
    line = 1
    try:
        delimiter = _delimiter(lines)
        reader = _reader(lines, delimiter)
        for row in reader:
            if any(cells := list[Cell](map(str.strip, row))):
                rows[line] = cells
            if reader.line_num > line and any(cell.count(delimiter) >= max(len(row), 2) for cell in row):
                raise csv.Error("a quotation mark is never closed")
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"{path}, line {line}: {error}. Mend the line, or save the table again.") from error
    return Sheet(str(path), Path(path.name.removesuffix(".gz")).stem, rows, delimiter)


def _reader(lines: list[str], delimiter: str) -> Any:
    return csv.reader(map(str.strip, lines) if delimiter == " " else lines, delimiter=delimiter, skipinitialspace=True)


def _delimiter(lines: list[str]) -> str:
    """The mark that cuts the most lines into equally many cells. Spaces count only if no other mark cuts half."""
    sample = [line[:100_000] for line in lines[:_LINES_SAMPLED] if line.strip() and not line.startswith("#")]

    def agreement(delimiter: str) -> float:
        widths = Counter(len(row) for row in _reader(sample, delimiter) if len(row) > 1)
        if delimiter == " ":
            return min(max(widths.values(), default=0), len(sample) / 2) - 0.5
        return (max(widths.values(), default=0) + widths.total()) / 2

    return max(_DELIMITERS, key=agreement)


def _worksheets(path: Path, content: bytes) -> list[Sheet]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        names = [sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
        sheets = (book.get_sheet_by_name(name, load_merged_cells=False) for name in names)
        grids = {sheet.name: _numbered(sheet.to_python(skip_empty_area=False)) for sheet in sheets}
    except CalamineError as error:
        raise InputError(f"{path} cannot be opened as a workbook: {error}. Save it again as .xlsx or CSV.") from error
    alone = sum(map(bool, grids.values())) == 1
    return [Sheet(f"{path}, sheet {name!r}", path.stem if alone else name, rows) for name, rows in grids.items()]


def _numbered(grid: Sequence[Sequence[Any]]) -> dict[int, list[Cell]]:
    rows = ([cell if type(cell) is float else _cell(cell) for cell in row] for row in grid)
    return {number: row for number, row in enumerate(rows, 1) if row.count("") < len(row)}


def _cell(value: Any) -> Cell:
    if isinstance(value, datetime.timedelta):
        hours = value.total_seconds() / 3600
        return f"{hours!r} h"
    if isinstance(value, int | float) and not isinstance(value, bool):
        return float(value)
    return unicodedata.normalize("NFC", str(value).strip())
