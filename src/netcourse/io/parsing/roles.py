"""Gives each column one role: as the user states it, else as its format has it, else by its heading and cells."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

import numpy as np

from netcourse.core.errors import InputError, unknown
from netcourse.core.wording import listed
from netcourse.io.parsing import vocabulary
from netcourse.io.parsing.labels import Labels, count_distinct
from netcourse.io.parsing.numbers import is_missing
from netcourse.io.parsing.table import Table
from netcourse.io.parsing.vocabulary import ranked_role, words

DESIGN = ("experiment", "context", "replicate", "batch", "perturbed", "remaining", "treatment", "dose")
"""The roles that say what was done to a sample."""
IDENTITY = ("subject", "vessel", "cell", "sample")
"""Names of what was sampled. What they become depends on whether they return at several times."""
STATED = ("time", *DESIGN, "node", "value", "sample", "cell", "ignore")
"""The roles that a user can state. Columns may also be "measured", or "other": labels that may set courses apart."""

_ONE_COLUMN = ("time", "experiment", "perturbed", "remaining", "batch", "node", "value", "sample", "cell")
_FEWEST_TIMES = 3


@dataclass(frozen=True)
class Request:
    """What the user says of the tables.

    Attributes:
        stated: The role of each heading.
        nodes: Names of nodes, whatever else they may suggest as headings.
    """

    stated: Mapping[str, str] = field(default_factory=dict)
    nodes: Collection[str] = ()
    decimal: str | None = None

    def role(self, heading: str) -> str:
        """The stated role of a heading, or ""."""
        folded = (role for name, role in self.stated.items() if name.casefold() == heading.casefold())
        return self.stated.get(heading) or next(folded, "")

    def check_headings(self, headings: Collection[str], origin: str) -> None:
        """Refuse a stated heading that no table has."""
        present = {heading.casefold() for heading in headings} if self.stated else set()
        for heading, role in self.stated.items():
            if heading.casefold() not in present:
                raise InputError(f"{origin}: --column {role}={heading}. {unknown('heading', heading, headings)}")


def stated_roles(columns: Mapping[str, str | Collection[str]]) -> dict[str, str]:
    """From the headings of each role to the role of each heading."""
    if not isinstance(columns, Mapping):
        raise InputError(f"Give columns as roles with their headings, such as {{'time': 'Day'}}, not {columns!r}.")
    stated: dict[str, str] = {}
    for name, headings in columns.items():
        if (role := str(name).casefold()) not in STATED:
            raise InputError(f"Write --column ROLE=HEADING. {unknown('role', str(name), STATED)}")
        for heading in map(str, headings if isinstance(headings, list | tuple | set) else [headings]):
            if stated.setdefault(heading, role) != role:
                raise InputError(f"--column gives {heading!r} two roles, {stated[heading]} and {role}. Choose one.")
    return stated


@dataclass(frozen=True)
class Roles:
    """A table with each column's role, and which of them are guesses."""

    table: Table
    roles: list[str]
    guessed: frozenset[int]

    def of(self, *roles: str) -> list[int]:
        """The columns that play these roles."""
        return [column for column, role in enumerate(self.roles) if role in roles]

    def one(self, role: str) -> int | None:
        """The first column that plays a role."""
        return self.roles.index(role) if role in self.roles else None

    def note(self) -> None:
        """Say in the table's notes what was guessed and what is left out."""
        headings, notes = self.table.headings, self.table.notes
        plain = {"time", "node", "value", *DESIGN}
        guesses = [c for c in self.of(*plain) if c in self.guessed and words(headings[c]) != self.roles[c]]
        if guesses:
            roles = ", ".join(f"{self.roles[column]}={headings[column]}" for column in guesses)
            notes.append(f"Guessed these roles: {roles}. --column ROLE=HEADING overrules one.")
        if unused := [headings[c] or self.table.columns[c] for c in self.of("ignore") if c in self.guessed]:
            notes.append(
                f"Left out, going by their headings or cells: {listed(unused)}. --nodes keeps one as a node, and "
                "--column ROLE=HEADING gives it a role."
            )


def time_column(table: Table, request: Request) -> int | None:
    """The column of times, if the table has one."""
    return _by_heading(table, request).one("time")


