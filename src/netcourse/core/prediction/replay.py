"""What the model alone says of an experiment that was done. Everything here is on the scale that was fitted."""

from dataclasses import replace

import numpy as np

from netcourse.core.arrays import Floats
from netcourse.core.courses import Course, TimeCourses
from netcourse.core.design import Intervention, Protocol
from netcourse.core.dynamics import Dynamics, noise_variance
from netcourse.core.integration.simulate import simulate
from netcourse.core.integration.start import first_state
from netcourse.core.prediction.courses import time_span
from netcourse.core.prediction.draws import thinned

_LARGEST_SETTLED = 100  # nodes; settling solves a dense system for each draw
_PLAUSIBLE_MISFIT = 3.0
_MOST_DRUG_COURSES = 12  # that vote on pretreatment
UNTRIED_ACTIVITY = 0.1
"""The share of its targets' activity that a drug is taken to leave, if no fitted experiment used it."""


def protocol_of(course: Course, data: TimeCourses) -> Protocol:
    """A course's protocol, as far as a fit to `data` can follow it.

    A treatment that the data lacks is a block if its targets are known, and is otherwise left out.
    """
    protocol = Protocol.of(course, data)
    blocks = tuple(
        Intervention(node, UNTRIED_ACTIVITY, each.start, each.end)
        for each in protocol.inputs
        if each.name not in data.treatments
        for node in data.targets.get(each.name, ())
    )
    inputs = tuple(each for each in protocol.inputs if each.name in data.treatments)
    context = course.context if course.context in data.contexts else None
    return replace(protocol, context=context, blocks=blocks, inputs=inputs)


def replayed(
    dynamics: Dynamics, data: TimeCourses, course: Course, protocol: Protocol, times: Floats, slack: float = 1
) -> Floats:
    """The course under each draw, at times that begin with its first: shape (draws, times, nodes).

    Of the free nodes' measurements only the first is used. The run begins where the model expects it to, if that
    agrees with the first sample, and otherwise at that sample, give or take its noise.
    """
    settles = bool(course.perturbed) and len(data.nodes) <= _LARGEST_SETTLED
    starts = [first_state(dynamics, data, protocol, times[0], settled) for settled in (False, True)[: 1 + settles]]
    misfits = [_misfit(dynamics, data, course, start[0]) for start in starts]
    start = starts[int(np.argmin(misfits))]
    if min(misfits) > _PLAUSIBLE_MISFIT or course.times[0] > time_span(data)[0]:
        errors = np.random.default_rng(0).standard_normal(start.shape)
        errors[0] = 0
        sampled = course.mean[0] + errors * _first_sd(dynamics, course)
        start = np.where(np.isfinite(sampled), sampled, start)
    return simulate(dynamics, data, protocol, times, start, slack)


def was_pretreated(dynamics: Dynamics, data: TimeCourses) -> bool:
    """Whether the data's knockdowns and drugs had acted long before the first sample, to judge by that sample."""
    if len(data.nodes) > _LARGEST_SETTLED:
        return False
    estimate, first, advantage = thinned(dynamics, 0), time_span(data)[0], 0.0
    courses = [course for course in data.courses if course.times[0] == first]
    drugged = [c for c in courses if not c.perturbed and any(c.treatments.get(d, [0])[0] for d in data.targets)]
    for course in [c for c in courses if c.perturbed] + drugged[:: len(drugged) // _MOST_DRUG_COURSES + 1]:
        protocol = Protocol.of(course, data)
        sudden, settled = (first_state(estimate, data, protocol, first, pretreated)[0] for pretreated in (False, True))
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
