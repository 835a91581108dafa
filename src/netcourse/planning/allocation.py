"""Share a budget of samples among candidate experiments and times, so as to leave the least variance."""

import numpy as np

from netcourse.core.arrays import Floats, Ints
from netcourse.planning.information import updated, variance_removed

_SHORTLIST = 12
_MOST_PICKS = 120


def allocate(
    covariance: Floats, importance: Floats, candidates: Floats, samples: int, experiments: int, replicates: int
) -> Ints:
    """How many samples to take of each experiment at each time. An experiment that is done is sampled at its start.

    Samples are added greedily. A sample's worth seldom grows as others come in, so each round looks again only at
    those that were best before.

    Args:
        candidates: Sensitivities, shape (draws, experiments, times, nodes, unknowns).
        experiments, replicates: The most that may be done, and the most samples of one experiment at one time.
    """
    counts: Ints = np.zeros(candidates.shape[1:3], np.int64)
    flat = candidates.reshape(len(candidates), counts.size, *candidates.shape[3:])
    worth = variance_removed(covariance, flat, importance).reshape(counts.shape)
    while left := samples - int(counts.sum()):
        begun = counts.sum(axis=1) > 0
        can_begin = (left > 1 and begun.sum() < experiments) & (np.arange(counts.shape[1]) > 0)
        allowed = (begun[:, np.newaxis] | can_begin) & (counts < replicates)
        if not allowed.any():  # one sample is left and cannot make an experiment, so it becomes a further replicate
            allowed = counts > 0
        fresh = np.zeros(counts.shape, bool)
        while not fresh.flat[best := int(np.argmax(merit := np.where(allowed, np.fmax(worth, 0), -1)))]:
            shortlist = np.argsort(np.where(fresh, np.inf, -merit), axis=None)[:_SHORTLIST]
            worth.flat[shortlist] = variance_removed(covariance, flat[:, shortlist], importance)
            fresh.flat[shortlist] = True
        experiment, time = divmod(best, counts.shape[1])
        if not begun[experiment]:
            counts[experiment, 0], left = 1, left - 1
            covariance = updated(covariance, candidates[:, experiment, 0])
        repeats = min(left, -(-samples // _MOST_PICKS), max(replicates - counts[experiment, time], 1))
        counts[experiment, time] += repeats
        covariance = updated(covariance, np.sqrt(repeats) * flat[:, best])
    return counts
