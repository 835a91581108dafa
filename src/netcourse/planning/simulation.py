"""Courses of any `Dynamics` under all its draws, with nodes held and treatments given on a schedule."""

from dataclasses import dataclass

import numpy as np

from netcourse.core.arrays import Bools, Floats
from netcourse.core.dynamics import Dynamics, LinearDynamics
from netcourse.planning.integration import RUNAWAY, advance, apply, integrated_exponential

_LARGEST_EXACT = 100  # nodes; past this a matrix exponential costs more than small steps
_NEWTON_STEPS = 20


@dataclass(frozen=True, eq=False)
class Conditions:
    """What is done to a system from each time to the next. Arrays have a row a time.

    A held node is at `gain` times its level without any inhibition, plus an `offset` that moves at `slope`.
    """

    times: Floats
    doses: Floats
    held: Bools
    gain: Floats
    offset: Floats
    slope: Floats

    @classmethod
    def free(cls, times: Floats, nodes: int, treatments: int) -> Conditions:
        """Nothing is held or given, until `inhibit`, `follow` or a dose says so."""
        shape = len(times), nodes
        return cls(times, np.zeros((len(times), treatments)), np.zeros(shape, bool), *np.zeros((3, *shape)))

    def inhibit(self, node: int, remaining: float, log: bool = False, when: Bools | slice = slice(None)) -> None:
        """Hold a node at a fraction of its vehicle course (paper A's Eq. 42). Logarithms are taken to be of base 2."""
        self.held[when, node] = True
        self.gain[when, node], self.offset[when, node] = (1, np.log2(remaining)) if log else (remaining, 0)

    def follow(self, node: int, times: Floats, levels: Floats) -> None:
        """Hold a node on the straight lines between its measured levels."""
        self.held[:, node] = True
        self.offset[:, node] = np.interp(self.times, times, levels)
        self.slope[:-1, node] = np.diff(self.offset[:, node]) / np.diff(self.times)


@dataclass(frozen=True, eq=False)
class _Interval:
    """The equations between two times. The state is the nodes and then, if `paired`, their uninhibited twins."""

    dynamics: Dynamics
    doses: Floats
    held: Bools
    gain: Floats
    slope: Floats
    paired: bool

    def rates(self, states: Floats) -> Floats:
        size = len(self.held)
        own = self.dynamics.rates(states[:, :size], self.doses)
        if not self.paired:
            return np.where(self.held, self.slope, own)
        twins = self.dynamics.rates(states[:, size:], self.doses)
        return np.hstack([np.where(self.held, self.gain * twins + self.slope, own), twins])

    def jacobians(self, states: Floats) -> Floats:
        size = len(self.held)
        own = self.dynamics.jacobians(states[:, :size]) * ~self.held[:, np.newaxis]
        if not self.paired:
            return own
        twins = self.dynamics.jacobians(states[:, size:])
        return np.block([[own, self.gain[:, np.newaxis] * twins], [np.zeros_like(own), twins]])


def simulate(dynamics: Dynamics, conditions: Conditions, start: Floats | None = None) -> Floats:
    """Levels of shape (draws, times, nodes), from `start` or else the fit's initial state. Linear models are exact.

    A draw that runs away is NaN from then on, and spoils no other.
    """
    size, paired = conditions.held.shape[1], bool(conditions.gain.any())
    states = np.hstack([dynamics.initial if start is None else start, *[dynamics.initial] * paired])
    sizes = np.tile(_usual_sizes(dynamics, states[:, :size]), 1 + paired)
    exact = isinstance(dynamics, LinearDynamics) and size <= _LARGEST_EXACT
    propagators: dict[tuple[str, bytes, bytes], Floats] = {}
    levels = np.empty((len(states), len(conditions.times), size))
    with np.errstate(all="ignore"):
        for row, duration in enumerate(np.diff(conditions.times, append=conditions.times[-1])):
            held, gain = conditions.held[row], conditions.gain[row]
            imposed = conditions.offset[row] + (gain * states[:, size:] if paired else 0)
            levels[:, row] = states[:, :size] = np.where(held, imposed, states[:, :size])
            interval = _Interval(dynamics, conditions.doses[row], held, gain, conditions.slope[row], paired)
            if exact and duration:
                key = f"{duration:.11e}", held.tobytes(), gain.tobytes()
                if key not in propagators:
                    propagators[key] = integrated_exponential(interval.jacobians(states), duration)
                states = states + apply(propagators[key], interval.rates(states))
                states[~(np.abs(states) <= RUNAWAY * sizes).all(axis=1)] = np.nan
            elif duration:
                states = advance(interval, states, duration, sizes)
    return levels


def _usual_sizes(dynamics: Dynamics, start: Floats) -> Floats:
    """A magnitude for each node; one that starts at 0 and has no noise borrows the largest."""
    sizes = np.fmax(np.fmax.reduce(np.abs(start)), dynamics.noise[0])
    largest = np.fmax.reduce(sizes, initial=0) or 1.0
    return np.asarray(np.fmax(sizes, 1e-3 * largest))


def first_state(dynamics: Dynamics, conditions: Conditions, pretreated: bool) -> Floats:
    """The state in which an experiment begins, shape (draws, nodes).

    If it is `pretreated`, the free nodes have settled under the inhibition, as in paper A's Eq. 43: they have moved
    until their rates are again those of the vehicle, which are 0 if that began at rest.
    """
    held, initial = conditions.held[0], dynamics.initial
    states = np.where(held, conditions.gain[0] * initial + conditions.offset[0], initial)
    if not pretreated or held.all() or not held.any():
        return states
    no_doses, free = np.zeros(conditions.doses.shape[1]), np.flatnonzero(~held)
    at_rest, sizes = dynamics.rates(initial, no_doses), _usual_sizes(dynamics, initial)[free]
    with np.errstate(all="ignore"):
        for _ in range(_NEWTON_STEPS):
            jacobians = np.nan_to_num(dynamics.jacobians(states)[:, free][:, :, free])
            # A node that nothing restores, such as a constant one, would make the matrix singular.
            jacobians -= (1e-12 * np.abs(jacobians.diagonal(0, 1, 2)).max() or 1.0) * np.eye(len(free))
            excess = (dynamics.rates(states, no_doses) - at_rest)[:, free, np.newaxis]
            move = np.linalg.solve(jacobians, excess)[..., 0]
            states[:, free] -= move
            if not (np.abs(move) > 1e-6 * sizes).any():
                break
    return states
