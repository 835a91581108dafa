"""Adaptive steps of any dx/dt = rates(x), for many draws at once. States have the shape (draws, variables)."""

from typing import Protocol

import numpy as np

from netcourse.core.arrays import Floats

TOLERANCE = 3e-4
RUNAWAY = 1e9
"""A draw that passes this multiple of its usual size is given up, and is NaN from then on."""

STIFF_AFTER = 60
_MOST_STEPS = 2000


class System(Protocol):
    """Equations that do not depend on time."""

    def rates(self, states: Floats) -> Floats: ...

    def jacobians(self, states: Floats) -> Floats: ...


def advance(system: System, states: Floats, duration: float, sizes: Floats, most_steps: int = _MOST_STEPS) -> Floats:
    """The states after `duration`. Each draw has its own step, and steps turn implicit if explicit ones crawl.

    Args:
        sizes: Each variable's usual magnitude, against which errors are judged.
        most_steps: A draw that needs more becomes NaN.
    """
    left = np.where(np.isfinite(states).all(axis=1), duration, 0.0)
    step = left
    for attempt in range(most_steps):
        if not left.any():
            break
        step = np.minimum(step, left)
        method = _ralston if attempt < STIFF_AFTER else _implicit_euler
        proposed, error = method(system, states, step[:, np.newaxis])
        excess = np.abs(error / (sizes + np.abs(states))).max(axis=1) / TOLERANCE
        accepted = excess <= 1
        states = np.where(accepted[:, np.newaxis], proposed, states)
        left = np.where(accepted, left - step, left)
        step = step * np.fmin(5, np.fmax(0.2, 0.8 / np.cbrt(excess)))
        lost = (np.abs(states) > RUNAWAY * sizes).any(axis=1)
        states[lost], left[lost] = np.nan, 0
    return np.where(left[:, np.newaxis] > 0, np.nan, states)


def _ralston(system: System, states: Floats, step: Floats) -> tuple[Floats, Floats]:
    """Ralston's explicit step of order 3, and its distance from the midpoint rule's."""
    first = system.rates(states)
    second = system.rates(states + step / 2 * first)
    third = system.rates(states + step * 3 / 4 * second)
    proposed = states + step * (2 * first + 3 * second + 4 * third) / 9
    return proposed, proposed - states - step * second


def _implicit_euler(system: System, states: Floats, step: Floats) -> tuple[Floats, Floats]:
    """One linearly implicit Euler step and two half steps, extrapolated to order 2, and their difference."""
    damping, rates = step[..., np.newaxis] * np.nan_to_num(system.jacobians(states)), system.rates(states)
    stepping, halving = (np.asarray(np.linalg.inv(np.eye(states.shape[1]) - damping / n), float) for n in (1, 2))
    whole = states + step * apply(stepping, rates)
    halfway = states + step / 2 * apply(halving, rates)
    halves = halfway + step / 2 * apply(halving, system.rates(halfway))
    return 2 * halves - whole, halves - whole


def apply(matrices: Floats, vectors: Floats) -> Floats:
    """Each draw's matrix times its vector."""
    return (matrices @ vectors[..., np.newaxis])[..., 0]
