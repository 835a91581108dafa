"""What was seen: from the numbers in a table to each sample's mean, and to what its replicates say of its error."""

from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

import numpy as np

from netcourse.core.arrays import Bools, Floats, Ints
from netcourse.core.courses import Course, TimeCourses
from netcourse.core.dynamics import noise_variance
from netcourse.core.errors import InputError
from netcourse.core.noise_law import learn_noise

_CLOSED = 0.05  # the total's standard deviation, over what it would be if the nodes were independent
_FEWEST_REPEATS = 3  # degrees of freedom a node, below which replicates do not fix its noise
_STRAY = 6.0  # standard deviations from the median of its replicates
_COPY_OF_NOISE, _COPY_OF_SPREAD = 0.3, 0.05  # copies differ by less than these shares of either variance
_MOST_COMPARED = 1000


class SampleMeans(NamedTuple):
    """A row for each time of each course, and a column a node.

    Attributes:
        means: NaN where nothing was measured. A value below the detection limit counts as half of that limit.
        variance: The part of each mean's variance that replicates and detection limits show. A fit learns the rest.
        noise: The law of the scatter between replicates, as `noise_variance` takes it; 0 without replicates.
    """

    means: Floats
    counts: Ints
    variance: Floats
    noise: Floats


def sample_means(data: TimeCourses) -> SampleMeans:
    """Average the replicates, without any that strays far from the others."""
    if data.single_cells:
        return _cell_means(data)
    log = data.scale == "log"
    values, hidden = zip(*(_below_limit(course, log) for course in data.courses), strict=True)
    noise, disputed = np.zeros((2, len(data.nodes))), [0.0] * len(values)
    if np.median(sum(np.maximum(course.counts - 1, 0).sum(axis=0) for course in data.courses)) >= _FEWEST_REPEATS:
        rough = _rough_noise(values, log)
        values, disputed = zip(*(_without_strays(each, rough) for each in values), strict=True)  # type: ignore[assignment]
        noise = _replicate_noise(values, rough, log)
    means, counts = np.vstack([_mean(each) for each in values]), np.vstack([_count(each) for each in values])
    unknown = np.vstack([limit + dispute for limit, dispute in zip(hidden, disputed, strict=True)])
    variance = noise_variance(noise, np.nan_to_num(means)) / np.maximum(counts, 1) + unknown
    return SampleMeans(means, counts, variance, noise)


def check_measured(data: TimeCourses) -> None:
    """Refuse data in which a node is never measured, or nothing follows the first time."""
    for name, count in zip(data.nodes, np.vstack([course.counts for course in data.courses]).sum(axis=0), strict=True):
        if not count:
            raise InputError(f"{name} is never measured. Leave it out, and name any perturbation of it as a treatment.")
    if not any(course.counts[1:, ~data.held(course)].any() for course in data.courses):
        raise InputError("No unperturbed node is measured after the first time, so there is nothing to fit.")


def prepared(data: TimeCourses) -> TimeCourses:
    """The data as our own methods fit it."""
    return without_copies(with_detection_floor(data))


def with_detection_floor(data: TimeCourses) -> TimeCourses:
    """Zeros as values below the node's least positive one, if it has no negative ones.

    A knockout's zeros stay, and so do all if they stand only where courses begin.
    """
    if data.single_cells:
        return data
    pooled = np.vstack([course.values.reshape(-1, len(data.nodes)) for course in data.courses])
    limit = np.min(pooled, axis=0, where=pooled > 0, initial=np.inf)
    floored = ~(pooled < 0).any(axis=0) & np.isfinite(limit)
    floored &= any((course.values[:, 1:, floored & ~data.held(course)] == 0).any() for course in data.courses)

    def marked(course: Course) -> Course:
        zero = (course.values == 0) & floored & ~data.held(course)
        censored = zero if course.censored is None else zero | course.censored
        return replace(course, values=np.where(zero, limit, course.values), censored=censored) if zero.any() else course

    return replace(data, courses=tuple(map(marked, data.courses)))


