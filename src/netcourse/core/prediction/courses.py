"""Summaries of measured courses, and their values at other times."""

from collections.abc import Sequence

import numpy as np

from netcourse.core.arrays import Floats
from netcourse.core.courses import Course, TimeCourses


def time_span(data: TimeCourses) -> tuple[float, float]:
    """The first and last time of any experiment. `Dynamics.initial` is the state at the first."""
    return min(float(c.times[0]) for c in data.courses), max(float(c.times[-1]) for c in data.courses)


def level_range(data: TimeCourses) -> tuple[Floats, Floats]:
    """Each node's lowest and highest measured mean."""
    means = np.vstack([course.mean for course in data.courses])
    return np.fmin.reduce(means), np.fmax.reduce(means)


def node_spreads(data: TimeCourses) -> Floats:
    """Each node's standard deviation over all samples, or 1 if it has none: a unit that makes nodes comparable."""
    means = np.vstack([course.mean for course in data.courses])
    spreads = np.nanstd(np.where(np.isfinite(means).any(axis=0), means, 0), axis=0)
    return np.where(spreads > 0, spreads, 1.0)


def subdivided(times: Floats, parts: int) -> Floats:
    """The times with each interval cut into equal parts.

    >>> subdivided(np.array([0.0, 1, 3]), 2).tolist()
    [0.0, 0.5, 1.0, 2.0, 3.0]
    """
    return np.interp(np.arange((len(times) - 1) * parts + 1) / parts, np.arange(len(times)), times)


def interpolated(times: Floats, known: Floats, levels: Floats) -> Floats:
    """Levels (known times, nodes) at other times, on straight lines that bridge any NaN. The ends are held."""
    seen = np.isfinite(levels)
    if seen.all():
        position = np.interp(times, known, np.arange(len(known)))
        before, share = position.astype(int), (position % 1)[:, np.newaxis]
        return np.asarray((1 - share) * levels[before] + share * levels[np.minimum(before + 1, len(known) - 1)])
    found = np.full((len(times), levels.shape[1]), np.nan)
    for node in np.flatnonzero(seen.any(axis=0)):
        found[:, node] = np.interp(times, known[seen[:, node]], levels[seen[:, node], node])
    return found


def finite_mean(values: Floats, axis: int | tuple[int, ...] = 0) -> Floats:
    """The mean of the finite values, or NaN if there are none."""
    seen = np.isfinite(values)
    return np.asarray(values.sum(axis=axis, where=seen) / np.where(seen.any(axis=axis), seen.sum(axis=axis), np.nan))


def are_amounts(data: TimeCourses) -> bool:
    """Whether the values are levels of which none is negative."""
    return data.scale == "linear" and not any((course.values < 0).any() for course in data.courses)


def tried_doses(data: TimeCourses, label: str) -> Floats:
    """The distinct doses above 0 at which a treatment was given, in order."""
    doses = np.unique(np.concatenate([course.treatments.get(label, []) for course in data.courses]).astype(float))
    return doses[doses > 0]


def ever_inhibited(data: TimeCourses) -> set[str]:
    """The nodes that some course knocked down, or blocked with a drug."""
    blocked = {node for label in data.treatments for node in data.targets.get(label, ())}
    return blocked.union(*(course.perturbed for course in data.courses))


def top_doses(data: TimeCourses) -> Floats:
    """Each treatment's highest tried dose, or 1 if it was never given."""
    return np.array([max(tried_doses(data, label), default=1.0) for label in data.treatments])


def evenly[Item](items: Sequence[Item], most: int) -> list[Item]:
    """At most so many, evenly spread.

    >>> evenly(range(9), 3)
    [1, 4, 7]
    """
    count = min(most, len(items))
    return [items[(2 * rank + 1) * len(items) // (2 * count)] for rank in range(count)]


def is_control(course: Course) -> bool:
    """Whether nothing was done to it."""
    return not course.perturbed and not any(doses.any() for doses in course.treatments.values())
