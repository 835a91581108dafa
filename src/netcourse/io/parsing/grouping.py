"""Sorts samples into experiments and replicates."""

import zlib
from collections import Counter
from collections.abc import Callable, Hashable, Iterable
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from netcourse.core.arrays import Bools, Floats
from netcourse.core.courses import Course, TimeCourses, natural_key
from netcourse.core.errors import InputError
from netcourse.core.wording import listed
from netcourse.io.parsing.conditions import Condition, conditions
from netcourse.io.parsing.samples import Measurements, Sample, spellings
from netcourse.io.parsing.times import in_one_unit

_REMEDY = "Name each row's time course in a column headed 'experiment'."


class _Row(NamedTuple):
    sample: Sample
    time: float
    condition: Condition
    values: Floats
    censored: Bools

    @property
    def replicate(self) -> str:
        return self.sample.design.get("replicate", "").casefold()

    @property
    def measured(self) -> bool:
        return bool(np.isfinite(self.values).any())


class _Group(NamedTuple):
    """Rows that may be one experiment, with the parts of its name."""

    name: tuple[str, ...]
    rows: list[_Row]

    @property
    def title(self) -> str:
        unnamed = "vehicle" if "perturbed" in self.rows[0].sample.design else "course"
        return ", ".join(filter(None, self.name)) or unnamed

    def split(self, parts: dict[str, list[_Row]]) -> list[_Group]:
        return [_Group((*self.name, name), rows) for name, rows in parts.items()]


def time_courses(found: Measurements, notes: list[str]) -> TimeCourses:
    """Group by sheet and experiment, or else by what was perturbed; then by whatever else sets courses apart."""
    samples = found.samples
    times, unit = in_one_unit([s.time for s in samples], [s.place for s in samples], found.time_unit)
    censored = np.zeros(found.values.shape, bool) if found.censored is None else found.censored
    rows = list(
        map(
            _Row, samples, times.tolist(), conditions(samples, found.nodes, notes), found.values, censored, strict=False
        )
    )
    groups = _named_groups(rows)
    groups = [part for group in groups for part in _by_context(group)]
    for heading in dict.fromkeys(heading for sample in samples for heading in sample.settings):
        groups = [part for group in groups for part in _by_setting(group, heading, notes)]
    groups = [part for group in groups for part in _by_run(group, notes)]
    groups = [part for group in groups for part in _by_treatment(group)]
    if empty := [group for group in groups if not any(row.measured for row in group.rows)]:
        notes.append(f"Left out the experiments that have no values: {listed(group.title for group in empty)}.")
    courses = tuple(_course(group, notes) for group in groups if any(row.measured for row in group.rows))
    repeats = Counter(course.name for course in courses)
    named = (replace(c, name=f"{c.name} ({n})") if repeats[c.name] > 1 else c for n, c in enumerate(courses, 1))
    return TimeCourses(tuple(found.nodes), tuple(named), time_unit=unit)


def _by[Key: Hashable](rows: Iterable[_Row], key: Callable[[_Row], Key]) -> dict[Key, list[_Row]]:
    parts: dict[Key, list[_Row]] = {}
    for row in rows:
        parts.setdefault(key(row), []).append(row)
    return parts


def _named_groups(rows: list[_Row]) -> list[_Group]:
    spelt = spellings(row.sample.design.get("experiment", "") for row in rows)

    def key(row: _Row) -> tuple[str, str, Hashable]:
        name = spelt[row.sample.design.get("experiment", "")]
        return row.sample.sheet, name, None if name else row.condition.perturbed

    parts = _by(rows, key)
    uses = Counter(name for _, name, _ in parts)
    groups = []
    for (sheet, name, _), part in parts.items():
        if not name and any(other and sheet == its_sheet for its_sheet, other, _ in parts):
            raise InputError(f"{part[0].sample.place}: the experiment is not named, while others are. Name it.")
        perturbed = " + ".join(
            f"{node} perturbed" if left is None else f"{node} at {100 * left:.4g} %"
            for node, left in part[0].condition.perturbed
        )
        groups.append(_Group((name,) if name and uses[name] == 1 else (sheet, name or perturbed), part))
    return groups


def _by_context(group: _Group) -> list[_Group]:
    parts = _by(group.rows, lambda row: row.sample.design.get("context", ""))
    return group.split(parts) if len(parts) > 1 else [group]


def _are_courses(parts: Iterable[list[_Row]]) -> bool:
    """Whether there are several parts, each with several times, most of which another part has too."""
    slots = [{(row.replicate, row.time) for row in rows} for rows in parts]
    uses = Counter(slot for part in slots for slot in part)
    return all(
        len({time for _, time in part}) > 1 and 2 * sum(uses[s] > 1 for s in part) >= len(part) for part in slots
    )


def _by_setting(group: _Group, heading: str, notes: list[str]) -> list[_Group]:
    spelt = spellings(row.sample.settings.get(heading, "") for row in group.rows)
    parts = _by(group.rows, lambda row: f"{heading} {spelt[row.sample.settings.get(heading, '')]}".strip())
    if not _are_courses(parts.values()):
        return [group]
    notes.append(f"The column {heading!r} tells experiments apart.")
    return group.split(parts)


