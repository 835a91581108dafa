"""The exact solution of linear rates."""

import numpy as np

from netcourse.core.arrays import Floats


def integrated_exponential(matrices: Floats, duration: float) -> Floats:
    """Q = ∫ exp(J t) dt from 0 to `duration`, for each matrix J. A linear system moves by exactly Q rates(x).

    A Taylor series gives Q for a short time, and Q(2t) = 2 Q + Q J Q doubles it, however stiff or singular J is.

    >>> integrated_exponential(np.array([[[-1e6]], [[0.0]]]), 2).ravel().round(12).tolist()
    [1e-06, 2.0]
    """
    norms = duration * np.abs(matrices).sum(axis=-1)
    doublings = int(np.ceil(np.log2(1 + 16 * norms.max(where=np.isfinite(norms), initial=0))))
    short, identity = duration / 2**doublings, np.eye(matrices.shape[-1])
    series = identity + matrices * (short / 7)
    for order in range(6, 1, -1):
        series = identity + matrices @ series * (short / order)
    integral: Floats = short * series
    for _ in range(doublings):
        integral = 2 * integral + integral @ matrices @ integral
    return integral
