"""Sparse networks whose production saturates, in unperturbed courses that start apart."""

from collections.abc import Sequence

import numpy as np
from scipy.integrate import solve_ivp
from scipy.special import expit

from netcourse.core.arrays import Floats
from netcourse.core.courses import Course, TimeCourses
from netcourse.core.network import Network
from netcourse.core.simulation import Simulation
from netcourse.models._design import node_names, sample_times

FULL_LEVEL = 10.0


def simulate(
    rng: np.random.Generator,
    *,
    nodes: int = 10,
    courses: int = 8,
    points: int = 10,
    duration: float = 5.0,
    times: Sequence[float] | None = None,
) -> Simulation:
    """dx/dt = rate (expit(W (x - 1/2)) - x), from uniformly random states, reported as 10 x.

    Each node has one or two regulators, with either sign and a size uniform on [4, 8]. Rates are uniform on
    [0.7, 1.3], so that a time unit is about one time constant. A true weight is the mean slope over the samples.
    """
    names, sampled = node_names(nodes), sample_times(points, duration, times)
    weights, rate = np.zeros((nodes, nodes)), rng.uniform(0.7, 1.3, nodes)
    for target in range(nodes):
        sources = rng.permutation(np.delete(np.arange(nodes), target))[: rng.integers(1, 3)]
        weights[target, sources] = rng.choice([-1, 1], len(sources)) * rng.uniform(4, 8, len(sources))

    def rates(_: float, flat: Floats) -> Floats:
        levels = flat.reshape(courses, nodes)
        return np.ravel(rate * (expit((levels - 0.5) @ weights.T) - levels))

    solved = solve_ivp(rates, (0, sampled[-1]), rng.random(courses * nodes), t_eval=sampled, rtol=1e-7, atol=1e-9)
    levels = FULL_LEVEL * solved.y.reshape(courses, nodes, -1).swapaxes(1, 2)
    drawn = tuple(Course(f"course {n}", sampled, values[np.newaxis].copy()) for n, values in enumerate(levels, 1))
    active = expit((levels / FULL_LEVEL - 0.5) @ weights.T)
    slopes = rate[:, np.newaxis] * (weights * (active * (1 - active)).mean(axis=(0, 1))[:, np.newaxis] - np.eye(nodes))
    return Simulation(TimeCourses(names, drawn), Network.of(names, called=weights != 0, weight=slopes))
