"""Microbial communities that obey the generalised Lotka-Volterra equations."""

from collections.abc import Sequence

import numpy as np
from scipy.integrate import solve_ivp

from netcourse.core.arrays import Floats
from netcourse.core.courses import Course, TimeCourses
from netcourse.core.network import Network
from netcourse.core.simulation import Simulation
from netcourse.models._design import node_names, sample_times


def simulate(
    rng: np.random.Generator,
    *,
    nodes: int = 8,
    courses: int = 12,
    points: int = 10,
    duration: float = 12.0,
    times: Sequence[float] | None = None,
    absent: float = 0.3,
    shares: bool = False,
) -> Simulation:
    """dx_i/dt = growth_i x_i (1 + Σ b_ij x_j / capacity_j), from small random inocula, with b_ii = -1.

    Growth rates are uniform on [0.5, 1.5], and capacities span two orders of magnitude. One to three species act on
    each. Seven in ten of them compete, with a size uniform on [0.3, 1], and the others help with a size on [0.15, 0.3].
    True weights are signs.

    Args:
        absent: The chance that a species is left out of a course. Two are always there.
        shares: Report each sample's shares of its total, as sequencing does.
    """
    names, sampled = node_names(nodes), sample_times(points, duration, times)
    effects, growth, capacity = -np.eye(nodes), rng.uniform(0.5, 1.5, nodes), 10 ** rng.uniform(7, 9, nodes)
    for target in range(nodes):
        for source in rng.permutation(np.delete(np.arange(nodes), target))[: rng.integers(1, 4)]:
            effects[target, source] = -rng.uniform(0.3, 1) if rng.random() < 0.7 else rng.uniform(0.15, 0.3)
    chances = rng.random((courses, nodes))
    present = chances >= np.minimum(absent, np.sort(chances)[:, -2:-1])

    def rates(_: float, logs: Floats) -> Floats:
        return np.ravel(growth * (1 + (present * np.exp(logs.reshape(courses, nodes))) @ effects.T) * present)

    inocula = np.log(10) * rng.uniform(-2.5, -0.5, courses * nodes)
    solved = solve_ivp(rates, (0, sampled[-1]), inocula, t_eval=sampled, rtol=1e-8, atol=1e-8)
    levels = capacity * present[:, np.newaxis] * np.exp(solved.y.reshape(courses, nodes, -1).swapaxes(1, 2))
    levels /= levels.sum(axis=2, keepdims=True) if shares else 1
    drawn = tuple(Course(f"culture {n}", sampled, values[np.newaxis].copy()) for n, values in enumerate(levels, 1))
    return Simulation(TimeCourses(names, drawn), Network.of(names, called=effects != 0, weight=np.sign(effects)))
