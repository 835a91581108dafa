"""Chooses the nodes to keep."""

import heapq
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from netcourse.core.arrays import Bools, Floats
from netcourse.core.courses import TimeCourses
from netcourse.core.errors import InputError, unknown
from netcourse.core.wording import listed
from netcourse.io.parsing.labels import speller

MAX_NODES = 2000
CUT_DOWN = "Keep fewer with --nodes, --regulators or --most-variable."

_CATALOGUE = 20
_VALUES_SAMPLED = 100_000
_DATE = re.compile(r"\d{1,2}[-. ]+(jan|feb|mar|mrz|apr|sep|oct|okt|nov|dec|dez)|\d{4}-\d\d-\d\d.*", re.IGNORECASE)


@dataclass(frozen=True)
class Choice:
    """The nodes that the user asks for, as in `netcourse.read`."""

    nodes: Collection[str] | None = None
    regulators: Collection[str] | None = None
    most_variable: int | None = None

    def __post_init__(self) -> None:
        if self.most_variable is not None and self.most_variable < 1:
            raise InputError(f"--most-variable must be 1 or more, not {self.most_variable}.")

    def narrows(self, count: int) -> bool:
        """Whether it keeps only some of so many nodes."""
        return self.nodes is not None or bool(self.most_variable) or (self.regulators is not None and count > MAX_NODES)

    def named(self, nodes: Sequence[str]) -> list[str]:
        """Those of these nodes that it names. A name that is none of them is refused."""
        return [*_spelt(nodes, self.nodes or (), False), *_spelt(nodes, self.regulators or (), True)]


def _spelt(nodes: Sequence[str], names: Collection[str], catalogue: bool) -> list[str]:
    """The nodes of these names, in any case. A long `catalogue` may also list others."""
    if not names:
        return []
    spell = speller(nodes)
    found = {name: spell(name) for name in map(str, names)}
    if not (catalogue and len(found) > _CATALOGUE and any(found.values())):
        for name in (name for name, node in found.items() if not node):
            raise unknown("node", name, nodes)
    return list(dict.fromkeys(filter(None, found.values())))


def kept_regulators(data: TimeCourses, names: Collection[str]) -> list[str]:
    """Of the regulators that `read` was given, those that it kept, in the data's spelling."""
    if kept := list(dict.fromkeys(filter(None, map(speller(data.nodes), map(str, names))))):
        return kept
    raise InputError(f"None of the regulators is among the nodes that change: {listed(names)}. Name others.")


def known_pairs(data: TimeCourses, pairs: Collection[Sequence[Any]]) -> list[list[Any]]:
    """The edges between the data's nodes, in its spelling, with any signs. Lists of edges are catalogues."""
    if not isinstance(pairs, Iterable) or not all(isinstance(pair, list | tuple) for pair in pairs):
        raise InputError("Give each known edge as a (source, target) pair, or as (source, target, sign).")
    spell = speller(_spelt(data.nodes, [name for pair in pairs for name in pair[:2]], catalogue=True))
    spelt = ([*map(spell, map(str, pair[:2])), *pair[2:]] for pair in pairs)
    return [pair for pair in spelt if all(pair[:2])]


def check_size(data: TimeCourses) -> None:
    """Refuse what no method can fit."""
    if len(data.nodes) > MAX_NODES:
        raise InputError(f"There are {len(data.nodes):,} nodes, and a network can have {MAX_NODES:,}. {CUT_DOWN}")


def choose(data: TimeCourses, choice: Choice, faults: Mapping[str, str]) -> TimeCourses:
    """The nodes that were asked for, less those that never change. A fault in one of them is raised."""
    notes, changing, named = list[str](), _changing(data), choice.named(data.nodes)
    perturbed = {node for course in data.courses for node in course.perturbed}
    columns: Sequence[int] = range(len(data.nodes))
    if choice.narrows(len(data.nodes)):
        kept = {*named, *(_most_variable(data, changing, choice.most_variable) if choice.most_variable else ())}
        kept |= perturbed if choice.most_variable else set()
        columns = [column for column, node in enumerate(data.nodes) if node in kept]
        notes.append(f"Kept {len(kept):,} of the {len(data.nodes):,} nodes.")
    for column in (column for column in columns if data.nodes[column] in faults):
        raise InputError(faults[data.nodes[column]])
    if idle := [data.nodes[column] for column in columns if not changing[column]]:
        notes.append(f"Left out, because they are empty or never change within an experiment: {listed(idle)}.")
    if idle_regulators := [node for node in named if node in idle and choice.regulators]:
        notes.append(f"Went on without these, although they were asked for: {listed(idle_regulators)}.")
    names = [data.nodes[column] for column in columns if changing[column]]
    if dates := [name for name in names if name[0].isdigit() and _DATE.fullmatch(name)]:
        notes.append(f"These look like gene names that a spreadsheet turned into dates: {listed(dates)}.")
    if lost := sorted(perturbed.difference(names)):
        notes.append(f"The knockdowns of nodes that are left out count as treatments: {listed(lost)}.")
    if lost := sorted({node for blocked in data.targets.values() for node in blocked}.difference(names)):
        notes.append(f"These targets are left out, so the effects of their drugs are learnt: {listed(lost)}.")
    return replace(data if len(names) == len(data.nodes) else data.select(names), notes=(*data.notes, *notes))


def _rows(data: TimeCourses) -> list[Floats]:
    return [course.values.reshape(-1, len(data.nodes)) for course in data.courses]


def _changing(data: TimeCourses) -> Bools:
    """The nodes that change within some course, or that are perturbed and differ between courses."""
    changing, perturbed = np.zeros((2, len(data.nodes)), bool)
    highest, lowest = np.full((2, len(data.nodes)), np.nan)
    for course, values in zip(data.courses, _rows(data), strict=True):
        high, low = np.fmax.reduce(values), np.fmin.reduce(values)
        changing |= high > low
        highest, lowest = np.fmax(highest, high), np.fmin(lowest, low)
        perturbed[[data.index(node) for node in course.perturbed]] = True
    changing |= perturbed & (highest > lowest)
    return changing


def _most_variable(data: TimeCourses, changing: Bools, count: int) -> list[str]:
    """Levels are compared as logarithms, offset by the median level so that faint ones do not win."""
    blocks, offset = _rows(data), 0.0
    if data.scale == "linear" and not any((values < 0).any() for values in blocks):
        step = max(sum(values.size for values in blocks) // _VALUES_SAMPLED, 1)
        columns = sorted(range(len(data.nodes)), key=data.nodes.__getitem__)[:: min(step, len(data.nodes) // 200 + 1)]
        sample = np.concatenate([values[:, columns].ravel() for values in blocks])
        offset = float(np.median(sample[sample > 0])) if (sample > 0).any() else 1.0
    counts, sums, squares = np.zeros((3, len(data.nodes)))
    for row in (rows for values in blocks for rows in np.array_split(values, values.size // 2**20 + 1)):
        logs = np.log(row + offset) if offset else row.copy()
        missing = np.isnan(logs)
        logs[missing] = 0
        counts += len(logs) - missing.sum(axis=0)
        sums += logs.sum(axis=0)
        squares += np.einsum("ij,ij->j", logs, logs)
    counts = np.maximum(counts, 1)
    # In single precision, so that the order of the sums cannot break a tie.
    variance = np.where(changing, squares / counts - (sums / counts) ** 2, -np.inf).astype(np.float32)
    best = np.flatnonzero(changing & (variance >= np.sort(variance)[-min(count, len(variance))]))
    return [node for _, node in heapq.nsmallest(count, ((-variance[c], data.nodes[c]) for c in best))]
