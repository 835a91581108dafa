"""Paper B's truncation method: stepwise regression of the rate equations."""

from functools import cache, partial

import numpy as np
from scipy.special import stdtrit

from netcourse.core.arrays import Floats
from netcourse.core.courses import TimeCourses
from netcourse.core.network import Network
from netcourse.methods._series import Series, slope_regression
from netcourse.methods._voting import Ballot, check_option, vote
from netcourse.methods.kernels.selection import stepwise

_MOST_NODES = 1000


def infer(
    data: TimeCourses,
    rng: np.random.Generator,
    *,
    p_enter: float = 0.01,
    p_remove: float | None = None,
    quorum: float = 0.5,
) -> Network:
    """Regress each node's slope on the nodes that pass partial F tests (Eqs. 1-3), a course at a time.

    The evidence for an edge is its squared partial correlation.

    Args:
        p_enter: The best term enters while its p-value is lower. The paper starts from 0.05.
        p_remove: When none can enter, the worst term leaves if its p-value is higher; twice `p_enter` by default.
        quorum: The share of courses that must call an edge.
    """
    check_option("p_enter", p_enter, 1e-12, 1)
    p_remove = min(2 * p_enter, 1) if p_remove is None else p_remove
    check_option("p_remove", p_remove, p_enter, 1)
    return vote(data, partial(_fit, p_enter=p_enter, p_remove=p_remove), quorum, _MOST_NODES)


def _fit(series: Series, p_enter: float, p_remove: float) -> Ballot:
    regression = slope_regression(series)
    limits = (_critical_f(p, regression.freedom) for p in (p_enter, p_remove))
    coefficient, evidence = stepwise(*regression.products(), *limits)
    return Ballot(coefficient != 0, evidence, coefficient)


@cache
def _critical_f(p: float, freedom: int) -> Floats:
    """The F that one term must reach in a model of 1, 2, ... terms, while a degree of freedom is left."""
    return np.asarray(stdtrit(np.arange(freedom - 1, 0, -1), p / 2) ** 2, float)
