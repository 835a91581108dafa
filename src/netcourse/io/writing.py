"""Tables out: text that a spreadsheet cannot run, and time courses in the layout that `netcourse.read` takes."""

import csv
import re
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from netcourse.core.courses import Course, TimeCourses

if TYPE_CHECKING:
    import pandas as pd

_FORMULA = re.compile(r"'*[=+\-@\t\r]")


def escape(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would take for a formula.

    >>> escape("=SUM(A1)"), unescape(escape("'=SUM(A1)")), escape("ERK")
    ("'=SUM(A1)", "'=SUM(A1)", 'ERK')
    """
    return f"'{text}" if _FORMULA.match(text) else text


def unescape(text: str) -> str:
    """Undo `escape`."""
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


def write_table(table: pd.DataFrame, path: str | Path) -> None:
    """Write UTF-8 with commas if the name ends in .csv, and with tabs otherwise. What is missing is left blank."""
    delimiter = "," if Path(path).suffix.lower() == ".csv" else "\t"
    columns = (_cells(column) for _, column in table.items())
    with Path(path).open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, delimiter=delimiter, lineterminator="\n")
        writer.writerow(escape(str(heading)) for heading in table.columns)
        writer.writerows(zip(*columns, strict=True))


def _cells(column: pd.Series[Any]) -> list[Any]:
    cells: list[Any] = column.astype(object).where(column.notna(), "").tolist()
    if column.dtype.kind in "fiub":
        return cells
    escaped = {cell: escape(cell) for cell in set(cells) if isinstance(cell, str)}
    return list(map(escaped.get, cells, cells, strict=False))


def courses_table(data: TimeCourses) -> pd.DataFrame:
    """A row per sample, with only those optional columns that the design needs. It does not hold `targets`."""
    import pandas as pd

    table = pd.concat([pd.DataFrame(_design(course)) for course in data.courses], ignore_index=True)
    optional = ("context", "batch", "perturbed", "remaining", "treatment")
    unused = [role for role in optional if (table[role] == "").all()]
    unused += ["dose"] if all(np.isin(data.doses(course), (0, 1)).all() for course in data.courses) else []
    unused += ["replicate"] if table["replicate"].max() == 1 else []
    table = table.drop(columns=unused).rename(columns={"time": f"time ({data.time_unit})"} if data.time_unit else {})
    values = np.vstack([course.values.reshape(-1, len(data.nodes)) for course in data.courses])
    measured = pd.DataFrame(values, columns=list(data.nodes))
    below = [np.zeros(c.values.shape, bool) if c.censored is None else c.censored for c in data.courses]
    censored = np.vstack([flags.reshape(-1, len(data.nodes)) for flags in below])
    for column in np.flatnonzero(censored.any(axis=0)):
        cells = zip(values[:, column].tolist(), censored[:, column], strict=True)
        measured[data.nodes[column]] = pd.Series([f"<{value!r}" if flag else value for value, flag in cells])
    return pd.concat([table, measured], axis=1)


def _design(course: Course) -> dict[str, Any]:
    replicates, times, _ = course.values.shape
    left = ["" if np.isnan(fraction) else str(float(fraction)) for fraction in course.perturbed.values()]
    acting = [{label: float(dose[t]) for label, dose in course.treatments.items() if dose[t]} for t in range(times)]
    return {
        "experiment": course.name,
        "context": course.context,
        "replicate": np.repeat(np.arange(1, replicates + 1), times),
        "batch": "" if course.batches is None else course.batches.ravel(),
        "perturbed": ";".join(course.perturbed),
        "remaining": ";".join(left) if any(left) else "",
        "treatment": [";".join(now) for now in acting] * replicates,
        "dose": [";".join(repr(dose).removesuffix(".0") for dose in now.values()) for now in acting] * replicates,
        "time": np.tile(course.times, replicates),
    }
