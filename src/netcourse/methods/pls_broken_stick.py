"""Paper B's projection method, with the number of components from the broken-stick rule."""

import numpy as np

from netcourse.core.arrays import Floats
from netcourse.core.courses import TimeCourses
from netcourse.core.network import Network
from netcourse.methods._pls import projection
from netcourse.methods._voting import vote


def infer(
    data: TimeCourses,
    rng: np.random.Generator,
    *,
    vip: float = 1.1,
    quantile: float = 0.66,
    quorum: float = 0.5,
    standardised: bool = False,
) -> Network:
    """Regress each node's slope on all nodes by partial least squares (Eqs. 1-3), a course at a time.

    Args:
        vip: Terms with a lower variable influence on projection are dropped.
        quantile: Of the rest, terms under this quantile of all absolute coefficients are dropped.
        quorum: The share of courses that must call an edge.
        standardised: Give weights between z-scores, as the paper does, and not in the data's units.
    """
    return vote(data, projection(broken_stick, vip, quantile), quorum, standardised=standardised)


def broken_stick(eigenvalues: Floats, predictors: int, samples: int) -> int:
    """How many leading eigenvalues beat a stick broken at random: share_k > (1/k + ... + 1/p) / p.

    >>> broken_stick(np.array([5.0, 2.0, 1.4, 1.2, 0.4]), predictors=10, samples=6)
    2
    """
    pieces = np.cumsum(1 / np.arange(predictors, 0, -1))[::-1] / predictors
    return int(np.cumprod(eigenvalues / eigenvalues.sum() > pieces[: len(eigenvalues)]).sum())