def describing_roles(table: Table, request: Request) -> Roles:
    """The roles in a table that measures nothing, such as a sample sheet."""
    found = _by_heading(table, request)
    for column in found.of("", "value"):
        found.roles[column] = "ignore" if _is_record(table.headings[column]) else _as_setting(table, column)
    return found


def measuring_roles(table: Table, request: Request) -> Roles:
    """The roles in a table with a column of times: either "measured" columns, or a "node" and "value" columns."""
    found = _by_heading(table, request)
    roles, times = found.roles, table.labels(found.of("time")[0])
    names = {*request.nodes, *(name for c in found.of("perturbed") for name in set(table.labels(c)))} - {""}
    all_words, moments = set(map(words, table.headings)), count_distinct(times)
    for column in sorted(found.guessed):
        heading, role = table.headings[column], roles[column]
        if role != "time" and (heading in names or (role and _is_measured(table, column, role))):
            roles[column] = "value" if role == "value" else "measured"
        elif role in ("", "other"):
            numeric = table.is_numeric(column)
            if _is_record(heading) or (numeric and vocabulary.is_derived(heading, all_words)):
                is_symbol = heading.isupper() and heading.isalnum() and _is_measured(table, column, "ignore")
                roles[column] = "measured" if is_symbol else "ignore"
            elif role or not numeric or _marks_courses(table, column, times, moments):
                roles[column] = _as_setting(table, column)
            else:
                roles[column] = "measured"
            if not heading and column > 0 and numeric:
                row = int(np.flatnonzero(table.labels(column) != "")[0])
                raise table.error(row, column, "this number has no heading. Name its node, or delete the stray cell")
    _settle_form(found)
    return found


def _by_heading(table: Table, request: Request) -> Roles:
    """The roles that are stated, known or suggested by a heading; "" for the other columns."""
    roles = [request.role(heading) or table.known.get(column, "") for column, heading in enumerate(table.headings)]
    stated = {role for heading in table.headings if (role := request.role(heading))} if request.stated else set()
    for column in (c for c, role in table.known.items() if role in stated and role in _ONE_COLUMN):
        roles[column] = request.role(table.headings[column]) or "ignore"
    guessed = frozenset(column for column, role in enumerate(roles) if not role)
    taken: dict[str, int] = {role: column for column, role in enumerate(roles) if role}
    for (_, role), column in sorted((_suggested(table, column), column) for column in guessed):
        heading = table.headings[column]
        if role == "time" and heading in ("H", "MIN", "Min"):
            continue
        if role in taken and role not in ("node", "value") and heading == table.headings[taken[role]]:
            raise InputError(
                f"{table.origin}: {table.columns[taken[role]]} and {table.columns[column]} both give the {role}. Keep "
                "one, and put tables that stand side by side below each other or on sheets of their own."
            )
        if role in taken and role in _ONE_COLUMN:
            roles[column] = "" if role in ("node", "value") else "other"
        elif role:
            roles[column], taken[role] = role, column
        elif vocabulary.SETTING.fullmatch(words(heading)) and not _is_record(heading):
            roles[column] = "other"
    return Roles(table, roles, guessed)


def _suggested(table: Table, column: int) -> tuple[int, str]:
    """Thresholds in qPCR are fractions, so evenly spaced whole numbers under CT are circadian times."""
    heading = table.headings[column]
    if heading == "CT" and "time" not in map(vocabulary.role_of, table.headings):
        cells = set(table.labels(column))
        if all(map(str.isdigit, cells)) and len(set(np.diff(sorted(map(int, cells))))) == 1:
            return 0, "time"
    return ranked_role(heading)


def _is_record(heading: str) -> bool:
    is_bookkeeping = vocabulary.BOOKKEEPING.fullmatch(words(heading)) and not vocabulary.named_scale(heading)
    return bool(is_bookkeeping or vocabulary.THERMOMETER.fullmatch(heading))


