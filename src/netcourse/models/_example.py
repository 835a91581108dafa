"""The study that `netcourse example` writes. The names are a real pathway's; the numbers are invented."""

import numpy as np

from netcourse.core.courses import Course, TimeCourses
from netcourse.core.simulation import Simulation
from netcourse.models._linear import linear_course, linear_system, true_network
from netcourse.models._noise import add_noise

_NODES = ("RAF", "MEK", "ERK", "DUSP6")
_WEIGHTS = (
    (-1.0, 0.0, -0.5, 0.0),
    (1.2, -1.0, 0.0, 0.0),
    (0.0, 1.2, -1.0, -0.6),
    (0.0, 0.0, 0.6, -0.6),
)
_BASAL = (1.5, 0.1, 0.5, 0.1)
_STIMULUS = (2.0, 0.0, 0.0, 0.0)
_HOURS = (0, 0.5, 1, 2, 3, 4, 6, 8)
_LEFT = 0.25


def knockdown_study() -> Simulation:
    """A cascade with two negative feedbacks: a vehicle and a knockdown of each node, in triplicate with 5 % noise."""
    system, times = linear_system(np.array(_WEIGHTS), np.array(_BASAL), np.array(_STIMULUS)), np.array(_HOURS)
    courses = [Course("vehicle", times, linear_course(system, times)[np.newaxis])] + [
        Course(f"si{node}", times, linear_course(system, times, {position: _LEFT})[np.newaxis], {node: _LEFT})
        for position, node in enumerate(_NODES)
    ]
    data = add_noise(TimeCourses(_NODES, tuple(courses), time_unit="h"), np.random.default_rng(0), 0.05, repeats=3)
    return Simulation(data.with_values([c.values.round(3) for c in data.courses]), true_network(_NODES, system))
