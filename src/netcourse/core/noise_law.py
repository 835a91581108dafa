"""Learns the law of measurement noise: variance = additive² + (proportional × level)²."""

import numpy as np

from netcourse.core.arrays import Floats

LEAST_NOISE = 1e-7
"""Of a node's typical level. Below this, the propagator's own error would count as evidence."""

_ADDITIVE_SHARES = np.concatenate([np.geomspace(1e-3, 0.5, 12), [0.7, 0.9, 1]])[:, np.newaxis, np.newaxis]
_OWN_SIZE_ODDS = 0.1
_POOLING = 4.0  # the degrees of freedom with which the common size enters a node's own


def learn_noise(levels: Floats, squares: Floats, freedom: Floats, proportional: bool = True) -> Floats:
    """The law, shape (2, nodes), from sums of squared errors and their degrees of freedom, all (rows, nodes).

    The additive share is common to the nodes, and averaged over its likelihood. Each node's size of noise is drawn
    towards the common size, as far as the nodes agree.
    """
    shares = _ADDITIVE_SHARES if proportional else _ADDITIVE_SHARES[-1:]
    shapes = shares + (1 - shares) * levels**2
    counts = freedom.sum(axis=0) + 1e-9
    sums = (squares / shapes).sum(axis=1) + counts * LEAST_NOISE**2
    common = sums.sum(axis=1, keepdims=True) / counts.sum()
    own = (sums + _POOLING * common) / (counts + _POOLING)

    # Twice the negative log evidence of one size for all and of a size each, the latter with its Occam factor.
    spread = (freedom * np.log(shapes)).sum(axis=(1, 2))
    as_one = spread + counts.sum() * np.log(common[:, 0])
    apart = spread + ((counts + _POOLING) * np.log(own) - _POOLING * np.log(common)).sum(axis=1)
    apart += np.log1p(counts / _POOLING).sum() - 2 * np.log(_OWN_SIZE_ODDS)
    deviance = np.array([as_one, apart])
    chance = np.exp((deviance.min() - deviance) / 2)
    chance /= chance.sum()
    size = np.exp(chance[0] @ np.log(common) + chance[1] @ np.log(own))
    share = min(np.exp(chance.sum(axis=0) @ np.log(shares.ravel())), 1)
    return np.sqrt([share * size, (1 - share) * size])
