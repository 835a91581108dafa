"""The direct solution of paper A's Eqs. 3-4. It takes second differences, so a little noise ruins it."""

from dataclasses import replace

import numpy as np

from netcourse.core.courses import TimeCourses
from netcourse.core.errors import InputError
from netcourse.core.network import Network
from netcourse.methods._responses import median_network, responses, solve_each_time


def infer(data: TimeCourses, rng: np.random.Generator) -> Network:
    """Solve for row i of F at each interior time k, and take the median over k.

    With f the forward-difference slope, the vehicle and each perturbation p that spares node i give one equation:

        f_i(k) - f_i(k-1) = F_i · [x(k+1) - x(k)]
        f_i(k, p) - f_i(k) = F_i · [x(k, p) - x(k)]

    The productions follow from taking the first and last samples as steady states (Eqs. 18-19). `diagnostics` has
    each weight's "sd_over_time".
    """
    found = responses(data, "mra-direct", fewest_times=3)
    steps = np.diff(found.times)[:, np.newaxis]
    # Slopes belong to the middles of their steps, which lie one step apart only if the times are even.
    slope_changes = np.diff(found.slopes(found.vehicle), axis=0) * 2 * steps[1:] / (steps[1:] + steps[:-1])
    differences = np.concatenate([[np.diff(found.vehicle, axis=0)[1:]], found.shifts[:, 1:-1]])
    rates = np.concatenate([[slope_changes], found.slopes(found.shifts)[:, 1:]])

    solved = []
    for node, name in enumerate(data.nodes):
        usable = np.append(True, ~found.held[:, node])
        if usable.sum() < len(data.nodes):
            raise InputError(
                f"mra-direct needs {len(data.nodes) - 1} perturbations of nodes other than {name}, and has "
                f"{usable.sum() - 1}. Perturb every node, or use the method auto."
            )
        solved.append(solve_each_time(differences[usable], rates[usable, :, node]))
    network = median_network(data.nodes, found.units, solved)
    before, after = -(found.vehicle[[0, -1]] * found.units) @ network.weight.T
    return replace(network, basal=before, stimulus=after - before)
