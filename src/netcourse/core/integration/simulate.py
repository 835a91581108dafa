"""Courses of any `Dynamics` under a protocol, for all its draws. `data` names the nodes, treatments and contexts."""

from dataclasses import dataclass, replace

import numpy as np

from netcourse.core.arrays import Bools, Floats
from netcourse.core.courses import TimeCourses
from netcourse.core.design import Protocol, Schedule, activity_left, fraction_map, schedule, under_fraction
from netcourse.core.dynamics import Dynamics, LinearDynamics
from netcourse.core.integration.general import RUNAWAY, advance, apply
from netcourse.core.integration.linear import integrated_exponential
from netcourse.core.sigmoid_dynamics import SigmoidDynamics

_LARGEST_EXACT = 100  # nodes; past this a matrix exponential costs more than small steps


def simulate(
    dynamics: Dynamics,
    data: TimeCourses,
    protocol: Protocol,
    times: Floats,
    start: Floats | None = None,
    slack: float = 1,
) -> Floats:
    """Levels of shape (draws, times, nodes), from `start` or else the fit's initial state. Linear models are exact.

    A draw that runs away is NaN from then on, and spoils no other.

    Args:
        slack: A factor on the error that a step may make.
    """
    knots = dynamics.drive_times if isinstance(dynamics, SigmoidDynamics) else ()
    steps = np.union1d(times, np.clip(np.append(protocol.switches(), knots), times[0], times[-1]))
    dynamics, plan = prepared(dynamics, data, protocol, steps)
    start, paired = dynamics.initial if start is None else start, bool(plan.gain.any())
    states, sizes = np.hstack([start, *[dynamics.initial] * paired]), slack * usual_sizes(dynamics, start)
    sizes = np.tile(sizes, 1 + paired)
    if isinstance(dynamics, SigmoidDynamics):
        from netcourse.core.integration.sigmoid import sigmoid_courses  # Numba takes a while to import

        levels = sigmoid_courses(dynamics, plan, states, sizes)
    else:
        levels = _courses(dynamics, plan, states, sizes)
    return levels[:, np.searchsorted(steps, times)]


def prepared(dynamics: Dynamics, data: TimeCourses, protocol: Protocol, times: Floats) -> tuple[Dynamics, Schedule]:
    """The model of the protocol's context, and a schedule whose activity allows for the drugs' fitted potency."""
    plan = schedule(protocol, data, times)
    if not isinstance(dynamics, SigmoidDynamics):
        return dynamics, plan
    activity = plan.activity * activity_left(dynamics.effects(plan.doses), dynamics.potency)
    return dynamics.in_context(plan.context), replace(plan, activity=activity)


@dataclass(frozen=True, eq=False)
class Blocked:
    """Rates under constant doses, when the targets of each node see only its share of `activity`."""

    dynamics: Dynamics
    doses: Floats
    activity: Floats
    log: bool

    def rates(self, states: Floats) -> Floats:
        rates = self.dynamics.rates(self._seen(states), self.doses)
        for node in np.flatnonzero(self.activity < 1):
            rates[:, node] = self.dynamics.rates(self._seen(states, node), self.doses)[:, node]
        return rates

    def jacobians(self, states: Floats) -> Floats:
        gains = fraction_map(self.activity, self.log)[0]
        jacobians = self._jacobians(self._seen(states)) * gains
        for node in np.flatnonzero(self.activity < 1):
            row = self._jacobians(self._seen(states, node))[:, node]
            jacobians[:, node] = np.where(np.arange(len(gains)) == node, row, row * gains)
        return jacobians

    def _seen(self, states: Floats, by: int | np.integer = -1) -> Floats:
        """A node is not blocked from itself."""
        if self.activity.min() == 1:
            return states
        return under_fraction(states, np.where(np.arange(len(self.activity)) == by, 1, self.activity), self.log)

    def _jacobians(self, states: Floats) -> Floats:
        if isinstance(self.dynamics, SigmoidDynamics):
            return self.dynamics.jacobians(states, self.doses)
        return self.dynamics.jacobians(states)


@dataclass(frozen=True, eq=False)
class _Interval:
    """The equations between two times. The state is the nodes and then, if `paired`, their free twins."""

    free: Blocked
    held: Bools
    gain: Floats
    slope: Floats
    paired: bool

    def rates(self, states: Floats) -> Floats:
        size = len(self.held)
        own = self.free.rates(states[:, :size])
        if not self.paired:
            return np.where(self.held, self.slope, own)
        twins = self.free.rates(states[:, size:])
        return np.hstack([np.where(self.held, self.gain * twins + self.slope, own), twins])

    def jacobians(self, states: Floats) -> Floats:
        size = len(self.held)
        own = self.free.jacobians(states[:, :size]) * ~self.held[:, np.newaxis]
        if not self.paired:
            return own
        twins = self.free.jacobians(states[:, size:])
        return np.block([[own, self.gain[:, np.newaxis] * twins], [np.zeros_like(own), twins]])


@np.errstate(all="ignore")
def _courses(dynamics: Dynamics, plan: Schedule, states: Floats, sizes: Floats) -> Floats:
    size = plan.held.shape[1]
    paired, exact = states.shape[1] > size, isinstance(dynamics, LinearDynamics) and size <= _LARGEST_EXACT
    propagators: dict[tuple[str | bytes, ...], Floats] = {}
    levels = np.empty((len(states), len(plan.times), size))
    for row, duration in enumerate(np.diff(plan.times, append=plan.times[-1])):
        held, gain, activity = plan.held[row], plan.gain[row], plan.activity[row]
        imposed = plan.offset[row] + (gain * states[:, size:] if paired else 0)
        levels[:, row] = states[:, :size] = np.where(held, imposed, states[:, :size])
        interval = _Interval(
            Blocked(dynamics, plan.doses[row], activity, plan.log), held, gain, plan.slope[row], paired
        )
        if exact and duration:
            key = f"{duration:.11e}", held.tobytes(), gain.tobytes(), activity.tobytes()
            if key not in propagators:
                propagators[key] = integrated_exponential(interval.jacobians(states), duration)
            states = states + apply(propagators[key], interval.rates(states))
            states[~(np.abs(states) <= RUNAWAY * sizes).all(axis=1)] = np.nan
        elif duration:
            states = advance(interval, states, duration, sizes)
    return levels


def usual_sizes(dynamics: Dynamics, start: Floats) -> Floats:
    """A magnitude for each node; one that starts at 0 and has no noise borrows the largest."""
    sizes = np.fmax(np.fmax.reduce(np.abs(start)), dynamics.noise[0])
    largest = np.fmax.reduce(sizes, initial=0) or 1.0
    return np.asarray(np.fmax(sizes, 1e-3 * largest))
