"""The evidence for one target's rate law, dx/dt = rate (low + (high - low) σ(bias + Σ a + synergy Σ a a') - x).

Each term a is a weight times an input, and the second sum is over pairs of terms. The likelihood is that of a Kalman
filter's one-step errors, with their common scale and any random effects integrated out. A law's parameters are the
five that all laws have, and then a weight for each member of its set of inputs, which -1 pads.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from netcourse.core.arrays import Bools, Floats, Ints
from netcourse.core.compiled import kernel
from netcourse.methods.kernels.kalman import SCALE_FREEDOM
from netcourse.methods.kernels.whitening import Whitener, whiten

LOG_RATE, LOW, HIGH, BIAS, SYNERGY = range(5)
SHARED = 5
"""How many parameters every rate law has."""

_MOST_ITERATIONS = 15
_TOLERANCE = 0.15  # in log posterior, doubled
_LONGEST_MOVE = 4.0
_ROUNDING = 1e-6  # of a sum in single precision
_OPTIMISM = 1.5  # three times the gain that a Newton step promises


class Target(NamedTuple):
    """One node on a grid of times, in which courses follow each other.

    Attributes:
        steps: The time to the next point; 0 ends a course.
        gain, weight: The filter's gain, and 1 / sd of its one-step error; both are 0 where nothing is fitted.
        start: The level that is expected at the start of a course.
        inputs: Shape (inputs, points): each input's value during the step.
        centre: The mean of the shared parameters' Gaussian prior; that of a weight is 0.
        spread: The prior's sd for the shared parameters and then for each input's weight.
        signs: The sign that each input's weight must have, or 0.
        power: Tempers the likelihood.
    """

    steps: Floats
    measured: Floats
    gain: Floats
    weight: Floats
    start: float
    inputs: Floats
    centre: Floats
    spread: Floats
    signs: Floats
    power: float
    whitener: Whitener


class Candidates(NamedTuple):
    """The inputs that are screened: their positions in rising order, and their values (points, candidates).

    Single precision is enough to choose among them, and twice as fast.
    """

    inputs: Ints
    values: NDArray[np.float32]

    @classmethod
    def of(cls, inputs: Floats, chosen: Bools) -> Candidates:
        return cls(np.flatnonzero(chosen), inputs[: len(chosen)][chosen].T.astype(np.float32, order="C"))


@kernel
def fit_set(target: Target, members: Ints, mode: Floats, bar: float) -> float:
    """Move a set's parameters to their mode, and return its log evidence by Laplace's approximation.

    It stops early if the evidence is unlikely to reach `bar`.
    """
    size, least, evidence = _size(members), np.inf, -np.inf
    work, errors = np.empty((size + 2, len(target.steps))), np.empty((size + 1, len(target.steps)))
    factor, trial, move = np.empty((size + 1, size + 1)), mode.copy(), np.zeros(size)
    for iteration in range(_MOST_ITERATIONS):
        for i in range(SHARED, size):
            if trial[i] * target.signs[members[i - SHARED]] < 0:
                trial[i] = 1e-3 * target.signs[members[i - SHARED]]
        cost, precision = _cost(target, members, trial, work, errors)
        shrink = 0.3
        if cost < least:
            least = cost
            for i in range(size):
                mode[i] = trial[i]
            volume, promised = _factorise(target, members, mode, work, errors, precision, factor)
            evidence = -(cost + volume) / 2
            if promised < _TOLERANCE or (iteration and evidence + _OPTIMISM * promised < bar):
                break
            _solve_upper(factor, factor[size], size, move)
            shrink = 1 / max(1.0, abs(move[LOG_RATE]))
            for i in range(size):
                shrink = min(shrink, _LONGEST_MOVE / abs(move[i]))
        for i in range(size):
            move[i] *= shrink
            trial[i] = mode[i] + move[i]
    return evidence


@kernel
def screen(target: Target, members: Ints, mode: Floats, candidates: Candidates, out: Floats) -> None:
    """What adding each candidate would do, were the model linear about `mode`.

    The rows of `out` receive the gain in log evidence, the input's weight, and that weight's variance.
    """
    size, (points, number), values = _size(members), candidates.values.shape, candidates.values
    work, errors, factor = np.empty((size + 2, points)), np.empty((size + 1, points)), np.empty((size + 1, size + 1))
    _, precision = _cost(target, members, mode, work, errors)
    _factorise(target, members, mode, work, errors, precision, factor)
    response, responses, rows = np.zeros(number, np.float32), np.empty((points, number), np.float32), 0
    for point in range(points):
        weight, kept = np.float32(target.weight[point]), np.float32(work[size, point])
        slope = np.float32(work[BIAS, point] * (1 + mode[SYNERGY] * work[size + 1, point]))
        for j in range(number):
            responses[rows, j] = weight * response[j]
            response[j] = kept * response[j] + slope * values[point, j]
        rows += int(weight > 0)
    vectors, spans = target.whitener
    for step in range(len(spans)):
        vector = vectors[spans[step, 0]]
        for j in range(number):
            response[j] = 0.0
        for row in range(spans[step, 1], spans[step, 2]):
            for j in range(number):
                response[j] += np.float32(vector[row]) * responses[row, j]
        for row in range(spans[step, 1], spans[step, 2]):
            for j in range(number):
                responses[row, j] -= np.float32(vector[row]) * response[j]
    # Orthonormal derivatives keep the sums of squares that are subtracted below from cancelling.
    for i in range(size):
        for k in range(i):
            for row in range(rows):
                errors[i, row] -= factor[i, k] * errors[k, row]
        for row in range(rows):
            errors[i, row] /= factor[i, i]
    sums = np.zeros((size + 2, number), np.float32)
    for row in range(rows):
        for j in range(number):
            sums[size + 1, j] += responses[row, j] * responses[row, j]
        for i in range(size + 1):
            scaled = np.float32(precision * errors[i, row])
            for j in range(number):
                sums[i, j] += scaled * responses[row, j]
    for j in range(number):
        squares, variance = precision * sums[size + 1, j], target.spread[SHARED + candidates.inputs[j]] ** 2
        for i in range(size):
            squares -= float(sums[i, j]) ** 2
        curvature = max(squares, _ROUNDING * precision * sums[size + 1, j]) + 1 / variance
        weight = sums[size, j] / curvature
        gain = (weight * sums[size, j] - math.log(curvature * variance)) / 2
        out[0, j], out[1, j], out[2, j] = gain, weight, 1 / curvature


@kernel
def sample(target: Target, members: Ints, mode: Floats, normals: Floats, thresholds: Floats, draws: Floats) -> None:
    """Draw parameters by Metropolis steps shaped by the curvature at the mode: a step a row of `normals`.

    `thresholds` are standard exponential.
    """
    size, points = _size(members), len(target.steps)
    work, errors, factor = np.empty((size + 2, points)), np.empty((size + 1, points)), np.empty((size + 1, size + 1))
    cost, precision = _cost(target, members, mode, work, errors)
    _factorise(target, members, mode, work, errors, precision, factor)
    state, trial, move = mode.copy(), mode.copy(), np.empty(size)
    for step in range(len(normals)):
        _solve_upper(factor, normals[step], size, move)
        for i in range(size):
            trial[i] = state[i] + 1.7 / math.sqrt(size) * move[i]
        trial_cost = _cost(target, members, trial, work, errors)[0]
        for i in range(SHARED, size):
            if trial[i] * target.signs[members[i - SHARED]] < 0:
                trial_cost = np.inf
        if trial_cost - cost < 2 * thresholds[step]:
            cost, state, trial = trial_cost, trial, state
        for i in range(size):
            draws[step * len(draws) // len(normals), i] = state[i]


@kernel
def _logistic(index: float) -> float:
    """1 / (1 + exp(-index)) to ten digits, by a series and squaring, which a loop can take several at a time."""
    x = -min(max(index, -32.0), 32.0) / 64
    power = 1 + x * (1 + x * (1 / 2 + x * (1 / 6 + x * (1 / 24 + x * (1 / 120 + x * (1 / 720 + x / 5040))))))
    for _ in range(6):
        power *= power
    return 1 / (1 + power)


@kernel
def _size(members: Ints) -> int:
    size = SHARED
    for member in members:
        size += member >= 0
    return size


@kernel
def _prior(target: Target, members: Ints, parameter: int) -> tuple[float, float]:
    """A parameter's prior mean and variance."""
    if parameter < SHARED:
        return target.centre[parameter], target.spread[parameter] ** 2
    return 0.0, target.spread[SHARED + members[parameter - SHARED]] ** 2


