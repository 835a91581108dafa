"""Nodes that do not act on each other, so that every edge called between them is false."""

from typing import Literal

import numpy as np

from netcourse.core.arrays import Floats
from netcourse.core.courses import Course, TimeCourses
from netcourse.core.errors import unknown
from netcourse.core.simulation import Simulation
from netcourse.models._design import node_names, sample_times
from netcourse.models._truth import unconnected

Kind = Literal["white-noise", "random-walk", "decay"]


def simulate(
    rng: np.random.Generator, *, kind: Kind = "white-noise", nodes: int = 15, courses: int = 5, points: int = 12
) -> Simulation:
    """Courses sampled once a time unit, about a level for each node that is uniform on [5, 10].

    Kinds:
        white-noise: Standard normal values.
        random-walk: Their running sum.
        decay: From a start of 0 to 2 levels, drawn for each course, at the node's own rate, uniform on [0.1, 1].
            These courses are smooth: add measurement noise to them.
    """
    names, times = node_names(nodes), sample_times(points, points - 1)
    level, rate = rng.uniform(5, 10, nodes), rng.uniform(0.1, 1, nodes)

    def deviations() -> Floats:
        if kind == "decay":
            return level * rng.uniform(-1, 1, nodes) * np.exp(-np.outer(times, rate))
        if kind not in ("white-noise", "random-walk"):
            raise unknown("kind", kind, ["white-noise", "random-walk", "decay"])
        steps = rng.standard_normal((points, nodes))
        return steps.cumsum(axis=0) if kind == "random-walk" else steps

    drawn = tuple(Course(f"course {n + 1}", times, (level + deviations())[np.newaxis]) for n in range(courses))
    return Simulation(TimeCourses(names, drawn), unconnected(names, decaying=kind != "random-walk"))
