"""The steady-state screen with which paper A's authors remove edges before they fit."""

import numpy as np

from netcourse.core.arrays import Bools
from netcourse.core.errors import InputError
from netcourse.methods.linear.samples import Samples


def screened_out(samples: Samples, threshold: float) -> Bools:
    """The edges whose local response coefficient, by classical MRA on the last samples, is below the threshold.

    With R_ij = 2 (x_ij - x_i) / (x_ij + x_i), where x_ij is node i with node j perturbed and x_i is the vehicle's,
    the coefficient is r_ij = -(R⁻¹)_ij / (R⁻¹)_ii.
    """
    last, count = samples.bridged[samples.first[1:] - 1], samples.held.sum(axis=1)
    groups = [count == 0, *(samples.held.T & (count == 1))]
    if not all(group.any() for group in groups):
        raise InputError("The screen needs a vehicle and a perturbation of each node alone. Leave `screen` out.")
    vehicle, *perturbed = (last[group].mean(axis=0) for group in groups)
    change, total = (perturbed - vehicle).T, (perturbed + vehicle).T
    inverse = np.abs(np.linalg.pinv(2 * change / np.where(total == 0, np.inf, total)))
    weak: Bools = (inverse < threshold * inverse.diagonal()[:, np.newaxis]) & ~np.eye(samples.nodes, dtype=bool)
    return weak
