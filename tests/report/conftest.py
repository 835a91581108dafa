from dataclasses import replace

import numpy as np
import pytest

from netcourse import Course, Network, TimeCourses
from netcourse.core.dynamics import LinearDynamics


@pytest.fixture(scope="session")
def made_up():
    """Make a network of any size in which each node has one called regulator, and every node decays."""

    def make(names, courses=2, draws=20):
        rng, size, times = np.random.default_rng(0), len(names), np.linspace(0, 3, 6)
        called = np.roll(np.eye(size, dtype=bool), 1, axis=0)
        weight = rng.normal(0, 1e-3, (size, size)) + 0.1 * called * (-1) ** np.arange(size) - np.eye(size)
        production = 1 + 0.05 * rng.standard_normal((1 + draws, size))
        dynamics = LinearDynamics(
            np.broadcast_to(weight, (1 + draws, size, size)),
            *(production, 0 * production, np.zeros((1 + draws, size, 0)), 3 * production),
            noise=np.full((2, size), 0.05),
        )
        exact = 1 + 2 * np.exp(-times)[:, None]
        measured = (Course(f"{names[0]} {k}", times, exact + rng.normal(0, 0.1, (1, 6, size))) for k in range(courses))
        score = np.where(called, rng.uniform(0.6, 1, called.shape), rng.uniform(0, 0.4, called.shape))
        network = Network.of(
            names,
            called=called,
            weight=weight,
            lower=weight - 0.05,
            upper=weight + 0.05,
            score=score,
            dynamics=dynamics,
        )
        return replace(network, data=TimeCourses(tuple(names), tuple(measured)))

    return make
