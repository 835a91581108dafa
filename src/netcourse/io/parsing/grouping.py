"""Sorts samples into experiments."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

import numpy as np

from netcourse.core.arrays import Bools, Ints
from netcourse.core.errors import InputError
from netcourse.core.wording import listed
from netcourse.io.parsing import names
from netcourse.io.parsing.design import CELLS_OTHERWISE, Design, crowding
from netcourse.io.parsing.knockdowns import Perturbed
from netcourse.io.parsing.labels import Labels, codes, count_distinct, first_rows, mapped, occurrence, parts
from netcourse.io.parsing.limits import check_limit
from netcourse.io.parsing.treatments import Doses
from netcourse.io.parsing.vocabulary import GROUP, SETTING, words

REMEDY = "Name each row's time course in a column headed 'experiment', or give --column experiment=HEADING."


@dataclass(frozen=True, eq=False)
class Group:
    """The rows of one experiment.

    Attributes:
        name: The parts of its name.
        labels: The labels without a role that set it apart.
        start: Rows of other experiments that stand for its first time.
    """

    rows: Ints
    name: tuple[str, ...] = ()
    labels: tuple[str, ...] = ()
    start: Ints | None = None

    def split(self, pieces: Iterable[Ints], name: Callable[[int], str]) -> list[Group]:
        """A group for each piece, named after its first row."""
        pieces = list(pieces)
        if len(pieces) == 1:
            return [self]
        return [replace(self, rows=rows, name=(*self.name, name(int(rows[0])))) for rows in pieces]


def experiments(design: Design, copies: Bools, by_condition: bool, notes: list[str]) -> list[Group]:
    """Split by the labels that name courses, then by whatever else sets them apart. `copies` never begin a course."""
    labels = design.sheet, design.experiment, design.context, design.subject, design.perturbed
    check_limit(count_distinct(*labels), "experiments", design.samples.place(0).rpartition(",")[0], REMEDY)
    groups = _named(design)
    for own, kind in ((design.context, "context"), (design.subject, "subject")):
        groups = [part for group in groups for part in _by_identity(group, own, design.samples.headings.get(kind, ""))]
    groups = [part for group in groups for part in _by_knockdown(group, design)]
    for heading, own in sorted(design.others.items()):
        groups = _by_setting(groups, heading, own, design, notes)
    groups = [part for group in groups for part in _by_treatment(group, design, copies, by_condition)]
    if "sample" in design.samples.labels and not design.cells:
        stems = mapped(names.stem, design.samples["sample"])
        if any(_hides_groups(group.rows, stems, design) for group in groups):
            groups = _by_setting(groups, "", stems, design, notes)
    if design.cells or by_condition:
        return groups
    return [part for group in groups for part in _by_run(group, design, copies, notes)]


def _named(design: Design) -> list[Group]:
    pieces = parts(np.arange(len(design.times)), design.sheet, design.experiment)
    keys = [(design.sheet[rows[0]], design.experiment[rows[0]]) for rows in pieces]
    uses, named = Counter(name for _, name in keys), {sheet for sheet, name in keys if name}
    groups = []
    for rows, (sheet, name) in zip(pieces, keys, strict=True):
        if not name and sheet in named and np.ptp(design.times[rows]) + design.times[rows[0]] > design.times.min():
            raise InputError(
                f"{design.samples.place(rows[0])}: the experiment is not named, while others are. Name it."
            )
        groups.append(Group(rows, (name,) if name and uses[name] == 1 else (sheet, name)))
    return groups


def _by_identity(group: Group, labels: Labels, heading: str) -> list[Group]:
    return group.split(parts(group.rows, labels), lambda row: f"{heading} " * labels[row].isdigit() + labels[row])


def _by_knockdown(group: Group, design: Design) -> list[Group]:
    def name(row: int) -> str:
        perturbed: Perturbed = design.perturbed[row]
        return " + ".join(f"{n} perturbed" if left is None else f"{n} at {100 * left:.4g} %" for n, left in perturbed)

    pieces = parts(group.rows, design.perturbed)
    if not design.experiment[group.rows[0]]:
        return [replace(group, rows=rows, name=(*group.name, name(rows[0]))) for rows in pieces]
    return group.split(pieces, name) if design.cells or _are_courses(pieces, design) else [group]


def _are_courses(pieces: list[Ints], design: Design) -> bool:
    """Whether several pieces run side by side. Beside them may stand samples of the first time alone."""
    if len(pieces) < 2 or 2 * len(pieces) > sum(map(len, pieces)) + 1:
        return False
    moments = [set(design.times[rows].tolist()) for rows in pieces]
    first = min(map(min, moments))
    courses = [own for own in moments if own != {first}]
    uses = Counter(time for own in courses for time in own)
    if len(courses) < 2 or min(map(len, courses)) < 2:
        return False
    return all(first in own for own in courses) or all(2 * sum(uses[t] > 1 for t in own) >= len(own) for own in courses)


def _overlap(pieces: list[Ints], design: Design) -> bool:
    """Whether several pieces all span some stretch of time."""
    times = [design.times[rows] for rows in pieces]
    return len(pieces) > 1 and bool(max(map(np.min, times)) < min(map(np.max, times)))


def _by_setting(groups: list[Group], heading: str, labels: Labels, design: Design, notes: list[str]) -> list[Group]:
    """Split by a column without a role where it marks whole courses. Where it tells samples apart otherwise, say so."""

    def split(group: Group, pieces: list[Ints]) -> list[Group]:
        own = group.split(
            pieces, lambda row: labels[row] if labels[row] in (heading, "") else f"{heading} {labels[row]}"
        )
        return [replace(part, labels=(*part.labels, labels[part.rows[0]])) for part in own]

    column = f"The column {heading!r}" if heading else "The first part of the samples' names"
    if 2 * count_distinct(labels) > len(labels) + 1 or (design.cells and not SETTING.fullmatch(words(heading))):
        notes += [f"{column} is not used. --column ROLE={heading} gives it a role."] * bool(heading)
        return groups
    pieces = [parts(group.rows, labels) for group in groups]
    lasting = bool(GROUP.fullmatch(words(heading)))
    courses = [_are_courses(own, design) or (lasting and _overlap(own, design)) for own in pieces]
    if not any(courses):
        notes += [f"{column} sets no courses apart. --column ROLE={heading} gives it a role."] * bool(heading)
        return [split(g, own)[0] if len(own) == 1 else g for g, own in zip(groups, pieces, strict=True)]
    remedy = (
        f" If it is a treatment, give --column treatment={heading}; if it means nothing, --column ignore={heading}."
    )
    notes.append(f"{column} tells experiments apart." + remedy * bool(heading))
    return [
        part
        for group, own, apart in zip(groups, pieces, courses, strict=True)
        for part in (split(group, own) if apart or len(own) == 1 or not np.ptp(design.times[group.rows]) else [group])
    ]


def _hides_groups(rows: Ints, stems: Labels, design: Design) -> bool:
    """Whether the samples' names differ in more than what the replicates' labels say."""
    replicates, stems = design.replicate[rows], stems[rows]
    twins = count_distinct(design.times[rows], replicates) < len(rows)
    return twins or 1 < count_distinct(stems) < count_distinct(stems, replicates)


def has_one_protocol(rows: Ints, design: Design) -> bool:
    """Whether all rows of a time have the same treatments."""
    times = design.times[rows]
    return count_distinct(times, design.treatments[rows]) == count_distinct(times)


def _by_treatment(group: Group, design: Design, copies: Bools, always: bool) -> list[Group]:
    """Treatments that differ at one time belong to different courses. Otherwise they start and stop within one."""

    def name(row: int) -> str:
        doses: Doses = design.treatments[row]
        return " + ".join(f"{label} {dose:g}".removesuffix(" 1") for label, dose in doses) or "untreated"

    pieces = parts(group.rows, design.treatments)
    if always:
        return [replace(group, rows=rows, name=(*group.name, name(rows[0]))) for rows in pieces]
    if has_one_protocol(group.rows, design):
        return [group]
    times = design.times[group.rows]
    runs = [] if design.experiment[group.rows[0]] or design.cells else _runs(group, design, copies)
    whole = all(design.times[rows[0]] == times.min() and has_one_protocol(rows, design) for rows in runs)
    if whole and any(count_distinct(design.treatments[rows]) > 1 for rows in runs):
        return [group]
    second = np.unique(times)[:2].max()
    early = all(design.times[rows].min() <= second for rows in pieces)
    if design.cells or times.max() == second or (early and _are_courses(pieces, design)):
        return group.split(pieces, name)
    later = [rows for rows in pieces if design.times[rows].max() > times.min()]
    return group.split(pieces, name) if len(later) == 1 else [group]


def _runs(group: Group, design: Design, copies: Bools) -> list[Ints]:
    """The rows cut wherever time falls back, if that gives courses that overlap and no column names replicates."""
    rows = group.rows[~copies[group.rows]]
    if not len(rows) or design.replicate[rows[0]]:
        return []
    times = design.times[rows]
    cuts = np.flatnonzero(np.diff(times) < 0) + 1
    if not len(cuts) or times[np.append(0, cuts)].max() >= times[np.append(cuts, 0) - 1].min():
        return []
    check_limit(len(cuts), "experiments", design.samples.place(0).rpartition(",")[0], REMEDY)
    return np.split(group.rows, np.searchsorted(group.rows, rows[cuts]))


def _by_run(group: Group, design: Design, copies: Bools, notes: list[str]) -> list[Group]:
    """Where nothing else says why times repeat, a course begins wherever time falls back."""
    rows, plain = group.rows[~copies[group.rows]], has_one_protocol(group.rows, design)
    if not len(rows) or design.experiment[rows[0]] or ("perturbed" in design.samples.labels and plain):
        return [group]
    repeats = codes(design.replicate[rows], design.batch[rows] if plain else design.sheet[rows])
    order = np.argsort(repeats, kind="stable")
    visits = codes(repeats[order], design.times[rows[order]])
    arrivals = np.flatnonzero(np.diff(visits, prepend=-1))
    returns = rows[order[arrivals[occurrence(visits[arrivals]) > 0]]]
    if not len(returns):
        return [group]
    if runs := _runs(group, design, copies):
        notes.append("A new experiment begins wherever time falls back. If they are replicates, add that column.")
        numbers = {int(own[0]): number for number, own in enumerate(runs, 1)}
        return group.split(runs, lambda row: f"run {numbers[row]}")
    if not plain or crowding(design.times[rows], repeats) >= CELLS_OTHERWISE:
        return [group]
    spare, row = listed(map(repr, design.others)), int(returns.min())
    raise InputError(
        f"{design.samples.place(row)}: the time {design.times[row]:g} comes again, and the order "
        f"of the rows does not show whether as a replicate or in another experiment. {REMEDY}"
        + f" These columns have no role: {spare}."
        * bool(spare)
    )


def first_row_of_each_time(rows: Ints, design: Design) -> Ints:
    """One of the rows for each of their times, in the order of time."""
    firsts = rows[first_rows(codes(design.times[rows]))]
    return firsts[np.argsort(design.times[firsts])]
