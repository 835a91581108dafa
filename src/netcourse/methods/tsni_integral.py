"""TSNI integral (Bansal and di Bernardo 2007), reconstructed from paper B's description."""

from functools import partial

import numpy as np

from netcourse.core.courses import TimeCourses
from netcourse.core.network import Network
from netcourse.methods._series import Series, integral_regression
from netcourse.methods._voting import Ballot, check_option, vote
from netcourse.methods.kernels.selection import forward


def infer(data: TimeCourses, rng: np.random.Generator, *, restk: int = 2, quorum: float = 0.25) -> Network:
    """Regress each node's change on the integrals of a few nodes (Eq. 4), a course at a time.

    The node itself and a constant input are always in. Forward selection adds others, and keeps the size with the least
    final prediction error, RSS (m + k) / (m − k) for m equations and k coefficients. The evidence for an edge is
    1 / (the least `restk` that keeps it).

    Args:
        restk: The most regulators of a node, itself included.
        quorum: The share of courses that must call an edge.
    """
    check_option("restk", restk, 1, whole=True)
    return vote(data, partial(_fit, restk=restk), quorum)


def _fit(series: Series, restk: int) -> Ballot:
    regression = integral_regression(series)
    equations, size = regression.predictors.shape
    freedom = regression.freedom - np.arange(1, min(restk, size, regression.freedom - 1) + 1)
    coefficient, evidence = forward(*regression.products(), (2 * equations - freedom) / freedom)
    return Ballot(evidence > 0, evidence, coefficient)
