"""Paper B's pre-processing of one course: linear interpolation, logarithms, z-scores."""

from typing import NamedTuple

import numpy as np

from netcourse.core.arrays import Bools, Floats
from netcourse.core.courses import Course, TimeCourses

_ROUNDING = 1e-9
_MOST_FLOORED = 0.25


class Series(NamedTuple):
    """A course without gaps, and with only the nodes that change in it. Arrays have a row a time.

    Attributes:
        levels: The mean over replicates, as measured.
        standard: Z-scores of the logarithms. The logarithm is skipped for log data and for nodes that are not levels.
        unit: For each node, the change in its level that makes one z-score, at its geometric mean.
        kept: Which of the data's nodes these are.
    """

    times: Floats
    levels: Floats
    standard: Floats
    unit: Floats
    doses: Floats
    kept: Bools


class Regression(NamedTuple):
    """One linear equation a target, with the inputs projected out. `freedom` is what is left of the rows."""

    predictors: Floats
    responses: Floats
    freedom: int

    def products(self) -> tuple[Floats, Floats, Floats]:
        """The predictors times themselves, each response times the predictors, and each response times itself."""
        return self.predictors.T @ self.predictors, self.responses.T @ self.predictors, (self.responses**2).sum(axis=0)


def prepare(data: TimeCourses, course: Course) -> Series:
    """A node that was measured at fewer than half of the times is left out, since it would be mostly interpolation."""
    sampled = course.counts.any(axis=1)
    times, levels, measured = course.times[sampled], course.mean[sampled], course.counts[sampled] > 0
    usable = 2 * measured.sum(axis=0) >= max(len(times), 1)
    for node in np.flatnonzero(usable & ~measured.all(axis=0)):
        levels[:, node] = np.interp(times, times[measured[:, node]], levels[measured[:, node], node])
    kept = usable & (np.abs(levels - levels[:1]) > _ROUNDING * np.abs(levels[:1])).any(axis=0)
    levels = levels[:, kept]
    return Series(times, levels, *_standardise(levels, data.scale == "linear"), data.doses(course)[sampled], kept)


def _standardise(levels: Floats, linear: bool) -> tuple[Floats, Floats]:
    """A few values at or below zero are raised to half the node's least positive one. Many mean it is no level."""
    if not levels.size:
        return levels, np.ones(0)
    positive = levels > 0
    logged = linear & (positive.mean(axis=0) >= 1 - _MOST_FLOORED)
    floor = np.where(positive, levels, np.inf).min(axis=0) / 2
    values = np.where(logged, np.log(np.maximum(levels, floor)), levels)
    centre, spread = values.mean(axis=0), values.std(axis=0, ddof=1)
    return (values - centre) / spread, spread * np.exp(np.where(logged, centre, 0))


def slope_regression(series: Series) -> Regression:
    """Paper B's Eq. 3: forward differences on the z-scores before them, with a constant and the treatments."""
    slopes = np.diff(series.standard, axis=0) / np.diff(series.times)[:, np.newaxis]
    return _without_inputs(series.standard[:-1], slopes, _inputs(series))


def integral_regression(series: Series) -> Regression:
    """Paper B's Eq. 4: the change since the first time on the trapezoid integrals up to each later time."""
    steps, z = np.diff(series.times)[:, np.newaxis], series.standard
    integrals = np.cumsum(steps * (z[1:] + z[:-1]) / 2, axis=0)
    return _without_inputs(integrals, z[1:] - z[0], np.cumsum(steps * _inputs(series), axis=0))


def _inputs(series: Series) -> Floats:
    return np.column_stack([np.ones(len(series.times)), series.doses])[:-1]


def _without_inputs(predictors: Floats, responses: Floats, inputs: Floats) -> Regression:
    directions, sizes, _ = np.linalg.svd(inputs, full_matrices=False)
    basis = directions[:, sizes > _ROUNDING * sizes[0]]

    def project(columns: Floats) -> Floats:
        left = columns - basis @ (basis.T @ columns)
        projected: Floats = left * (np.abs(left).max(axis=0) > _ROUNDING * np.abs(columns).max(axis=0))
        return projected

    return Regression(project(predictors), project(responses), len(basis) - basis.shape[1])
