"""The hot loop of tuning: how many calls a consensus makes, and how many of them are true."""

import numpy as np
from numpy.typing import NDArray

from netcourse.core.arrays import Bools, Floats
from netcourse.core.compiled import kernel


@kernel
def count_calls(called: Bools, needed: NDArray[np.int16], exists: Bools, size: int) -> Floats:
    """The calls and the true calls of each run of `size` courses, shape (2, options, quorums, networks, groups).

    Args:
        called: Shape (options, networks, courses, pairs).
        needed: The votes that call each pair, shape (quorums, networks, groups, pairs).
        exists: Shape (networks, pairs).
    """
    quorums, networks, groups, pairs = needed.shape
    counts, votes = np.empty((2, len(called), quorums, networks, groups)), np.empty(pairs, np.int16)
    for option, network, group in np.ndindex(len(called), networks, groups):
        votes[:] = 0
        for course in range(group * size, (group + 1) * size):
            for pair in range(pairs):
                votes[pair] += called[option, network, course, pair]
        for quorum in range(quorums):
            predicted = correct = np.int32(0)
            for pair in range(pairs):
                call = votes[pair] >= needed[quorum, network, group, pair]
                predicted = np.int32(predicted + call)
                correct = np.int32(correct + (call & exists[network, pair]))
            counts[0, option, quorum, network, group] = predicted
            counts[1, option, quorum, network, group] = correct
    return counts
