"""Nodes that answer one stimulus after different delays and do not act on each other."""

import numpy as np

from netcourse.core.courses import Course, TimeCourses
from netcourse.core.simulation import Simulation
from netcourse.models._design import node_names, sample_times
from netcourse.models._truth import unconnected


def simulate(
    rng: np.random.Generator, *, nodes: int = 10, courses: int = 3, points: int = 16, duration: float = 15.0
) -> Simulation:
    """Each node shows the same bell-shaped pulse, which peaks between 20 % and 70 % of the duration.

    It lifts the node by 1 to 3 times its level. The stimulus of each course has a strength from 0.5 to 1.5.
    """
    names, times = node_names(nodes), sample_times(points, duration)
    level, height, peak = rng.uniform(2, 8, nodes), rng.uniform(1, 3, nodes), rng.uniform(0.2, 0.7, nodes)
    pulse = height * np.exp(-0.5 * ((times[:, np.newaxis] / duration - peak) / 0.12) ** 2)
    drawn = (
        Course(f"course {number}", times, (level * (1 + strength * pulse))[np.newaxis])
        for number, strength in enumerate(rng.uniform(0.5, 1.5, courses), 1)
    )
    return Simulation(TimeCourses(names, tuple(drawn)), unconnected(names))