@kernel
def _cost(target: Target, members: Ints, parameters: Floats, work: Floats, errors: Floats) -> tuple[float, float]:
    """Twice the negative log posterior, and the precision of the weighted errors, which go in row size of `errors`.

    `work` receives what each step adds to the level's derivative by each shared parameter, in row size the share of
    a derivative that the step keeps, and in the next row the sum of the terms.
    """
    size, points = _size(members), len(target.steps)
    rate, low, high = math.exp(parameters[LOG_RATE]), parameters[LOW], parameters[HIGH]
    pairs, kept, terms, actives = work[SYNERGY], work[size], work[size + 1], work[HIGH]
    for point in range(points):
        terms[point] = pairs[point] = 0.0
    for i in range(SHARED, size):
        weight, column = parameters[i], target.inputs[members[i - SHARED]]
        for point in range(points):
            pairs[point] += terms[point] * weight * column[point]
            terms[point] += weight * column[point]
    bias, synergy = parameters[BIAS], parameters[SYNERGY]
    for point in range(points):
        actives[point] = _logistic(bias + terms[point] + synergy * pairs[point])
    level, squares, count, step, decay = target.start, 0.0, 0, 0.0, 1.0
    for point in range(points):
        if target.weight[point] > 0:
            error = target.measured[point] - level
            errors[size, count] = target.weight[point] * error
            level += target.gain[point] * error
            count += 1
        if abs(target.steps[point] - step) > 1e-9 * step:
            step = target.steps[point]
            decay = math.exp(-rate * step)
        active = actives[point]
        goal = low + (high - low) * active
        work[LOG_RATE, point] = rate * step * decay * (goal - level)
        work[LOW, point], work[HIGH, point] = (1 - decay) * (1 - active), (1 - decay) * active
        work[BIAS, point] = (1 - decay) * (high - low) * active * (1 - active)
        pairs[point] *= work[BIAS, point]
        kept[point] = decay * (1 - target.gain[point]) if step else 0.0
        level = goal + decay * (level - goal) if step else target.start
    whiten(target.whitener, errors[size])
    for row in range(count):
        squares += errors[size, row] ** 2
    cost = target.power * (SCALE_FREEDOM + count) * math.log((SCALE_FREEDOM + squares) / (SCALE_FREEDOM + count))
    for i in range(size):
        centre, variance = _prior(target, members, i)
        cost += (parameters[i] - centre) ** 2 / variance
    return cost, target.power * (SCALE_FREEDOM + count) / (SCALE_FREEDOM + squares)


