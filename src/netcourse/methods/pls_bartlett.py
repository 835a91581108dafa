"""Paper B's projection method, with the number of components from Bartlett's test."""

import numpy as np
from scipy.special import chdtrc

from netcourse.core.arrays import Floats
from netcourse.core.courses import TimeCourses
from netcourse.core.network import Network
from netcourse.methods._pls import projection
from netcourse.methods._voting import vote

_SIGNIFICANCE = 0.05


def infer(
    data: TimeCourses,
    rng: np.random.Generator,
    *,
    vip: float = 1.0,
    quantile: float = 0.72,
    quorum: float = 0.5,
    standardised: bool = False,
) -> Network:
    """As `pls-broken-stick`, with the same options, but Bartlett's test usually keeps more components."""
    return vote(data, projection(bartlett, vip, quantile), quorum, standardised=standardised)


def bartlett(eigenvalues: Floats, predictors: int, samples: int) -> int:
    """The least k for which the last q eigenvalues, all but k, may be equal.

    χ² = −[samples − 1 − k − (2q² + q + 2) / 6q] Σ ln(eigenvalue / their mean), with df = (q + 2)(q − 1) / 2.

    >>> bartlett(np.array([6.0, 3.0, 0.26, 0.25, 0.24]), predictors=5, samples=50)
    2
    """
    k = np.arange(len(eigenvalues) - 1)
    q = len(eigenvalues) - k
    total, log_total = (np.cumsum(terms[::-1])[::-1][k] for terms in (eigenvalues, np.log(eigenvalues)))
    statistic = (samples - 1 - k - (2 * q**2 + q + 2) / (6 * q)) * (q * np.log(total / q) - log_total)
    return int(np.cumprod(chdtrc((q + 2) * (q - 1) / 2, np.maximum(statistic, 0)) < _SIGNIFICANCE).sum())
