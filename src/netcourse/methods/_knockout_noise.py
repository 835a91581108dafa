"""The noise model with which Yip et al. (2010) won DREAM3, reconstructed. It takes knockouts, not time courses."""

from collections.abc import Sequence

import numpy as np
from scipy.special import erf

from netcourse.core.arrays import Floats
from netcourse.core.network import Network

_SUSPECTED = 0.95
_CALLED = 0.99
_MOST_ROUNDS = 100


def knockout_network(names: Sequence[str], wild_type: Floats, knockouts: Floats, sd: float | None = None) -> Network:
    """An edge a → b is called if deleting a moves b further than noise would, with probability 0.99.

    That probability is 2 Φ(|level − wild type| / sd) − 1, and is the score. The sd starts as each gene's spread over
    the strains. One shared sd and the wild type are then estimated again from the pairs that are not suspected of being
    edges, until those stay the same. The weight is the fall in b, so it is positive for activation.

    Args:
        knockouts: Steady levels, with a row for each deleted gene and a column for each measured one.
        sd: Replaces the estimate, which shrinks each time that the tails are set aside as suspected edges.
    """
    levels, others = knockouts.T, ~np.eye(len(names), dtype=bool)
    normal, quiet = wild_type[:, np.newaxis], np.zeros_like(others)
    spread = sd or np.std(levels, axis=1, ddof=1, where=others, keepdims=True)
    for _ in range(_MOST_ROUNDS):
        probability = erf(np.abs(levels - normal) / (np.sqrt(2) * np.maximum(spread, 1e-12))) * others
        previous, quiet = quiet, others & (probability <= _SUSPECTED)
        if (quiet == previous).all() or not quiet.any():
            break
        spread = sd or np.sqrt(np.mean((levels - normal)[quiet] ** 2))
        normal = ((wild_type + (levels * quiet).sum(axis=1)) / (1 + quiet.sum(axis=1)))[:, np.newaxis]
    return Network.of(names, called=probability > _CALLED, weight=(normal - levels) * others, score=probability)
