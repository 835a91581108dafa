"""How alike experiments are: the terms of the covariance between what a model misses in each."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from netcourse.core.arrays import Bools, Floats, Ints
from netcourse.core.courses import TimeCourses
from netcourse.core.design import Protocol, dose_effect, schedule

TERMS = (
    "context",
    "intervention",
    "context and intervention",
    "protocol",
    "any inhibition",
    "start",
    "start and protocol",
)

_OWN_EFFECT = 0.5  # of a drug, beside that of blocking its targets


class Traits(NamedTuple):
    """What is known of some experiments before they run.

    Attributes:
        context: Each one's position in `TimeCourses.contexts`, or -1.
        exposure: From 0 to 1 for each kind of intervention, shape (experiments, times, kinds). The first kind is any
            knockdown or block.
        start: The first samples in units of each node's spread, shape (experiments, nodes); no nodes if unknown.
    """

    context: Ints
    exposure: Floats
    start: Floats


@dataclass(frozen=True, eq=False)
class Exposures:
    """Turns protocols into `Traits.exposure`. Drugs that block the same nodes are alike.

    Attributes:
        times: Those that were measured.
        half_dose, top_dose: Shape (treatments,), as `dose_effect` takes them.
    """

    data: TimeCourses
    times: Floats
    half_dose: Floats
    top_dose: Floats

    def of(self, protocol: Protocol, times: Floats) -> Floats:
        """Shape (times, kinds): what acts at each time, and then what has been washed out.

        The data cannot show a change sooner than the next sample, so each switch takes one step of their times.
        """
        switches, steps = protocol.switches(), np.diff(self.times)
        jumps = np.diff(periods := self._from(protocol, np.append(switches.min(initial=0) - 1, switches)), axis=0)
        lengths = steps[np.clip(np.searchsorted(self.times, switches, side="right") - 1, 0, len(steps) - 1)]
        passed = np.clip((times[:, np.newaxis] - switches) / lengths, 0, 1)
        return np.asarray((periods[0] + passed @ jumps).clip(0).round(9))

    @property
    def inhibiting(self) -> Bools:
        """The kinds that are an acting knockdown, block or drug with known targets."""
        drugs = [bool(self.data.targets.get(label)) for label in self.data.treatments]
        acting = np.array([*drugs, *[True] * 2 * len(self.data.nodes)])
        return np.concatenate([[True], acting, np.zeros_like(acting)])

    def inhibited(self, exposure: Floats) -> Floats:
        """How far each node is blocked or knocked down, shape (..., nodes)."""
        first, size = 1 + len(self.data.treatments), len(self.data.nodes)
        return np.maximum(exposure[..., first : first + size], exposure[..., first + size : first + 2 * size])

    def _from(self, protocol: Protocol, times: Floats) -> Floats:
        """What holds from each time to the next."""
        plan = schedule(protocol, self.data, times)
        effects = dose_effect(plan.doses, self.half_dose, self.top_dose)
        blocked = 1 - plan.activity
        for column, label in enumerate(self.data.treatments):
            if targets := [self.data.index(node) for node in self.data.targets.get(label, ())]:
                blocked[:, targets] = np.maximum(blocked[:, targets], effects[:, [column]])
                effects[:, column] *= _OWN_EFFECT
        lowered = np.where(plan.held, 1 - np.exp2(plan.offset) if plan.log else 1 - plan.gain, 0)
        for track in protocol.tracks:
            lowered[:, self.data.index(track.name)] = 1 - np.nan_to_num(track.remaining)
        acting = np.hstack([effects, blocked, lowered])
        return np.column_stack(
            [np.maximum(blocked, lowered).max(axis=1), acting, np.maximum.accumulate(acting) - acting]
        )


def covariance_terms(one: Traits, other: Traits, time: int) -> Floats:
    """Each of `TERMS` between two sets of experiments at one of their times, shape (terms, one, other)."""
    context = (one.context[:, np.newaxis] == other.context) & (other.context >= 0)
    first, second = one.exposure[:, time], other.exposure[:, time]
    shared = first[:, 1:] @ second[:, 1:].T
    protocol = np.exp(-2 * _squared_distances(first[:, 1:], second[:, 1:]))
    start = np.exp(-_squared_distances(one.start, other.start) / 2) * bool(one.start.shape[1])
    inhibition = np.outer(first[:, 0], second[:, 0])
    return np.array([context, shared, context * shared, protocol, inhibition, start, start * protocol])


def _squared_distances(one: Floats, other: Floats) -> Floats:
    return np.asarray((one**2).sum(axis=1)[:, np.newaxis] + (other**2).sum(axis=1) - 2 * one @ other.T)


def alike_times(traits: Traits) -> Sequence[list[int]]:
    """The positions of the times, in groups within which no exposure changes."""
    groups = defaultdict(list)
    for time in range(traits.exposure.shape[1]):
        groups[traits.exposure[:, time].tobytes()].append(time)
    return list(groups.values())