def without_copies(data: TimeCourses) -> TimeCourses:
    """Courses of one design that agree far more closely than their noise allows, as replicates of one course."""
    means = np.vstack([course.mean for course in data.courses])
    spread = np.sqrt(_mean((means - _mean(means)) ** 2))
    spread = np.where(spread > 0, spread, np.nan)
    merged = []
    for _, alike in groupby(sorted(data.courses, key=_design), key=_design):
        courses = list(alike)
        merged += [_as_replicates([courses[k] for k in group]) for group in _copies(courses, spread)]
    return data if len(merged) == len(data.courses) else replace(data, courses=tuple(merged)).canonical()


def sums_to_constant(levels: Floats, log: bool) -> bool:
    """Whether every sample of the levels (samples, nodes) has the same total, so that the true total is unknown."""
    levels = levels[np.isfinite(levels).all(axis=1)]
    levels = np.exp2(levels - levels.max(initial=-np.inf)) if log else levels
    if len(levels) < 2 or levels.min() < 0:
        return False
    return bool(levels.sum(axis=1).std() < _CLOSED * np.linalg.norm(levels.std(axis=0)))


def _count(values: Floats) -> Ints:
    return np.asarray(np.isfinite(values).sum(axis=0))


def _mean(values: Floats) -> Floats:
    """Along the first axis, and NaN with no warning where all are missing."""
    counts = _count(values)
    return np.asarray(np.nansum(values, axis=0) / np.where(counts, counts, np.nan))


