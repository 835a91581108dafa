"""Numbers as people type them."""

import math
import re
import unicodedata
from collections.abc import Iterable, Sequence
from itertools import chain

_MISSING_MARKS = "|-|--|–|—|.|?|#n/a|#nv|#div/0!|#value!|#num!|#ref!"
_MISSING_WORDS = "na|n/a|n.a.|<na>|nan|nd|n.d.|null|none|missing|undetermined|undet|no ct"
MISSING = frozenset(f"{_MISSING_MARKS}|{_MISSING_WORDS}".split("|"))
_UNDETECTED = re.compile(r"(<|below) ?(l?lo[dq]|dl|detection( limit)?)|b[dq]l|blq|blo[dq]|oor ?<", re.IGNORECASE)

# 1,234 and 1.234 may each be a thousand or so, or about one.
_EITHER = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")
_HUNDREDS = re.compile(r"[1-9]\d\d")
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}(?P<mark>[.,' \u2019])\d{3}(?:(?P=mark)\d{3})*(?:(?!(?P=mark))[.,]\d*)?")
_PROOF = {
    mark: re.compile(
        rf"^[<+−-]?(?:(?![1-9]\d{{0,2}}[{mark}]\d{{3}}$)[\d{other}]*[{mark}]\d+(?:[eE][+-]?\d+)?"
        rf"|\d{{1,3}}(?:[{other}]\d{{3}}){{2,}})$",
        re.MULTILINE,
    )
    for mark, other in (".,", ",.")
}


def decimal_mark(cells: Iterable[str], delimiter: str) -> str:
    """The mark that a table's numbers prove; "" if they prove both, or neither where commas may be the custom.

    >>> decimal_mark(["1,234", "0,5"], ";"), decimal_mark(["1,234", "12"], ";"), decimal_mark(["1.234"], ",")
    (',', '', '.')
    """
    text = "\n".join(cells)
    if "," not in text and delimiter != ";":
        return "."
    proven = [mark for mark, proof in _PROOF.items() if mark in text and proof.search(text)]
    if proven:
        return proven[0] if len(proven) == 1 else ""
    return "" if delimiter == ";" or any(_EITHER.fullmatch(cell) for cell in text.split() if "," in cell) else "."


def points_may_group(columns: Sequence[Sequence[str]]) -> bool:
    """Whether some column has numbers like 1.429 beside those like 536, and none proves that points are decimal."""
    if _PROOF["."].search("\n".join(chain(*columns))):
        return False
    return any(any(map(_EITHER.fullmatch, own)) and any(map(_HUNDREDS.fullmatch, own)) for own in columns)


def number_text(value: float) -> str:
    """A number as text that reads the same under either decimal mark.

    >>> number_text(2.0), number_text(1.234), number_text(float("nan"))
    ('2', '1.2340', '')
    """
    text = "" if value != value else str(value).removesuffix(".0")
    return f"{text}0" if _EITHER.fullmatch(text) else text


def is_missing(cell: str) -> bool:
    """Whether a cell says that nothing was measured."""
    return cell.casefold() in MISSING


def parse_number(cell: str | None, decimal: str) -> float:
    """The value of a cell, or NaN if it is missing. A `ValueError` holds the cause and the remedy.

    >>> parse_number("1.234,5", ","), parse_number("−2,5E-1", ","), parse_number("40 %", ".")
    (1234.5, -0.25, 0.4)
    """
    if cell is None:
        raise ValueError("the line ends before this column. Give each line a cell for every heading, if only NA")
    try:
        if decimal == "." or (decimal and "." not in cell):
            return float(cell.replace(decimal, "."))
    except ValueError:
        pass
    return float("nan") if is_missing(cell) else _parse_typeset(cell, decimal)


def parse_measurement(cell: str | None, decimal: str) -> tuple[float, bool]:
    """A value, and whether it is only a limit that the true value lies below. A limit that is not stated is NaN.

    >>> parse_measurement("< 0,1", ","), parse_measurement("<LOD", ".")
    ((0.1, True), (nan, True))
    """
    if cell and _UNDETECTED.fullmatch(cell):
        return float("nan"), True
    below = bool(cell and cell.startswith(("<", "≤")) and not is_missing(cell))
    value = parse_number(cell.lstrip("<≤= ") or cell if cell and below else cell, decimal)
    if math.isinf(value):
        raise ValueError("the value is infinite. Correct it, or write NA")
    return value, below


def _parse_typeset(cell: str, decimal: str) -> float:
    """A number with thousands marks, a percent sign or a printer's minus."""
    text = unicodedata.normalize("NFKC", cell).replace("−", "-").replace("–", "-")
    divisor, text = (100, text[:-1].strip()) if text.endswith("%") else (1, text)
    if not decimal and _EITHER.fullmatch(text):
        raise ValueError(f"the mark in {cell!r} may set off decimals or thousands. Give --decimal point or comma")
    if (grouped := _GROUPED.fullmatch(text)) and not (grouped["mark"] == decimal and _EITHER.fullmatch(text)):
        text = text.replace(grouped["mark"], "")
    try:
        return float(text.replace(",", ".")) / divisor
    except ValueError:
        raise ValueError(f"{cell!r} is not a number. Correct it, or write NA if nothing was measured") from None