def _by_run(group: _Group, notes: list[str]) -> list[_Group]:
    """Where nothing else says why times repeat, a course begins wherever time falls back."""
    rows, design = group.rows, group.rows[0].sample.design
    treated = len({row.condition.treatments for row in rows}) > 1
    again = _first_return(rows)
    if again is None or design.get("experiment") or ("perturbed" in design and not treated):
        return [group]
    starts = [0, *(number for number in range(1, len(rows)) if rows[number].time < rows[number - 1].time), len(rows)]
    runs = [rows[start:end] for start, end in pairwise(starts)]
    if "replicate" not in design and max(run[0].time for run in runs) < min(run[-1].time for run in runs):
        notes.append("A new experiment begins wherever time falls back. If they are replicates, add that column.")
        return group.split({f"run {number}": run for number, run in enumerate(runs, 1)})
    if treated:
        return [group]
    raise InputError(
        f"{again.sample.place}: the time {again.time:g} comes again, and the order of the rows does not show whether "
        f"as a replicate or in another experiment. {_REMEDY}"
    )


def _first_return(rows: list[_Row]) -> _Row | None:
    """The first row at which a replicate comes back, with new values, to a time that it had left."""
    for replicate in _by(rows, lambda row: (row.replicate, row.sample.design.get("batch"))).values():
        seen = {replicate[0].time: replicate[0].values.tobytes()}
        for before, row in pairwise(replicate):
            if seen.setdefault(row.time, row.values.tobytes()) != row.values.tobytes() and row.time != before.time:
                return row
    return None


def _by_treatment(group: _Group) -> list[_Group]:
    def name(row: _Row) -> str:
        return " + ".join(f"{label} {dose:g}".removesuffix(" 1") for label, dose in row.condition.treatments)

    parts = _by(group.rows, lambda row: name(row) or "untreated")
    ends = {max(row.time for row in rows) for rows in parts.values()}
    return group.split(parts) if len(ends) == 1 and _are_courses(parts.values()) else [group]


def _course(group: _Group, notes: list[str]) -> Course:
    name, at_time = group.title, dict(sorted(_by(group.rows, lambda row: row.time).items()))
    if len({row.time for row in group.rows if row.measured}) < 2:
        raise InputError(
            f"{group.rows[0].sample.place}: the experiment {name!r} has one time point, and needs at least two. Check "
            "its name and times. If other experiments start from it, repeat its rows under each of their names."
        )
    for rows in at_time.values():
        for row in (row for row in rows if row.condition.treatments != rows[0].condition.treatments):
            raise InputError(f"{row.sample.place}: {name!r} has other treatments at this time elsewhere. {_REMEDY}")
    acting = [dict(rows[0].condition.treatments) for rows in at_time.values()]
    treatments = {label: np.array([now.get(label, 0.0) for now in acting]) for label in sorted(set().union(*acting))}
    slots = _replicates([_without_copies(rows, notes) for rows in at_time.values()])
    values = np.full((len(slots), len(at_time), len(group.rows[0].values)), np.nan)
    censored, batches = np.zeros(values.shape, bool), np.full(values.shape[:2], "", object)
    for replicate, slot in enumerate(slots):
        for time, row in slot.items():
            values[replicate, time], censored[replicate, time] = row.values, row.censored
            batches[replicate, time] = row.sample.design.get("batch", "")
    return Course(
        name,
        np.array(list(at_time)),
        values,
        _perturbed(name, group.rows),
        treatments,
        group.rows[0].sample.design.get("context", ""),
        batches.astype(str) if batches.any() else None,
        censored if censored.any() else None,
    )


def _perturbed(name: str, rows: list[_Row]) -> dict[str, float]:
    """What is perturbed throughout a course. One row is enough to say how much is left."""
    left = dict(rows[0].condition.perturbed)
    for row in rows:
        own = dict(row.condition.perturbed)
        left = {node: own.get(node) if fraction is None else fraction for node, fraction in left.items()}
        if own.keys() != left.keys() or any(fraction not in (None, left[node]) for node, fraction in own.items()):
            raise InputError(
                f"{row.sample.place}: 'perturbed' or 'remaining' changes within the experiment {name!r}. Give all "
                "its rows the same, or give these rows another experiment's name."
            )
    return {node: np.nan if fraction is None else fraction for node, fraction in left.items()}


def _without_copies(rows: list[_Row], notes: list[str]) -> list[_Row]:
    """A row that was pasted twice would pass for a replicate without noise. Rows normalised to 1 are no copies."""
    kept: dict[Hashable, _Row] = {}
    fullest = {row.replicate: row for row in sorted(rows, key=lambda row: np.isfinite(row.values).sum())}
    for number, row in enumerate(rows):
        measured, full = np.isfinite(row.values), fullest[row.replicate]
        if row.replicate and row is not full and (row.values == full.values)[measured].all():
            continue  # In long form, a copy repeats only some nodes.
        varied = len(set(row.values[measured][:100])) > 1
        kept.setdefault((row.replicate, row.values.tobytes()) if varied else number, row)
    if len(kept) < len(rows):
        notes.append("Left out rows that are exact copies of others.")
    return list(kept.values())


def _replicates(at_time: list[list[_Row]]) -> list[dict[int, _Row]]:
    """Each replicate's rows by time. Rows that no label orders are ordered by a hash, never by their place."""
    slots: dict[tuple[str, int], dict[int, _Row]] = {}
    for time, rows in enumerate(at_time):
        for label, repeats in _by(rows, lambda row: row.replicate).items():
            for number, row in enumerate(sorted(repeats, key=lambda row: zlib.crc32(np.sort(row.values).tobytes()))):
                slots.setdefault((label, number), {})[time] = row
    return [slots[slot] for slot in sorted(slots, key=lambda slot: (natural_key(slot[0]), slot[1]))]
