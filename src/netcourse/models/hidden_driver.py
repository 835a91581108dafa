"""Nodes that follow one unmeasured regulator and do not act on each other."""

import numpy as np

from netcourse.core.courses import Course, TimeCourses
from netcourse.core.simulation import Simulation
from netcourse.models._design import node_names, sample_times
from netcourse.models._truth import unconnected

_WAVES = 3


def simulate(
    rng: np.random.Generator, *, nodes: int = 10, courses: int = 8, points: int = 10, duration: float = 9.0
) -> Simulation:
    """dx/dt = rate (level (1 + gain h(t)) - x), from rest.

    The driver h is a sum of three sine waves, with periods from half the duration to twice it, and is drawn afresh
    for each course. Rates run from 0.3 to 3, so that the quick nodes lead the slow ones as a source leads its target.
    """
    names, times = node_names(nodes), sample_times(points, duration)
    level, rate = rng.uniform(2, 8, nodes), np.exp(rng.uniform(np.log(0.3), np.log(3), nodes))
    gain = rng.choice([-1, 1], nodes) * rng.uniform(0.4, 0.9, nodes)

    def course(number: int) -> Course:
        frequency = 2 * np.pi / (duration * rng.uniform(0.5, 2, _WAVES))
        amplitude = np.exp(2j * np.pi * rng.random(_WAVES)) / _WAVES
        transfer = amplitude * rate[:, np.newaxis] / (rate[:, np.newaxis] + 1j * frequency)
        steady = (np.exp(1j * np.outer(times, frequency)) @ transfer.T).imag
        response = steady - steady[0] * np.exp(-np.outer(times, rate))
        return Course(f"course {number + 1}", times, (level * (1 + gain * response))[np.newaxis])

    return Simulation(TimeCourses(names, tuple(map(course, range(courses)))), unconnected(names))
