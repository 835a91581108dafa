"""Samples and their values: what every layout is turned into."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from netcourse.core.arrays import Bools, Floats, Ints
from netcourse.core.errors import InputError
from netcourse.io.parsing import vocabulary
from netcourse.io.parsing.labels import Labels, count_distinct, folded, mapped, repeated
from netcourse.io.parsing.limits import check_limit
from netcourse.io.parsing.roles import DESIGN, IDENTITY, Roles
from netcourse.io.parsing.table import Table
from netcourse.io.parsing.times import UNITS
from netcourse.io.parsing.treatments import given


@dataclass(frozen=True, eq=False)
class Samples:
    """When and under what conditions each sample was taken.

    Attributes:
        labels: By role. "time" holds a `Time`, "treatment" a tuple of `Given`, "place" what stands before the
            sample's number in a message, and "sheet" its sheet if there are several.
        others: By heading, the labels that have no role and may set courses apart.
        headings: What the file calls each role.
    """

    numbers: Ints
    labels: dict[str, Labels]
    others: dict[str, Labels] = field(default_factory=dict)
    headings: dict[str, str] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.numbers)

    def __getitem__(self, role: str) -> Labels:
        return self.labels[role] if role in self.labels else repeated(() if role == "treatment" else "", len(self))

    @property
    def columns(self) -> list[Labels]:
        """All that is said of the samples."""
        return [*self.labels.values(), *self.others.values()]

    def place(self, row: int) -> str:
        """Where a sample stands."""
        return f"{self.labels['place'][row]} {self.numbers[row]}"

    def part(self, rows: Ints) -> Samples:
        """These samples, in this order."""
        labels, others = ({key: column[rows] for key, column in kind.items()} for kind in (self.labels, self.others))
        return Samples(self.numbers[rows], labels, others, self.headings)

    def labelled(self, **labels: Labels) -> Samples:
        """With these labels after any that it has in their roles."""
        both = {role: joined([self[role], new]) if role in self.labels else new for role, new in labels.items()}
        return replace(self, labels=self.labels | both)


def joined(columns: Sequence[Labels]) -> Labels:
    """One label from several."""
    return columns[0] if len(columns) == 1 else mapped(lambda *labels: " ".join(filter(None, labels)), *columns)


def described(roles: Roles) -> Samples:
    """What each row of a table says of its sample."""
    table, time = roles.table, roles.one("time")
    labels = {"place": repeated(f"{table.origin}, {table.row_word}", len(table.rows))}
    headings = {}
    for role in ("time", *DESIGN, *IDENTITY):
        if columns := sorted(roles.of(role), key=table.headings.__getitem__):
            labels[role] = joined([table.labels(column) for column in columns])
            headings[role] = " and ".join(table.headings[column] for column in columns)
    if time is not None:
        labels["time"] = table.times(time)
        _check_one_clock(roles, time)
    if labels.pop("dose", None) is not None or "treatment" in labels:
        labels["treatment"] = given(roles)
    if "%" in headings.get("remaining", ""):
        labels["remaining"] = mapped(lambda left: re.sub(r"(?<=\d)(?=;|$)", "%", left), labels["remaining"])
    others = {table.headings[column]: _setting(table, column) for column in roles.of("other")}
    return Samples(table.rows, _filled_down(labels), others, headings)


def _check_one_clock(roles: Roles, time: int) -> None:
    """Columns headed Day and Hour may add up to one time, or the days may be repeats."""
    table, own = roles.table, roles.table.labels(time)
    if time not in roles.guessed or table.headings[time].casefold() not in UNITS:
        return
    for column in (c for c in roles.of("other") if table.headings[c].casefold() in UNITS and table.is_numeric(c)):
        other = table.labels(column)
        if count_distinct(own, other) > max(count_distinct(own), count_distinct(other)):
            first, second = table.headings[time], table.headings[column]
            raise InputError(
                f"{table.origin} has times under both {first!r} and {second!r}. If they add up, give their sum in one "
                f"column. If one numbers the repeats, say so, as in --column time={first} --column replicate={second}."
            )


def _setting(table: Table, column: int) -> Labels:
    """A column of 0 and 1, or of yes and no, gives its heading as the label of the rows that it marks."""
    labels, heading = table.labels(column), table.headings[column]
    if vocabulary.is_switch(labels):
        return mapped(lambda label: heading if label.casefold() in vocabulary.PRESENT else "", labels)
    return labels


def _filled_down(labels: dict[str, Labels]) -> dict[str, Labels]:
    """Where only a course's first row names it, as merged cells do, what that row says holds for the rest."""
    for lead in ("context", "subject", "experiment"):
        named = labels[lead] != "" if lead in labels else np.zeros(1, bool)
        if named[0] and not named.all() and count_distinct(labels[lead][named]) == named.sum():
            first = np.maximum.accumulate(np.where(named, np.arange(len(named)), 0))
            roles = (labels.keys() & DESIGN) - {"treatment"} if lead == "experiment" else {lead}
            labels = labels | {role: np.where(labels[role] == "", labels[role][first], labels[role]) for role in roles}
    return labels


