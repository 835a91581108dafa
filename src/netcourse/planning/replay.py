"""What a fitted model says of an experiment that was done."""

import numpy as np

from netcourse.core.arrays import Floats
from netcourse.core.courses import Course, TimeCourses
from netcourse.core.dynamics import Dynamics, noise_variance
from netcourse.planning.draws import thinned
from netcourse.planning.simulation import Conditions, first_state, simulate

_LARGEST_SETTLED = 100  # nodes; settling solves a dense system for each draw
_PLAUSIBLE_MISFIT = 3.0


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


def conditions_of(data: TimeCourses, course: Course, times: Floats) -> Conditions:
    """A course's treatments and knockdowns. A perturbed node follows its measurements or else its stated fraction."""
    conditions = Conditions.free(times, len(data.nodes), len(data.treatments))
    conditions.doses[:] = data.doses(course)[np.maximum(np.searchsorted(course.times, times, side="right") - 1, 0)]
    log = data.scale == "log"
    for name, remaining in course.perturbed.items():
        node = data.index(name)
        if (seen := course.counts[:, node] > 0).any():
            conditions.follow(node, course.times[seen], course.mean[seen, node])
        elif remaining > 0 or (remaining == 0 and not log):
            conditions.inhibit(node, remaining, log)
    return conditions


def replay(dynamics: Dynamics, data: TimeCourses, course: Course, parts: int = 1) -> Floats:
    """The course under each draw, at its `subdivided` times: shape (draws, times, nodes).

    Of the free nodes' measurements only the first is used. The run begins where the model expects it to, if that
    agrees with the first sample, and otherwise at that sample, give or take its noise.
    """
    conditions = conditions_of(data, course, subdivided(course.times, parts))
    settles = bool(course.perturbed) and len(data.nodes) <= _LARGEST_SETTLED
    starts = [first_state(dynamics, conditions, pretreated) for pretreated in (False, True)[: 1 + settles]]
    misfits = [_misfit(dynamics, data, course, start[0]) for start in starts]
    start = starts[int(np.argmin(misfits))]
    if min(misfits) > _PLAUSIBLE_MISFIT or course.times[0] > time_span(data)[0]:
        errors = np.random.default_rng(0).standard_normal(start.shape)
        errors[0] = 0
        sampled = course.mean[0] + errors * _first_sd(dynamics, course)
        start = np.where(np.isfinite(sampled), sampled, start)
    return simulate(dynamics, conditions, start)


def was_pretreated(dynamics: Dynamics, data: TimeCourses) -> bool:
    """Whether the knockdowns in the data had acted long before the first sample, to judge by that sample."""
    if len(data.nodes) > _LARGEST_SETTLED:
        return False
    estimate, advantage = thinned(dynamics, 0), 0.0
    for course in data.courses:
        if course.perturbed and course.times[0] == time_span(data)[0]:
            conditions = conditions_of(data, course, course.times)
            sudden, settled = (first_state(estimate, conditions, pretreated)[0] for pretreated in (False, True))
            advantage += np.log1p(_misfit(estimate, data, course, sudden))
            advantage -= np.log1p(_misfit(estimate, data, course, settled))
    return bool(advantage > 0)


def _first_sd(dynamics: Dynamics, course: Course) -> Floats:
    sd: Floats = np.sqrt(noise_variance(dynamics.noise, course.mean[0]) / np.maximum(course.counts[0], 1))
    return sd


def _misfit(dynamics: Dynamics, data: TimeCourses, course: Course, start: Floats) -> float:
    """The mean squared distance from a start to the first sample of the free nodes, in units of its noise."""
    compared = (course.counts[0] > 0) & ~data.held(course)
    sd = np.fmax(_first_sd(dynamics, course), 1e-9 * np.abs(start).max() + 1e-100)
    squares = np.minimum(np.abs((start - course.mean[0]) / sd)[compared], 1e100) ** 2
    return float(np.nan_to_num(squares, nan=1e200).mean()) if compared.any() else 0.0
