"""Dynamic modular response analysis (Sontag, Kiyatkin and Kholodenko 2004), as run for paper A's Fig. 2g."""

import numpy as np

from netcourse.core.arrays import Bools
from netcourse.core.courses import TimeCourses
from netcourse.core.errors import InputError
from netcourse.core.network import Network
from netcourse.methods._responses import median_network, responses, solve_each_time


def infer(data: TimeCourses, rng: np.random.Generator) -> Network:
    """Solve [D_i(k+1) - D_i(k)] / h = F_i · D(k) at each time k, and take the median over k.

    D is a perturbed course less the vehicle. Each of the n rows of F needs n perturbations that spare its node, so
    nodes must be perturbed twice, in two ways or at two strengths. The productions are not estimated. `diagnostics`
    has each weight's "sd_over_time".
    """
    found = responses(data, "mra-dynamic", fewest_times=2)
    rates = found.slopes(found.shifts)
    solved = []
    for node, name in enumerate(data.nodes):
        chosen = _perturbations_for(node, found.held)
        if len(chosen) < len(data.nodes):
            raise InputError(
                f"mra-dynamic needs {len(data.nodes)} perturbations of nodes other than {name}, and has "
                f"{len(chosen)}. Perturb each node at two strengths (the column `remaining`), or use the method auto."
            )
        solved.append(solve_each_time(found.shifts[chosen, :-1], rates[chosen, :, node]))
    return median_network(data.nodes, found.units, solved)


def _perturbations_for(node: int, held: Bools) -> list[int]:
    """The paper's choice: the strongest of each other node, then a second one of the next node that has it."""
    size, targets = held.shape[1], [tuple(row) for row in held.tolist()]

    def preference(perturbation: int) -> tuple[int, int]:
        stronger = targets[:perturbation].count(targets[perturbation])
        return stronger, (targets[perturbation].index(True) - node) % size

    return sorted(np.flatnonzero(~held[:, node]).tolist(), key=preference)[:size]