def _is_measured(table: Table, column: int, role: str) -> bool:
    """Genes and species may be called T, AGE or ligand, but their values seldom repeat and are no row numbers."""
    heading = table.headings[column]
    if not table.is_numeric(column) or role == "value" or vocabulary.SUMMARY.fullmatch(words(heading)):
        return False
    cells = set(table.labels(column))
    varied, whole = 2 * len(cells) > len(table.rows), all(cell.isdigit() for cell in cells)
    if role == "node":  # Either numbered genes, or a node that is called "protein".
        return varied or not whole
    if words(heading) in (*DESIGN, "temperature", "temp"):
        return False
    if role in ("treatment", "context", "perturbed"):
        return varied
    names_things = role in ("dose", "batch", "vessel", "cell", "subject") or vocabulary.GROUP.fullmatch(words(heading))
    return heading == "T" or (varied and not whole and bool(heading.isupper() or names_things))


def _marks_courses(table: Table, column: int, times: Labels, moments: int) -> bool:
    """Whether a column has several values that each last through the times, as doses do and measurements do not."""
    rows = len(table.rows)
    if moments < _FEWEST_TIMES or not 1 < len(table.cells[column][:300].unique()) <= min(rows, 300) / _FEWEST_TIMES:
        return False
    cells = table.labels(column)
    levels = set(cells)
    if len(levels) > rows / _FEWEST_TIMES or any(map(is_missing, levels)):
        return False
    if vocabulary.names_amount(table.headings[column]) and "0" in levels:  # Its control may hold the only start.
        return count_distinct(cells, times) >= (len(levels) - 1) * (moments - 1) + 1
    pairs = count_distinct(cells, times)
    counts = rows > 30 * moments and all(level.isdigit() for level in levels) and len(levels) > 2
    return pairs == len(levels) * moments and not counts


def _as_setting(table: Table, column: int) -> str:
    return "dose" if vocabulary.names_amount(table.headings[column]) and table.is_numeric(column) else "other"


def _settle_form(found: Roles) -> None:
    """Decide between a row per sample and long form, in which one column names the node of each row."""
    table, roles = found.table, found.roles
    node, values, measured = found.one("node"), found.of("value"), found.of("measured")
    quantities = {vocabulary.replicate_of(table.headings[column])[0] for column in (*values, *measured)}
    stated = any(column not in found.guessed for column in values)
    if node is None and (stated or len(quantities) == 1):
        node = _node_column(found, stated or bool(values))
    if node is not None and not values and len(quantities) > 1:
        named = [column for column in measured if vocabulary.named_scale(table.headings[column])]
        values = named if len(named) == 1 else []
        if not values:
            roles[node], node = _beside_nodes(found, node), None
    if node is None:
        for column in values:
            roles[column] = "measured"
    else:
        roles[node] = "node"
        for column in {*values, *measured}:
            roles[column] = "value" if column in (values or measured) else "ignore"
    if not found.of("value", "measured"):
        raise InputError(
            f"{table.origin} has no column of measurements. Give each node a column of numbers, or name the column "
            "of values with --column value=HEADING."
        )


def _node_column(found: Roles, needed: bool) -> int | None:
    """Beside a single column of values, the one column of text that has no other role names the nodes."""
    table = found.table
    candidates = [
        column
        for column in found.of("other")
        if not table.is_numeric(column)
        and not vocabulary.SETTING.fullmatch(words(table.headings[column]))
        and count_distinct(table.labels(column)) > 1
    ]
    if needed and not candidates:
        candidates = [c for c in found.of("treatment", "subject") if words(table.headings[c]) in ("compound", "id")]
    if len(candidates) > 1 and needed:
        raise InputError(
            f"{table.origin} has one column of values, and its nodes may be named in any of "
            f"{listed(repr(table.headings[column]) for column in candidates)}. Say which with --column node=HEADING."
        )
    return candidates[0] if len(candidates) == 1 else None


def _beside_nodes(found: Roles, column: int) -> str:
    """The role of a column such as "gene" or "species" where several other columns hold numbers."""
    table = found.table
    names, measured = set(table.labels(column)), [table.headings[c] for c in found.of("measured")]
    if column in found.guessed and not found.of("perturbed") and not names.isdisjoint(measured):
        return "perturbed"
    if column in found.guessed and (len(names) == 1 or words(table.headings[column]) in ("species", "cytokine")):
        return "other"
    raise InputError(
        f"{table.origin}: {table.headings[column]!r} names nodes, and their values may be in any of "
        f"{listed(map(repr, measured))}. Say which with --column value=HEADING. If those are the nodes, give "
        f"--column experiment={table.headings[column]}."
    )
