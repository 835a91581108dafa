from dataclasses import replace

import numpy as np
import pytest

from netcourse import Course, Network, TimeCourses
from netcourse.core.dynamics import LinearDynamics
from netcourse.core.findings import Check
from netcourse.core.network import ContextEdges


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


@pytest.fixture(scope="session")
def study(made_up):
    """A network with all that `auto` can give: checks, linked pairs, a drug, contexts and a prior."""
    network = made_up(["AKT", "ERK", "MEK", "RAF", "S6"], courses=4)
    linked = np.maximum(network.score, network.score.T)
    linked[0, 2] = linked[2, 0] = 0.93
    linked[2, 4] = linked[4, 2] = 0.81
    lower, upper = network.lower.copy(), network.upper.copy()
    lower[1, 0], upper[1, 0] = -0.01, 0.2
    differs = np.zeros((2, 2, 5, 5))
    differs[[0, 1], [1, 0], 3, 2] = 0.97
    courses = (
        replace(course, context=["BT20", "MCF7"][number % 2], treatments={"trametinib": np.full(6, number // 2)})
        for number, course in enumerate(network.data.courses)
    )
    return replace(
        network,
        lower=lower,
        upper=upper,
        linked=linked,
        data=replace(network.data, courses=tuple(courses), targets={"trametinib": ("MEK",)}),
        dynamics=None,
        by_context=ContextEdges(np.array([network.weight, 3 * network.weight]), np.array([network.score] * 2), differs),
        reality_checks=(
            Check("variation explained", 0.8, "pass", "It explains 80 %."),
            Check("held-out error", 1.1, "fail", "Add experiments."),
            Check("calls on shuffled data", 0.3, "caution", "A third remain."),
            Check("stability between halves", np.nan, "not possible", "There are too few experiments."),
        ),
        diagnostics={
            "method": "bayes",
            "treatment_targets": {"trametinib": ["S6"]},
            "blocks": {"trametinib": {"MEK": 0.08}},
            "prior": {"given": 58, "used": 40, "through_unmeasured": 12, "trust": 0.6, "overruled": [["RAF", "ERK"]]},
            "nuisances": {"loading factor": 0.12},
            "knee": 0.3,
        },
    )
