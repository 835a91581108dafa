"""The fitted course of each experiment, at a cost that suits the size of the data, and how far it misses."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from netcourse.core.arrays import Floats
from netcourse.core.courses import Course, TimeCourses, natural_key
from netcourse.core.network import Network
from netcourse.core.parallel import thread_map
from netcourse.core.prediction.courses import node_spreads, subdivided

_SMOOTH_INTERVALS = 30
_SIMULATED_VALUES = 1e6  # draws × times × nodes × experiments
_DRAWS = (19, 39, 99)  # with these, the first, second and fifth from either end bound a 90 % band
_SLACK = 30  # curves then move by about the width of their line at most


class Curve(NamedTuple):
    """Arrays of shape (times, nodes). Every `parts`-th time is a measured one."""

    times: Floats
    parts: int
    fit: Floats
    lower: Floats
    upper: Floats


def in_natural_order(data: TimeCourses) -> list[Course]:
    """The experiments by context and then by name, so that run 2 comes before run 10."""
    return sorted(data.courses, key=lambda course: (natural_key(course.context), natural_key(course.name)))


def titles(courses: Sequence[Course]) -> list[str]:
    """Each experiment's name, after its context if there are several and the name does not say which."""
    several = len({course.context for course in courses}) > 1
    return [f"{c.context}: {c.name}" if several and c.context not in c.name else c.name for c in courses]


def fit_curves(network: Network, courses: Sequence[Course]) -> list[Curve]:
    """A curve with its 90 % band for each of these experiments, or none if the method gives no dynamics.

    They are the model's own. A prediction may lean on the measured courses, which here would hide where it fails.
    """
    data = network.data
    if network.dynamics is None or data is None:
        return []
    measured = len(data.nodes) * sum(len(course.times) for course in courses)
    finest, model = max(int(_SIMULATED_VALUES / _DRAWS[0] / measured), 1), network.model.alone

    def curve(course: Course) -> Curve:
        parts = min(-(-_SMOOTH_INTERVALS // max(len(course.times) - 1, 1)), finest)
        draws = max((count for count in _DRAWS if count * parts * measured <= _SIMULATED_VALUES), default=_DRAWS[0])
        return Curve(subdivided(course.times, parts), parts, *model.curve(course, parts, draws, slack=_SLACK))

    return thread_map(curve, courses, "Simulating the experiments")


class Misfit(NamedTuple):
    """Squared errors of the fitted curves, with each node in units of its standard deviation.

    Attributes:
        squares, counts: Their sum and number, shape (experiments, nodes). The sum is infinite if the model ran away.
        total: The sum of squares of the same values about each node's mean.
    """

    squares: Floats
    counts: Floats
    total: float

    def errors(self, axis: int | tuple[()] = ()) -> Floats:
        """Root mean squares, over this axis; NaN where nothing was compared."""
        counts = self.counts.sum(axis=axis)
        return np.asarray(np.sqrt(self.squares.sum(axis=axis) / np.where(counts > 0, counts, np.nan)))

    @property
    def explained(self) -> float:
        """The share of the variation that the curves account for; NaN if there is none."""
        return max(1 - float(self.squares.sum()) / self.total, 0) if self.total else np.nan


def misfit(data: TimeCourses, courses: Sequence[Course], curves: Sequence[Curve]) -> Misfit:
    """First samples and knocked-down nodes are given to the model, so they are no credit to it and are left out."""
    spreads = node_spreads(data)
    measured = [np.where(data.held(course), np.nan, course.mean)[1:] / spreads for course in courses]
    squares = []
    for values, curve in zip(measured, curves, strict=True):
        with np.errstate(over="ignore"):
            errors = (values - curve.fit[curve.parts :: curve.parts] / spreads) ** 2
            squares.append(np.where(np.isnan(errors), np.inf, errors).sum(axis=0, where=np.isfinite(values)))
    pooled = np.ma.masked_invalid(np.vstack(measured))
    total = float(np.ma.filled((pooled - pooled.mean(axis=0)) ** 2, 0).sum())
    return Misfit(np.array(squares), np.array([np.isfinite(values).sum(axis=0) for values in measured], float), total)
