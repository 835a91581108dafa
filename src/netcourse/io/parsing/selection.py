"""Chooses the nodes to keep."""

import re
from collections.abc import Collection, Iterable
from dataclasses import replace

import numpy as np

from netcourse.core.courses import TimeCourses
from netcourse.core.errors import InputError
from netcourse.core.knowledge import Pairs
from netcourse.core.wording import listed
from netcourse.io.parsing.scales import stacked

MAX_NODES = 2000
CUT_DOWN = "Keep fewer with --nodes, --regulators or --most-variable."

_CATALOGUE = 20
_DATE = re.compile(r"\d{1,2}[-. ]+(jan|feb|mar|mrz|apr|sep|oct|okt|nov|dec|dez)|\d{4}-\d\d-\d\d.*", re.IGNORECASE)


def spelt_as_in(data: TimeCourses, names: Collection[str], catalogue: bool = False) -> list[str]:
    """The data's nodes of these names, in any case. A long `catalogue` may also list nodes that the data lacks."""
    known = {node.casefold(): node for node in data.nodes} | {node: node for node in data.nodes}
    found = {name: known.get(name) or known.get(name.casefold()) for name in map(str, names)}
    if not (catalogue and len(found) > _CATALOGUE and any(found.values())):
        for name in (name for name, node in found.items() if node is None):
            data.index(name)
    return list(dict.fromkeys(filter(None, found.values())))


def known_pairs(data: TimeCourses, pairs: Pairs) -> Pairs:
    """The pairs between the data's nodes, in its spelling. Lists of edges are catalogues."""
    if not isinstance(pairs, Iterable) or not all(isinstance(pair, list | tuple) for pair in pairs):
        raise InputError("Give each known edge as a (source, target) pair.")
    nodes = spelt_as_in(data, [name for pair in pairs for name in pair], catalogue=True)
    known = {node.casefold(): node for node in nodes} | {node: node for node in nodes}
    spelt = ([known.get(name) or known.get(name.casefold(), "") for name in map(str, pair)] for pair in pairs)
    return [pair for pair in spelt if all(pair)]


def check_size(data: TimeCourses) -> None:
    """Refuse what no method can fit."""
    if len(data.nodes) > MAX_NODES:
        raise InputError(f"There are {len(data.nodes):,} nodes, and a network can have {MAX_NODES:,}. {CUT_DOWN}")


def choose(
    data: TimeCourses, nodes: Collection[str] | None, regulators: Collection[str] | None, most_variable: int | None
) -> TimeCourses:
    """The nodes that were asked for, less those that never change."""
    if most_variable is not None and most_variable < 1:
        raise InputError(f"--most-variable must be 1 or more, not {most_variable}.")
    notes, kept, changing = list[str](), set(data.nodes), _changing(data)
    if nodes is not None or most_variable or (regulators is not None and len(kept) > MAX_NODES):
        kept = {*spelt_as_in(data, nodes or ()), *spelt_as_in(data, regulators or (), catalogue=True)}
        if most_variable:
            kept.update([node for node in _by_variance(data) if node in changing][:most_variable])
            kept.update(node for course in data.courses for node in course.perturbed)
        notes.append(f"Kept {len(kept):,} of the {len(data.nodes):,} nodes.")
    if idle := [node for node in data.nodes if node in kept and node not in changing]:
        notes.append(f"Left out, because they are empty or never change within an experiment: {listed(idle)}.")
    names = [node for node in data.nodes if node in kept and node in changing]
    if dates := list(filter(_DATE.fullmatch, names)):
        notes.append(f"These look like gene names that a spreadsheet turned into dates: {listed(dates)}.")
    if lost := sorted({node for course in data.courses for node in course.perturbed} - set(names)):
        notes.append(f"The knockdowns of nodes that are left out count as treatments: {listed(lost)}.")
    return replace(data.select(names), notes=(*data.notes, *notes))


def _changing(data: TimeCourses) -> set[str]:
    """The nodes that change within some course, or that are perturbed and differ between courses."""
    samples = [course.values.reshape(-1, len(data.nodes)) for course in data.courses]
    highest, lowest = (np.array([pick.reduce(values) for values in samples]) for pick in (np.fmax, np.fmin))
    perturbed = np.any([data.held(course) for course in data.courses], axis=0)
    changing = (highest > lowest).any(axis=0) | (perturbed & (np.fmax.reduce(highest) > np.fmin.reduce(lowest)))
    return {node for node, changes in zip(data.nodes, changing, strict=True) if changes}


def _by_variance(data: TimeCourses) -> list[str]:
    """Nodes from the most variable down. Levels are compared as logarithms, offset so that faint ones do not win."""
    values = np.sort(stacked(data), axis=0)
    if data.scale == "linear" and np.nanmin(values) >= 0 and (values > 0).any():
        values = np.log(values + np.median(values[values > 0]))
    variance = np.ma.masked_invalid(values).var(axis=0).filled(0)
    return [node for _, node in sorted(zip((-variance).tolist(), data.nodes, strict=True))]