@kernel
def _factorise(
    target: Target, members: Ints, parameters: Floats, work: Floats, errors: Floats, precision: float, factor: Floats
) -> tuple[float, float]:
    """After `_cost`: the log of the prior's volume over the posterior's, doubled, and what a Newton step promises.

    `errors` receives the derivatives of the weighted predictions. `factor` receives the Cholesky factor L of the
    curvature, and in row size L⁻¹ times the gradient.
    """
    size, points, count = _size(members), len(target.steps), 0
    slope, terms, synergy = work[BIAS], work[size + 1], parameters[SYNERGY]
    for i in range(SHARED, size):
        weight, column, added = parameters[i], target.inputs[members[i - SHARED]], work[i]
        for point in range(points):
            others = terms[point] - weight * column[point]
            added[point] = slope[point] * column[point] * (1 + synergy * others)
    derivative = np.zeros(size)
    for point in range(points):
        weight, kept = target.weight[point], work[size, point]
        for i in range(size):
            errors[i, count] = weight * derivative[i]
            derivative[i] = kept * derivative[i] + work[i, point]
        count += weight > 0
    for i in range(size):
        whiten(target.whitener, errors[i])
    volume, promised = 0.0, 0.0
    for k in range(size):
        centre, variance = _prior(target, members, k)
        for i in range(k, size + 1):
            total, left, right = 0.0, errors[i], errors[k]
            for row in range(count):
                total += left[row] * right[row]
            total *= precision
            for j in range(k):
                total -= factor[i, j] * factor[k, j]
            if i == k:
                factor[k, k] = math.sqrt(max(total, 0.0) + 1 / variance)
            else:
                factor[i, k] = (total + (i == size) * (centre - parameters[k]) / variance) / factor[k, k]
        volume += math.log(factor[k, k] ** 2 * variance)
        promised += factor[size, k] ** 2
    return volume, promised


@kernel
def _solve_upper(factor: Floats, right: Floats, size: int, solution: Floats) -> None:
    for i in range(size - 1, -1, -1):
        total = right[i]
        for k in range(i + 1, size):
            total -= factor[k, i] * solution[k]
        solution[i] = total / factor[i, i]
