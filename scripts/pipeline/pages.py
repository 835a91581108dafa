"""Tables as pages that a browser shows."""

from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from jinja2 import Environment, FileSystemLoader, StrictUndefined

_TEMPLATES = Path(__file__).parents[2] / "workflow" / "report"
_MOST_DECIMALS = 4
_TERMS = {
    "oracle": "tuned against the true network, as paper B does",
    "fixed": "one setting for every network, inferred from the paper's results",
    "held-out": "tuned without the network that is scored",
    "quoted": "others' figures, as paper B prints them",
    "PPV": "the share of calls that are true",
    "all-pairs F": "the F of calling every pair",
    "AUPR": "the area under the precision-recall curve",
    "AUROC": "the area under the ROC curve",
}


def format_cell(value: Any) -> str:
    """Three significant digits, yes or no, and a blank for what is missing.

    >>> [format_cell(value) for value in (0.12345, 1234.0, True, float("nan"), "a")]
    ['0.123', '1234', 'yes', '', 'a']
    """
    if pd.isna(value):
        return ""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return f"{value:.0f}" if 100 <= abs(value) < 1e6 else f"{value:.3g}"
    return str(value)


def format_column(column: pd.Series[Any]) -> list[str]:
    """Numbers share their decimals, so that they line up: enough for three digits of a typical one.

    >>> format_column(pd.Series([0.25, 1, 0.12345, 1e-9, None])), format_column(pd.Series([14, 7.5]))
    (['0.250', '1.000', '0.123', '< 0.001', ''], ['14.0', '7.5'])
    """
    if column.dtype.kind != "f":
        return list(map(format_cell, column.tolist()))
    sizes = np.abs(column[np.isfinite(column) & (column != 0)].to_numpy())
    most = int(np.clip(2 - np.floor(np.log10(np.median(sizes))), 0, _MOST_DECIMALS)) if len(sizes) else 0
    decimals = next((fewer for fewer in range(most) if np.allclose(sizes.round(fewer), sizes, atol=0)), most)
    least = 10.0**-decimals
    return [
        "" if np.isnan(value) else f"< {least:.{decimals}f}" if 0 < value < least / 2 else f"{value:.{decimals}f}"
        for value in column
    ]


def write_page(path: str, template: str, **content: Any) -> None:
    environment = Environment(loader=FileSystemLoader(_TEMPLATES), autoescape=True, undefined=StrictUndefined)
    environment.filters["cell"] = format_cell
    Path(path).write_text(environment.get_template(template).render(content), encoding="utf-8")


def write_table_page(path: str, title: str, caption: str, table: pd.DataFrame) -> None:
    rows = list(zip(*(format_column(table[name]) for name in table), strict=True))
    words = " ".join([*table.columns, *(row[0] for row in rows)])
    write_page(
        path,
        "table.html",
        title=title,
        caption=caption,
        headings=table.columns,
        kinds=["number" if dtype.kind in "fiu" else "label" for dtype in table.dtypes],
        rows=_without_repeats(rows),
        terms={term: meaning for term, meaning in _TERMS.items() if term in words},
    )


def _without_repeats(rows: list[tuple[str, ...]]) -> Iterator[tuple[bool, list[str]]]:
    """Whether each row opens a group, and its cells with blanks for the leading ones that the row above has too.

    >>> list(_without_repeats([("a", "x", "1"), ("a", "y", "1"), ("b", "y", "1")]))
    [(False, ['a', 'x', '1']), (False, ['', 'y', '1']), (True, ['b', 'y', '1'])]
    """
    repeats = [0, *(int(np.argmin(np.equal(row, above))) for above, row in pairwise(rows))]
    within_group = max(repeats)
    for row, count in zip(rows, repeats, strict=False):
        yield row is not rows[0] and count < within_group, [""] * count + list(row[count:])
