"""What was done in an experiment: its protocol, and the schedule that simulators and fits read from it.

A *knockdown* sets a node's level. A *block* scales what a node does to others, and leaves its level free. An *input* is
a treatment at a dose; what it does, which may be to block nodes, is part of the fitted model.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from netcourse.core.arrays import Bools, Floats
from netcourse.core.courses import Course, TimeCourses
from netcourse.core.errors import unknown

LEAST_FRACTION = 1e-6
"""Stands for "none left" on a log scale."""


def dose_effect(dose: Floats, half: Floats | float, top: Floats | float) -> Floats:
    """A saturating curve that is 0 without the treatment and 1 at `top`, the highest tried dose.

    It reaches half of its limit at the dose `half`. If that is 0, the treatment is either on or off.

    >>> dose_effect(np.array([0, 1, 3.0]), half=1, top=3).round(3).tolist()
    [0.0, 0.667, 1.0]
    """
    return np.asarray(dose / np.where(dose > 0, dose + half, 1) * (top + half) / top)


def activity_left(effects: Floats, potency: Floats) -> Floats:
    """The share of each node's activity (..., nodes) that drugs leave, if they act independently.

    Args:
        effects: From `dose_effect`, shape (..., treatments).
        potency: The share that each drug blocks at its highest tried dose, shape (treatments, nodes).

    >>> activity_left(np.array([1, 0.5]), np.array([[0.5, 0], [1, 0]])).tolist()
    [0.25, 1.0]
    """
    return np.asarray(np.maximum(1 - effects[..., np.newaxis] * potency, 0).prod(axis=-2))


def fraction_map(fraction: Floats | float, log: bool) -> tuple[Floats, Floats]:
    """The gain and the offset that take a level to a fraction of it. Logarithms are of base 2."""
    share = np.asarray(fraction, float)
    return (np.ones_like(share), np.log2(np.maximum(share, LEAST_FRACTION))) if log else (share, np.zeros_like(share))


def under_fraction(levels: Floats, fraction: Floats | float, log: bool) -> Floats:
    """The level of a knocked-down node, and also the level that the targets of a blocked node see.

    >>> [float(under_fraction(np.array(8.0), 0.25, log)) for log in (False, True)]
    [2.0, 6.0]
    """
    gain, offset = fraction_map(fraction, log)
    return np.asarray(gain * levels + offset)


class Intervention(NamedTuple):
    """A node with the fraction that is left of it, or a treatment with its dose, from `start` until `end`."""

    name: str
    amount: float
    start: float = -math.inf
    end: float = math.inf


class Track(NamedTuple):
    """A knocked-down node, with the fraction that is said to be left (or NaN) and its measured levels."""

    name: str
    remaining: float
    times: Floats
    levels: Floats


@dataclass(frozen=True, eq=False)
class Protocol:
    """One experiment's context and interventions.

    Attributes:
        context: None for one that the data lacks, of which a model knows only what all contexts share.
        knockdowns: Each holds a node at a fraction of the course that it would otherwise follow (paper A's Eq. 42).
        tracks: Knockdowns that were measured. Each holds a node on the straight lines between its measurements.
    """

    context: str | None = ""
    knockdowns: tuple[Intervention, ...] = ()
    blocks: tuple[Intervention, ...] = ()
    inputs: tuple[Intervention, ...] = ()
    tracks: tuple[Track, ...] = ()

    @classmethod
    def of(cls, course: Course, data: TimeCourses) -> Self:
        """What was done in a course. A perturbed node follows its measurements or else its stated fraction."""
        knockdowns, tracks, inputs = [], [], []
        for name, remaining in course.perturbed.items():
            node = data.index(name)
            if (seen := course.counts[:, node] > 0).any():
                tracks.append(Track(name, remaining, course.times[seen], course.mean[seen, node]))
            elif remaining > 0 or (remaining == 0 and data.scale != "log"):
                knockdowns.append(Intervention(name, remaining))
        for label, doses in course.treatments.items():
            changes = np.flatnonzero(doses[1:] != doses[:-1]) + 1
            bounds = [-math.inf, *course.times[changes].tolist(), math.inf]
            periods = zip(doses[np.append(0, changes)].tolist(), bounds, bounds[1:], strict=False)
            inputs += [Intervention(label, float(dose), start, end) for dose, start, end in periods if dose]
        return cls(course.context, tuple(knockdowns), inputs=tuple(inputs), tracks=tuple(tracks))

    def switches(self) -> Floats:
        """The times at which something begins, ends or changes its slope."""
        bounds = [time for each in (*self.knockdowns, *self.blocks, *self.inputs) for time in (each.start, each.end)]
        times = np.concatenate([bounds, *(track.times for track in self.tracks)])
        return np.unique(times[np.isfinite(times)])


@dataclass(frozen=True, eq=False)
class Schedule:
    """What is done from each time to the next. `doses` has the shape (times, treatments), the others (times, nodes).

    Attributes:
        held: A held node is at `gain` times its level without any knockdown, plus an `offset` that moves at `slope`.
        activity: The share that the protocol's blocks leave. Drugs come on top of it, by their fitted potency.
        context: The position in `TimeCourses.contexts`.
        log: Whether levels are logarithms.
    """

    times: Floats
    doses: Floats
    held: Bools
    gain: Floats
    offset: Floats
    slope: Floats
    activity: Floats
    context: int | None
    log: bool


def schedule(protocol: Protocol, data: TimeCourses, times: Floats) -> Schedule:
    """A protocol at increasing times, for the nodes, treatments, contexts and scale of `data`.

    It is exact if the times include the protocol's `switches`.
    """
    shape, log = (len(times), len(data.nodes)), data.scale == "log"
    doses, held, activity = np.zeros((len(times), len(data.treatments))), np.zeros(shape, bool), np.ones(shape)
    gain, offset, slope = np.zeros((3, *shape))

    def during(intervention: Intervention) -> Bools:
        return (intervention.start <= times) & (times < intervention.end)

    for each in protocol.inputs:
        if each.name not in data.treatments:
            raise unknown("treatment", each.name, data.treatments)
        doses[during(each), data.treatments.index(each.name)] = each.amount
    for each in protocol.blocks:
        activity[during(each), data.index(each.name)] = each.amount
    for each in protocol.knockdowns:
        where = during(each), data.index(each.name)
        held[where], (gain[where], offset[where]) = True, fraction_map(each.amount, log)
    for track in protocol.tracks:
        node = data.index(track.name)
        held[:, node], offset[:, node] = True, np.interp(times, track.times, track.levels)
        slope[:-1, node] = np.diff(offset[:, node]) / np.diff(times)
    contexts = data.contexts or ("",)
    if protocol.context not in (*contexts, None):
        raise unknown("context", str(protocol.context), filter(None, contexts))
    context = None if protocol.context is None else contexts.index(protocol.context)
    return Schedule(times, doses, held, gain, offset, slope, activity, context, log)
