"""A sustained oscillator, which paper A leaves unexplored: three nodes that repress one another in a ring."""

import numpy as np
from scipy.integrate import solve_ivp

from netcourse.core.arrays import Floats
from netcourse.core.courses import TimeCourses
from netcourse.core.errors import InputError
from netcourse.core.network import Network
from netcourse.core.simulation import Simulation
from netcourse.models._design import fractions_left, inhibited, node_names, vehicle

_REPRESSOR = np.array([2, 0, 1])
_SETTLING_TIME = 40.0


def simulate(
    rng: np.random.Generator, *, points: int = 16, per_period: float = 8.0, remaining: float = 0.5
) -> Simulation:
    """dx_i/dt = decay_i (peak_i / (1 + x_j⁴) − x_i), where j is the node before i, on its limit cycle.

    Decay rates are uniform on [0.8, 1.25] and peaks on [4, 8], where the steady state is always unstable. Every course
    starts at one random phase. A node's true weights are its Jacobian, averaged over the vehicle's cycle.

    Args:
        per_period: Samples in each period. Under 2, the cycle is aliased.
        remaining: The fraction of its vehicle course that an inhibited node follows, from the first sample on.
    """
    if points < 2 or per_period <= 0:
        raise InputError(f"Take 2 points or more at a positive rate, not {points} at {per_period} a period.")
    names, (left,) = node_names(3), fractions_left(remaining)
    decay, peak, phase = rng.uniform(0.8, 1.25, 3), rng.uniform(4, 8, 3), rng.random()

    def rates(levels: Floats) -> Floats:
        change: Floats = decay * (peak / (1 + levels[..., _REPRESSOR] ** 4) - levels)
        return change

    def with_each_inhibited(_time: float, flat: Floats) -> Floats:
        change = rates(flat.reshape(4, 3))
        np.fill_diagonal(change[1:], left * change[0])
        return change.ravel()

    accuracy = {"method": "LSODA", "rtol": 1e-7, "atol": 1e-9}
    settling = solve_ivp(
        lambda _, x: rates(x),
        (0, _SETTLING_TIME),
        [3, 1, 0.3],
        events=lambda _, x: x[0] - 1.5,
        dense_output=True,
        **accuracy,
    )
    began, _, ended = settling.t_events[0][-3:]
    cycle = settling.sol(np.linspace(began, ended, 200, endpoint=False)).T
    start = np.tile(cycle[int(phase * len(cycle))], (4, 1))
    np.fill_diagonal(start[1:], left * start[0])
    times = np.arange(points) * (ended - began) / per_period
    levels = solve_ivp(with_each_inhibited, (0, times[-1]), start.ravel(), t_eval=times, **accuracy).y.reshape(4, 3, -1)
    courses = [inhibited(name, left, times, course.T) for name, course in zip(names, levels[1:], strict=True)]

    weight, repressors = np.diag(-decay), cycle[:, _REPRESSOR]
    weight[np.arange(3), _REPRESSOR] = -decay * peak * np.mean(4 * repressors**3 / (1 + repressors**4) ** 2, axis=0)
    truth = Network.of(names, called=weight != 0, weight=weight)
    return Simulation(TimeCourses(names, (vehicle(times, levels[0].T), *courses)), truth)
