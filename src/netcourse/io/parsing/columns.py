"""Sorts a table's columns into nodes, the design of the study, and the rest."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

import numpy as np

from netcourse.core.errors import InputError
from netcourse.core.wording import listed
from netcourse.io.parsing.headings import BOOKKEEPING, DESIGN, SETTING, is_derived, role_of, words
from netcourse.io.parsing.numbers import is_missing
from netcourse.io.parsing.samples import Sample
from netcourse.io.parsing.tables import Table
from netcourse.io.parsing.times import Time


def spare_columns(table: Table, *roles: str) -> list[int]:
    """The columns that give neither the time, the design nor one of these roles."""
    taken = {table.roles[role]: role for role in ("time", *DESIGN, *roles) if role in table.roles}
    spare = [column for column in range(len(table.headings)) if column not in taken]
    for column, role in taken.items():
        for twin in (c for c in spare if table.headings[c].casefold() == table.headings[column].casefold()):
            raise InputError(
                f"{table.origin}: {table.columns[column]} and {table.columns[twin]} both give the {role}. Keep one, "
                "and put tables that stand side by side below each other or on sheets of their own."
            )
    return spare


def node_columns(table: Table, wanted: Collection[str]) -> list[int]:
    """The columns that hold measurements. A column that the user names as a node is one."""
    all_words, times = set(map(words, table.headings)), table.times(table.roles["time"])
    perturbed = table.labels(table.roles["perturbed"]) if "perturbed" in table.roles else []
    named = {*wanted, *perturbed} - {""}

    def is_node(column: int) -> bool:
        heading = table.headings[column]
        if heading in named:
            return True
        if not table.is_numeric(column) or is_derived(heading, all_words) or _marks_courses(table, column, times):
            return False
        if not heading and column > 0:
            row = next(row for row, cell in enumerate(table.labels(column)) if cell)
            raise table.error(row, column, "this number has no heading. Name its node, or delete the stray cell")
        name = words(heading)
        if BOOKKEEPING.fullmatch(name) or SETTING.fullmatch(name) or role_of(heading) in ("time", *DESIGN):
            return heading == "T" or (heading.isupper() and _looks_measured(table.labels(column)))
        return True

    spare = spare_columns(table)
    nodes = list(filter(is_node, spare))
    if others := [table.headings[c] or table.columns[c] for c in sorted(set(spare) - set(nodes))]:
        table.notes.append(f"Not nodes, going by their headings or their cells: {listed(others)}.")
    if not nodes:
        raise InputError(f"{table.origin} has no column of measurements. Give each node a column of numbers.")
    return nodes


def _looks_measured(cells: list[str]) -> bool:
    """Gene symbols may spell such words as RUN and AGE, but their values seldom repeat and are no row numbers."""
    return 2 * len(set(cells)) > len(cells) and not all(cell.isdigit() for cell in cells)


def _marks_courses(table: Table, column: int, times: Sequence[Time]) -> bool:
    """Whether a column has several values that each last through all times, as doses do and measurements do not."""
    cells = table.cells[:, column].tolist()
    levels = set(cells)
    if not 1 < len(levels) <= len(cells) / 3 or any(map(is_missing, levels)):
        return False
    moments = len(set(times))
    return moments > 2 and len(set(zip(cells, times, strict=True))) == len(levels) * moments


class Rows:
    """What the rows of a table say of their samples. Of the `others` columns, possible conditions are kept."""

    def __init__(self, table: Table, others: Iterable[int], times: Sequence[Time] | None = None) -> None:
        self.table = table
        self.times = times or table.times(table.roles["time"])
        self.design = {role: table.labels(table.roles[role]) for role in DESIGN if role in table.roles}
        self.settings = {table.headings[c]: table.labels(c) for c in others if _is_setting(table, c, self.times)}
        _fill_down(self.design)
        if "remaining" in self.design and "%" in table.headings[table.roles["remaining"]]:
            self.design["remaining"] = [re.sub(r"(?<=\d)(?=;|$)", "%", left) for left in self.design["remaining"]]

    def groups(self) -> list[list[int]]:
        """The rows that agree in time, design and settings, whatever their case."""
        columns = (map(str.casefold, labels) for labels in (*self.design.values(), *self.settings.values()))
        groups = defaultdict(list)
        for row, key in enumerate(zip(self.times, *columns, strict=True)):
            groups[key].append(row)
        return list(groups.values())

    def sample(self, row: int) -> Sample:
        """The sample of one row."""
        return Sample(
            f"{self.table.origin}, {self.table.rows[row]}",
            self.times[row],
            {role: labels[row] for role, labels in self.design.items()},
            {heading: labels[row] for heading, labels in self.settings.items()},
        )

    def samples(self) -> list[Sample]:
        """The sample of each row."""
        return list(map(self.sample, range(len(self.times))))


def _is_setting(table: Table, column: int, times: Sequence[Time]) -> bool:
    name = words(table.headings[column])
    if name in ("sample", "sample name"):
        return "experiment" not in table.roles
    if (name and BOOKKEEPING.fullmatch(name)) or role_of(name) == "replicate":
        return False
    known = SETTING.fullmatch(name) or role_of(name) in DESIGN
    return bool(known) or not table.is_numeric(column) or _marks_courses(table, column, times)


def _fill_down(design: dict[str, list[str]]) -> None:
    """Where only an experiment's first row names it, as merged cells do, what that row says holds for the rest."""
    names = design.get("experiment", [])
    named = [name for name in names if name]
    if not names or not names[0] or len(set(named)) < len(named):
        return
    for row in np.flatnonzero(np.array(names) == ""):
        for role in design.keys() - {"treatment", "dose"}:
            design[role][row] = design[role][row] or design[role][row - 1]
