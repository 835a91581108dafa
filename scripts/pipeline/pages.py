"""Tables as pages that a browser shows."""

from pathlib import Path
from typing import Any

import pandas as pd
from jinja2 import Environment, FileSystemLoader, StrictUndefined

_TEMPLATES = Path(__file__).parents[2] / "workflow" / "report"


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


def write_page(path: str, template: str, **content: Any) -> None:
    environment = Environment(loader=FileSystemLoader(_TEMPLATES), autoescape=True, undefined=StrictUndefined)
    environment.filters["cell"] = format_cell
    Path(path).write_text(environment.get_template(template).render(content), encoding="utf-8")


def write_table_page(path: str, title: str, caption: str, table: pd.DataFrame) -> None:
    write_page(path, "table.html", title=title, caption=caption, table=table.to_dict("split"))
