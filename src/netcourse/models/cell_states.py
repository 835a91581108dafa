"""Cells that switch between three states (paper A's Eqs. 23-35, Fig. 3)."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

import numpy as np
from scipy.linalg import logm

from netcourse.core.arrays import Floats
from netcourse.core.courses import Course, TimeCourses
from netcourse.core.errors import unknown
from netcourse.core.simulation import Simulation
from netcourse.models._design import node_names, sample_times, vehicle
from netcourse.models._linear import linear_system, propagate, true_network

SUM159_STATES = ("stem", "basal", "luminal")
SUM159 = np.array([[0.58, 0.01, 0.04], [0.35, 0.99, 0.49], [0.07, 0.0, 0.47]])
"""The daily probability of moving from a column's state to a row's (Gupta et al. 2011, as paper A uses it)."""


def simulate(
    rng: np.random.Generator,
    *,
    cells: Literal["random", "sum159"] = "random",
    points: int = 11,
    duration: float = 5.0,
    times: Sequence[float] | None = None,
    mark_perturbed: bool = False,
) -> Simulation:
    """Proportions x with dx/dt = F x, where every column of F sums to zero.

    The vehicle course starts from equal thirds. Course j starts without state j in a random network, and from
    state j alone in SUM159, whose F is the logarithm of its Markov matrix. Nothing is held afterwards.

    Args:
        times: In days; they replace `points` evenly spaced over `duration`.
        mark_perturbed: Name state j as perturbed in course j, as paper A does, so that a fit takes it as an input.
    """
    names: tuple[str, ...]
    if cells == "sum159":
        names, rates, starts, start_name = SUM159_STATES, logm(SUM159).real, np.eye(3), "only"
    elif cells == "random":
        names, rates, starts, start_name = node_names(3), _random_rates(rng), (1 - np.eye(3)) / 2, "no"
    else:
        raise unknown("kind of cells", cells, ["random", "sum159"])
    sampled, thirds = sample_times(points, duration, times), np.full(3, 1 / 3)
    courses = [vehicle(sampled, propagate(rates, thirds, sampled))] + [
        Course(
            f"{start_name} {name}",
            sampled,
            propagate(rates, start, sampled)[np.newaxis],
            perturbed={name: np.nan} if mark_perturbed else {},
        )
        for name, start in zip(names, starts, strict=True)
    ]
    truth = true_network(names, linear_system(rates, np.zeros(3), np.zeros(3), initial=thirds))
    if cells == "sum159":
        truth = replace(truth, called=SUM159 > 0)  # the logarithm gives the one absent move a rate of -0.0008
    return Simulation(TimeCourses(tuple(names), tuple(courses)), truth)


def _random_rates(rng: np.random.Generator) -> Floats:
    """Each state's first exit is uniform on [0, 1], and its second on what that leaves of 1."""
    first, share = rng.random((2, 3))
    rates = np.zeros((3, 3))
    rates[[1, 0, 0], [0, 1, 2]] = first
    rates[[2, 2, 1], [0, 1, 2]] = (1 - first) * share
    return np.asarray(rates - np.diag(rates.sum(axis=0)))