def _median(values: Floats) -> Floats:
    """As `_mean`."""
    ordered, counts = np.sort(values, axis=0), _count(values)
    middle = np.take_along_axis(ordered, np.array([np.maximum(counts - 1, 0) // 2, counts // 2]), axis=0)
    return np.asarray(middle.mean(axis=0))


def _cell_means(data: TimeCourses) -> SampleMeans:
    counts = np.vstack([course.counts for course in data.courses])
    squares = np.vstack([np.nansum((course.values - course.mean) ** 2, axis=0) for course in data.courses])
    usual = squares.sum(axis=0) / np.maximum(np.maximum(counts - 1, 0).sum(axis=0), 1)
    variance = (squares + _FEWEST_REPEATS * usual) / (counts - 1 + _FEWEST_REPEATS) / np.maximum(counts, 1)
    means = np.vstack([course.mean for course in data.courses])
    return SampleMeans(means, counts, variance, np.sqrt([usual, 0 * usual]))


def _below_limit(course: Course, log: bool) -> tuple[Floats, Floats]:
    """The values with censored ones at half their limit, and the variance that this leaves in each mean."""
    if course.censored is None:
        return course.values, np.zeros(course.values.shape[1:])
    gaps = np.where(course.censored, 1 if log else np.abs(course.values) / 2, 0)
    return course.values - gaps, np.nan_to_num(gaps.sum(axis=0) / np.maximum(course.counts, 1)) ** 2


def _law(levels: Floats, squares: Floats, freedom: Floats, log: bool) -> Floats:
    units = np.sqrt(np.nan_to_num(_mean(levels**2))) if not log else np.ones(levels.shape[1])
    units[units == 0] = 1
    law = learn_noise(np.nan_to_num(levels) / units, squares / units**2, freedom, not log)
    return np.array([law[0] * units, law[1]])


def _rough_noise(values: tuple[Floats, ...], log: bool) -> Floats:
    """A law that no stray value inflates much: each sample's scatter is capped, by the law of the pass before."""
    levels = np.vstack([_median(each) for each in values])
    squares = np.vstack([np.nansum((each - _mean(each)) ** 2, axis=0) for each in values])
    freedom = np.vstack([np.maximum(_count(each) - 1.0, 0) for each in values])
    law = _law(levels, squares, freedom, log)
    for _ in range(4):
        law = _law(levels, np.fmin(squares, (freedom + _STRAY) * noise_variance(law, levels)), freedom, log)
    return law


def _without_strays(values: Floats, noise: Floats) -> tuple[Floats, Floats]:
    """Also the variance of the mean of two replicates that disagree, since either may be the stray one."""
    middle, counts = _median(values), _count(values)
    squares = (values - middle) ** 2
    pair = counts == 2
    limit = _STRAY**2 * noise_variance(noise, np.where(pair, np.fmin.reduce(np.abs(values)), middle))
    stray = squares > limit
    disputed = np.where(pair & stray.any(axis=0), np.fmax.reduce(squares), 0)
    return np.where(stray & (2 * stray.sum(axis=0) < counts), np.nan, values), disputed


def _replicate_noise(values: tuple[Floats, ...], rough: Floats, log: bool) -> Floats:
    """The scatter that is left by each replicate's gains and each sample's loading, which a fit learns apart."""
    levels, squares, freedom = [], [], []
    for each in values:
        level = np.nan_to_num(_mean(each))
        sd = np.sqrt(noise_variance(rough, level)) + 1e-150
        repeated = np.isfinite(each) & (_count(each) > 1)
        errors = np.where(repeated, (each - level) / sd, 0).clip(-_STRAY, _STRAY)
        pattern, kept = (1 if log else level) / sd * repeated, 1.0 * repeated
        for axis in (1, 2):
            if each.shape[axis] > _FEWEST_REPEATS:
                unit = pattern / (np.abs(pattern).max(axis=axis, keepdims=True) + 1e-150)
                unit /= np.linalg.norm(unit, axis=axis, keepdims=True) + 1e-150
                errors, kept = errors - unit * (unit * errors).sum(axis=axis, keepdims=True), kept * (1 - unit**2)
        levels.append(level)
        squares.append((errors**2).sum(axis=0) * sd**2)
        freedom.append(kept.sum(axis=0) * (1 - 1 / np.maximum(_count(each), 1)))
    if np.vstack(freedom).sum() < _FEWEST_REPEATS:
        return rough
    return _law(np.vstack(levels), np.vstack(squares), np.vstack(freedom), log)


def _design(course: Course) -> tuple[object, ...]:
    doses = sorted((label, np.asarray(doses, float).tolist()) for label, doses in course.treatments.items())
    return course.context, sorted(course.perturbed), doses, course.times.tolist()


def _copies(courses: list[Course], spread: Floats) -> list[list[int]]:
    """Groups of positions. The roughness of a course stands for its noise."""
    if not 1 < len(courses) <= _MOST_COMPARED or len(courses[0].times) < 3:
        return [[k] for k in range(len(courses))]
    levels = np.array([course.mean for course in courses]) / spread
    roughness = _median(_mean(np.diff(levels, 2, axis=1).swapaxes(0, 1) ** 2).T) / 6
    groups: list[list[int]] = []
    left: Bools = np.ones(len(courses), bool)
    for first in range(len(courses)):
        if left[first]:
            others = np.flatnonzero(left)
            distance = _mean(((levels[others] - levels[first]) ** 2).reshape(len(others), -1).T) / 2
            close = (distance < min(_COPY_OF_NOISE * roughness[first], _COPY_OF_SPREAD)) | (others == first)
            groups.append(others[close].tolist())
            left[others[close]] = False
    return groups


def _as_replicates(courses: list[Course]) -> Course:
    if len(courses) == 1:
        return courses[0]
    censored = [np.zeros(c.values.shape, bool) if c.censored is None else c.censored for c in courses]
    batches = [np.full(c.values.shape[:2], "") if c.batches is None else c.batches for c in courses]
    values = np.concatenate([course.values for course in courses])
    return replace(courses[0], values=values, censored=np.concatenate(censored), batches=np.concatenate(batches))
