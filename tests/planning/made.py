"""Models and data that tests make without any fit."""

import numpy as np

from netcourse import Course, TimeCourses
from netcourse.core.sigmoid_dynamics import SigmoidDynamics

TIMES = np.array([0, 0.1, 0.5, 2, 5.0])


def study(nodes, treatments="", contexts=("",), scale="linear"):
    """Data that only names things."""
    values, given = np.ones((1, len(TIMES), len(nodes))), dict.fromkeys(treatments, np.ones(len(TIMES)))
    return TimeCourses(tuple(nodes), tuple(Course(c, TIMES, values, {}, given, c) for c in contexts), scale)


def random_sigmoid(rng, speed=1.0, lag=0.3):
    """Three nodes, a drug that blocks the first, and two contexts. Each node takes every input."""
    return SigmoidDynamics(
        speed * rng.uniform(0.5, 2, (1, 3)),
        *rng.uniform(0.5, 2, (2, 1, 3)),
        *rng.normal(0, 0.3, (2, 1, 3)),
        np.tile(np.arange(4), (1, 3, 1)),
        rng.normal(0, 1, (1, 3, 4)),
        *rng.uniform(0.5, 1, (3, 3)),
        initial=rng.uniform(1, 2, (1, 3)),
        noise=np.zeros((2, 3)),
        lag=np.array(lag),
        scope=rng.integers(-1, 2, (1, 3, 4)),
        baseline=rng.uniform(0, 1, (2, 3)),
        drive_times=np.array([0, 1.3]),
        drive=rng.normal(0, 0.3, (2, 2, 3)),
        half_dose=np.array([2.0]),
        top_dose=np.array([6.0]),
        potency=np.array([[0.9, 0, 0]]),
    )
