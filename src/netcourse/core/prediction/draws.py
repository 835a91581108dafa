"""The draws of a fit: fewer of them, and their bands."""

import numpy as np

from netcourse.core.arrays import Floats
from netcourse.core.dynamics import Dynamics, take


def thinned(dynamics: Dynamics, most: int) -> Dynamics:
    """The point estimate and at most `most` other draws, evenly spread."""
    count = len(dynamics.initial)
    return dynamics if count <= most + 1 else take(dynamics, np.linspace(0, count - 1, most + 1).astype(np.int64))


def band(levels: Floats, level: float = 0.9) -> tuple[Floats, Floats]:
    """The central share `level` of the draws on axis 0, without the point estimate; NaN if there are none.

    A draw that ran away counts against both ends, so that losing draws never narrows a band.

    >>> band(np.array([0, *range(1, 19), np.nan]))
    (np.float64(-inf), np.float64(inf))
    """
    draws = levels[1:]
    if len(draws) < 2:
        return np.full(levels.shape[1:], np.nan), np.full(levels.shape[1:], np.nan)
    # A further draw falls below the k-th of n with probability k / (n + 1).
    beyond = max(round((len(draws) + 1) * (1 - level) / 2) - 1, 0)
    lost = np.isnan(draws)
    lower = np.partition(np.where(lost, -np.inf, draws), beyond, axis=0)[beyond]
    upper = -np.partition(np.where(lost, -np.inf, -draws), beyond, axis=0)[beyond]
    return lower, upper
