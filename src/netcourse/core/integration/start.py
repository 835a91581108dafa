"""The state in which an experiment begins, after whatever was done before its first time.

Until then the cells are at rest: a node moves only as far as its rate differs from the vehicle's first rate.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from netcourse.core.arrays import Bools, Floats
from netcourse.core.courses import TimeCourses
from netcourse.core.design import Intervention, Protocol, Schedule
from netcourse.core.dynamics import Dynamics
from netcourse.core.integration.general import advance
from netcourse.core.integration.simulate import Blocked, prepared, usual_sizes

_NEWTON_STEPS = 20


@np.errstate(all="ignore")
def first_state(dynamics: Dynamics, data: TimeCourses, protocol: Protocol, time: float, pretreated: bool) -> Floats:
    """Shape (draws, nodes). What the protocol begins at a stated earlier time has acted since then.

    If it is `pretreated`, the free nodes have first settled under the other knockdowns, blocks and drugs with known
    targets that act at `time`, as in paper A's Eq. 43.
    """
    model, first = prepared(dynamics, data, protocol, np.array([time]))
    states, prelude = model.initial, _prelude(protocol, data, time, pretreated)
    if prelude.knockdowns or prelude.blocks or prelude.inputs or prelude.tracks:
        times = np.append(prelude.switches()[prelude.switches() < time], time)
        plan, sizes = prepared(dynamics, data, prelude, np.append(times[0] - 1, times))[1], usual_sizes(model, states)
        states = _AtRest.of(model, plan, 0).settled(_held(states, model, plan, 0), sizes)
        for row, duration in enumerate(np.diff(times), start=1):
            states = advance(_AtRest.of(model, plan, row), _held(states, model, plan, row), duration, sizes)
    return _held(states, model, first, 0)


def is_early(intervention: Intervention, time: float) -> bool:
    """Whether it is said to begin before a time, or to be over by then."""
    return -math.inf < intervention.start < time or intervention.end <= time


def _prelude(protocol: Protocol, data: TimeCourses, time: float, pretreated: bool) -> Protocol:
    """What acts before a time."""

    def before(interventions: Iterable[Intervention]) -> tuple[Intervention, ...]:
        return tuple(
            each if is_early(each, time) else each._replace(start=-math.inf)
            for each in interventions
            if is_early(each, time) or (pretreated and each.start <= time)
        )

    inputs = (each for each in protocol.inputs if each.name in data.targets or is_early(each, time))
    tracks = protocol.tracks if pretreated else ()
    return Protocol(protocol.context, before(protocol.knockdowns), before(protocol.blocks), before(inputs), tracks)


def _held(states: Floats, model: Dynamics, plan: Schedule, row: int) -> Floats:
    return np.where(plan.held[row], plan.gain[row] * model.initial + plan.offset[row], states)


@dataclass(frozen=True, eq=False)
class _AtRest:
    """The rates of the `free` nodes, less the vehicle's."""

    system: Blocked
    free: Bools

    @classmethod
    def of(cls, model: Dynamics, plan: Schedule, row: int) -> _AtRest:
        return cls(Blocked(model, plan.doses[row], plan.activity[row], plan.log), ~plan.held[row])

    @cached_property
    def _vehicle_rates(self) -> Floats:
        return self.system.dynamics.rates(self.system.dynamics.initial, np.zeros_like(self.system.doses))

    def rates(self, states: Floats) -> Floats:
        return (self.system.rates(states) - self._vehicle_rates) * self.free

    def jacobians(self, states: Floats) -> Floats:
        return self.system.jacobians(states) * self.free[:, np.newaxis]

    def settled(self, states: Floats, sizes: Floats) -> Floats:
        """Where the rates are 0, by Newton's method."""
        states, free = states.copy(), np.flatnonzero(self.free)
        for _ in range(_NEWTON_STEPS if self.rates(states).any() else 0):
            jacobians = np.nan_to_num(self.jacobians(states)[:, free][:, :, free])
            # A node that nothing restores, such as a constant one, would make the matrix singular.
            jacobians -= (1e-12 * np.abs(jacobians.diagonal(0, 1, 2)).max() or 1.0) * np.eye(len(free))
            move = np.linalg.solve(jacobians, self.rates(states)[:, free, np.newaxis])[..., 0]
            states[:, free] -= move
            if not (np.abs(move) > 1e-6 * sizes[free]).any():
                break
        return states
