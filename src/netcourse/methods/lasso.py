"""A baseline: scikit-learn's lasso on a first-order vector autoregression."""

import warnings

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LassoCV

from netcourse.core.arrays import Floats
from netcourse.core.courses import TimeCourses
from netcourse.core.network import Network
from netcourse.core.parallel import thread_map
from netcourse.methods._autoregression import FEWEST_STEPS, Steps

_PENALTIES = np.geomspace(1, 0.02, 15)  # as shares of the least that leaves every regulator out


def infer(data: TimeCourses, rng: np.random.Generator) -> Network:
    """Regress each node's slope on the present levels and doses, with the penalty that cross-validates best.

    A node's own level is not penalised. An edge is called if its coefficient is not 0, and its score is the size of
    that coefficient between z-scores.
    """
    steps, size = Steps.of(data, "lasso"), len(data.nodes)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        slopes = np.array(thread_map(lambda target: _regress(steps, target), range(size), "Fitting targets"))[:, :size]
    return Network.of(data.nodes, called=slopes != 0, weight=slopes * steps.units, score=np.abs(slopes))


def _regress(steps: Steps, target: int) -> Floats:
    rows = steps.usable[:, target]
    present, coefficients = steps.present[rows], np.zeros(steps.present.shape[1])
    if len(present) < FEWEST_STEPS:
        return coefficients
    slope = (steps.following[rows, target] - present[:, target]) / steps.lengths[rows]
    own = np.column_stack([present[:, target], np.ones(len(present))])
    inverse = np.linalg.pinv(own)
    others, unexplained = present - own @ (inverse @ present), slope - own @ (inverse @ slope)
    if (largest := np.abs(unexplained @ others).max() / len(others)) > 1e-9:
        lasso = LassoCV(alphas=largest * _PENALTIES, cv=FEWEST_STEPS, fit_intercept=False, tol=1e-3)
        coefficients = lasso.fit(others, unexplained).coef_
    coefficients[target] = inverse[0] @ (slope - present @ coefficients)
    return coefficients
