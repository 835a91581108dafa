"""Levenberg-Marquardt with bounds, for the rates and initial levels of a linear system."""

from typing import NamedTuple

import numpy as np

from netcourse.core.arrays import Bools, Floats, Ints
from netcourse.core.compiled import kernel
from netcourse.methods.kernels.inlining import inlined
from netcourse.methods.kernels.propagator import propagate

_MOST_ITERATIONS = 300
_TOLERANCE = 1e-7  # the share of the cost that a step must promise to remove
_ROUGH_TOLERANCE = 1e-4
_STRETCH = 8  # iterations between looks at the progress
_PATIENCE = 5  # further stretches, at the same progress, in which a fit must reach its rival


class Problem(NamedTuple):
    """Minimise Σ (weights × (levels - measured))² + Σ (ridge × (parameters - centre))². Courses are stacked.

    Attributes:
        first: Each course's first row, and then the number of rows.
        free, drive: As `propagate` takes them, with a row of `free` for each course.
        measured, weights: Shape (rows, nodes). A weight of 0 leaves a value out.
        entry: Where each parameter goes in the flattened rates; past their end, which initial level it is.
        balance: The entry of the rates from which the parameter is also subtracted, or -1.
        course: The course whose initial level the parameter is, or -1.
    """

    times: Floats
    first: Ints
    free: Bools
    drive: Floats
    measured: Floats
    weights: Floats
    columns: int
    entry: Ints
    balance: Ints
    course: Ints
    lower: Floats
    upper: Floats
    centre: Floats
    ridge: Floats


@kernel
def minimise(problem: Problem, parameters: Floats, rival: float, levels: Floats, gram: Floats) -> float:
    """Improve `parameters` in place and return the cost, which is infinite if the start diverged.

    `levels` (rows, nodes) receives the fit. `gram` receives [J r]ᵀ[J r], for the residuals r and their Jacobian J.
    While its cost is above `rival`, a fit is not polished, and is given up once it is too slow to catch up.
    """
    size = len(parameters)
    trial, trial_levels = parameters.copy(), np.empty(levels.shape)
    trial_gram, factor, step = np.empty(gram.shape), np.empty(gram.shape), np.zeros(size)
    cost, promised, damping, growth = np.inf, np.inf, 1e-2, 2.0
    earlier = np.inf
    for iteration in range(_MOST_ITERATIONS):
        trial_cost = _linearise(problem, trial, trial_levels, trial_gram)
        if trial_cost < cost:
            if iteration:
                damping *= max(0.1, 1 - (2 * (cost - trial_cost) / promised - 1) ** 3)
            cost, growth = trial_cost, 2.0
            for index in range(size):
                parameters[index] = trial[index]
            _copy(trial_levels, levels)
            _copy(trial_gram, gram)
        elif iteration == 0:
            break
        else:
            damping, growth = damping * growth, growth * 2

        if iteration % _STRETCH == 0:
            if iteration > _STRETCH and cost * (cost / earlier) ** _PATIENCE > rival:
                break
            earlier = cost
        promised = _damped_step(problem, parameters, gram, damping, factor, step)
        moved = 0.0
        for index in range(size):
            trial[index] = min(max(parameters[index] + step[index], problem.lower[index]), problem.upper[index])
            moved = max(moved, abs(step[index]))
        if not (promised > (_ROUGH_TOLERANCE if cost > rival else _TOLERANCE) * cost and moved > 1e-11):
            break
    return cost


@inlined
def _copy(source: Floats, target: Floats) -> None:
    for row in range(source.shape[0]):
        for column in range(source.shape[1]):
            target[row, column] = source[row, column]


@inlined
def _linearise(problem: Problem, parameters: Floats, levels: Floats, gram: Floats) -> float:
    """The cost at these parameters, with the levels and the Gram matrix."""
    size, nodes, columns = len(parameters), levels.shape[1], problem.columns
    entry, balance, owner, weights = problem.entry, problem.balance, problem.course, problem.weights
    rates, drive, width = np.zeros((nodes, columns)), problem.drive.copy(), nodes * columns
    for index in range(size):
        if owner[index] >= 0:
            drive[problem.first[owner[index]], entry[index] - rates.size] = parameters[index]
            width = rates.size + nodes
        else:
            rates[entry[index] // columns, entry[index] % columns] += parameters[index]
            if balance[index] >= 0:
                rates[balance[index] // columns, balance[index] % columns] -= parameters[index]

    stacked, used = np.empty((levels.size, size + 1)), 0
    for course in range(len(problem.free)):
        start, end = problem.first[course], problem.first[course + 1]
        derivatives = np.empty((end - start, nodes, width))
        propagate(
            rates, problem.times[start:end], problem.free[course], drive[start:end], levels[start:end], derivatives
        )
        for row in range(end - start):
            for node in range(nodes):
                weight = weights[start + row, node]
                if weight > 0:
                    for index in range(size):
                        slope = derivatives[row, node, np.uint64(entry[index])]
                        if balance[index] >= 0:
                            slope -= derivatives[row, node, balance[index]]
                        stacked[used, index] = weight * slope if owner[index] < 0 or owner[index] == course else 0
                    stacked[used, size] = weight * (levels[start + row, node] - problem.measured[start + row, node])
                    used += 1
    np.dot(stacked[:used].T, stacked[:used], gram)

    for index in range(size):
        precision, distance = problem.ridge[index] ** 2, parameters[index] - problem.centre[index]
        gram[index, index] += precision
        gram[size, index] += precision * distance
        gram[size, size] += precision * distance**2
        if not gram[index, index] < np.inf:
            return np.inf
    return float(gram[size, size])


@inlined
def _damped_step(problem: Problem, at: Floats, gram: Floats, damping: float, factor: Floats, step: Floats) -> float:
    """Solve (JᵀJ + damping) step = -Jᵀr by Cholesky, and return the fall in cost that the step promises.

    A parameter that presses against its bound stays there.
    """
    size = len(at)
    typical = 0.0
    for row in range(size):
        typical += gram[row, row] / size
    shift = max(damping, 1e-15) * typical + 1e-300
    for column in range(size):
        slope = gram[size, column]
        pinned = at[column] <= problem.lower[column] if slope > 0 else at[column] >= problem.upper[column]
        pivot = gram[column, column] + shift
        for inner in range(column):
            pivot -= factor[column, inner] ** 2
        # The diagonal holds reciprocals, and the last row, that of the gradient, is solved forwards on the way.
        factor[column, column] = reciprocal = 0.0 if pinned else 1 / np.sqrt(max(pivot, shift))
        for row in range(column + 1, size + 1):
            total = gram[row, column]
            for inner in range(column):
                total -= factor[row, inner] * factor[column, inner]
            factor[row, column] = total * reciprocal
    promised = 0.0
    for row in range(size - 1, -1, -1):
        total = -factor[size, row]
        for later in range(row + 1, size):
            total -= factor[later, row] * step[later]
        step[row] = total * factor[row, row]
        promised += step[row] * (shift * step[row] - gram[size, row])
    return promised