@dataclass(frozen=True, eq=False)
class Measurements:
    """Values of shape (samples, nodes).

    Attributes:
        layout: Its name, for the user.
        censored: Which values are limits, as in `Course`.
        faults: For a node that cannot be used, why not. It matters only if the node is kept.
        quantity: What the file calls its values, such as "Ct".
        captions: What else may say so: the names of files, titles above a table, and a column of units.
        by_condition: Whether each set of treatments is a course, and all start from shared samples, as in MIDAS.
        cells: Whether the source is one that usually holds single cells.
        depths: Each sample's total over all genes, if only some genes were read.
    """

    layout: str
    samples: Samples
    nodes: list[str]
    values: Floats
    censored: Bools | None = None
    faults: dict[str, str] = field(default_factory=dict)
    quantity: str = ""
    captions: tuple[str, ...] = ()
    by_condition: bool = False
    cells: bool = False
    depths: Floats | None = None

    def of_samples(self, rows: Ints) -> Measurements:
        """These samples alone."""
        censored = None if self.censored is None else self.censored[rows]
        depths = None if self.depths is None else self.depths[rows]
        return replace(
            self, samples=self.samples.part(rows), values=self.values[rows], censored=censored, depths=depths
        )

    def of_nodes(self, columns: Sequence[int]) -> Measurements:
        """These nodes alone."""
        censored = None if self.censored is None else self.censored[:, columns]
        return replace(self, nodes=[self.nodes[c] for c in columns], values=self.values[:, columns], censored=censored)


def distinct_nodes(found: Measurements, origin: str, place: Callable[[int], str]) -> Measurements:
    """Of nodes with one name, the one that varies most. If another varies too, the name is a fault."""
    if len(set(found.nodes)) == len(found.nodes):
        return found
    columns, faults = defaultdict(list), dict(found.faults)
    for column, node in enumerate(found.nodes):
        columns[node].append(column)
    for node, own in columns.items():
        if len(own) > 1:
            spread = np.nan_to_num(np.fmax.reduce(found.values[:, own]) - np.fmin.reduce(found.values[:, own]))
            if np.count_nonzero(spread) > 1:
                faults[node] = (
                    f"{origin}, {place(own[0])} and {place(own[1])}: the node name {node!r} is repeated. Give each "
                    "node its own name, and put replicates in rows that a column headed 'replicate' numbers."
                )
            own[0] = own[int(spread.argmax())]
    return replace(found.of_nodes([own[0] for own in columns.values()]), faults=faults)


def combine(parts: Sequence[Measurements]) -> Measurements:
    """All samples over all nodes."""
    if len(parts) == 1:
        return parts[0]
    columns = {node: column for column, node in enumerate(dict.fromkeys(n for part in parts for n in part.nodes))}
    sizes = [len(part.samples) for part in parts]
    check_limit(sum(sizes) * len(columns), "values", "The study")
    values = np.full((sum(sizes), len(columns)), np.nan)
    censored = np.zeros(values.shape, bool)
    for part, size, end in zip(parts, sizes, np.cumsum(sizes), strict=True):
        block = slice(end - size, end), [columns[node] for node in part.nodes]
        values[block], censored[block] = part.values, False if part.censored is None else part.censored
    return replace(
        parts[0],
        layout=" and ".join(dict.fromkeys(part.layout for part in parts)),
        samples=_stacked([part.samples for part in parts]),
        nodes=list(columns),
        values=values,
        censored=censored if censored.any() else None,
        faults={node: fault for part in parts for node, fault in part.faults.items()},
    )


def _stacked(parts: Sequence[Samples]) -> Samples:
    roles = dict.fromkeys(role for part in parts for role in part.labels)
    others = dict.fromkeys(heading for part in parts for heading in part.others)
    headings = {role: heading for part in parts for role, heading in part.headings.items()}
    if len({vocabulary.time_unit(part.headings.get("time", "")) for part in parts}) > 1:
        del headings["time"]
    return Samples(
        np.concatenate([part.numbers for part in parts]),
        {role: np.concatenate([part[role] for part in parts]) for role in roles},
        {name: np.concatenate([part.others.get(name, repeated("", len(part))) for part in parts]) for name in others},
        headings,
    )


def in_one_case(found: Measurements) -> Measurements:
    """Names that differ only in case are one node, unless one sample measured both."""
    if not np.isnan(found.values).any() or len(set(map(folded, found.nodes))) == len(found.nodes):
        return found
    values, commonest, kept = found.values.copy(), dict[str, int](), []
    censored = np.zeros(values.shape, bool) if found.censored is None else found.censored.copy()
    counts, faults = np.isfinite(values).sum(axis=0).tolist(), dict(found.faults)
    for column in sorted(range(len(found.nodes)), key=lambda column: (-counts[column], found.nodes[column])):
        other = commonest.setdefault(folded(found.nodes[column]), column)
        if other == column or np.isfinite(values[:, column] + values[:, other]).any():
            kept.append(column)
            continue
        values[:, other] = np.fmax(values[:, other], values[:, column])
        censored[:, other] |= censored[:, column]
        if found.nodes[column] in faults:
            faults[found.nodes[other]] = faults[found.nodes[column]]
    return replace(found, values=values, censored=censored, faults=faults).of_nodes(sorted(kept))


def with_limits(found: Measurements, notes: list[str]) -> Measurements:
    """Where a cell such as <LOD states no limit, the node's lowest value stands for it."""
    if found.censored is None or not found.censored.any():
        return replace(found, censored=None)
    unstated, values = found.censored & np.isnan(found.values), found.values
    notes.append(f"{found.censored.sum():,} values are only known to lie below a limit.")
    if unstated.any():
        values = np.where(unstated, np.fmin.reduce(values), values)
        notes.append("Where the limit is not stated, it is taken to be the node's lowest value.")
    return replace(found, values=values, censored=found.censored & np.isfinite(values))
