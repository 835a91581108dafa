"""The Kalman filter and Rauch-Tung-Striebel smoother of one node that relaxes towards a known goal."""

import math
from typing import NamedTuple

import numpy as np

from netcourse.core.arrays import Bools, Floats
from netcourse.core.compiled import kernel
from netcourse.methods.kernels.whitening import Whitener, prepare, whiten

ADDITIVE, PROPORTIONAL, COUNTING, PROCESS, INHERITED = range(5)
"""The parts of a noise law, which holds the logarithms of their standard deviations."""

LEAST_NOISE = math.log(2e-3)
SCALE_FREEDOM = 6.0
"""Where the errors' common scale is integrated out, the filter's variances count for this many values."""

_HOPELESS = 12.0  # in log evidence, below the best


class Relaxation(NamedTuple):
    """dx = rate (goal - x) dt + noise, on a grid of times in which a step of 0 ends a course.

    A measurement has the variance `known` + additive² + (proportional level)² + counting² level, and x gains the
    variance process² `turnover` + inherited² `input_error` in unit time.

    Attributes:
        seen: The points whose measurements are fitted. They are the rows of the one-step errors.
        start, start_variance: The mean and variance of x at the start of a course.
    """

    steps: Floats
    measured: Floats
    seen: Bools
    known: Floats
    level: Floats
    turnover: Floats
    input_error: Floats
    goal: Floats
    rate: float
    start: float
    start_variance: float


class Filtered(NamedTuple):
    """What the filter leaves at each point.

    Attributes:
        mean, variance: Of x, before the point's measurement.
        weight: 1 / sd of the one-step error. It and the gain are 0 where nothing is seen.
        decay: The share of x that the next step keeps.
        errors: The weighted one-step errors, a value a row.
    """

    mean: Floats
    variance: Floats
    gain: Floats
    weight: Floats
    decay: Floats
    errors: Floats

    @classmethod
    def empty(cls, node: Relaxation) -> Filtered:
        mean, variance, gain, weight, decay = np.empty((5, len(node.steps)))
        return cls(mean, variance, gain, weight, decay, np.empty(np.count_nonzero(node.seen)))


@kernel
def run_filter(node: Relaxation, law: Floats, out: Filtered) -> float:
    """Fill `out`, and return the log determinant of the measurements' covariance."""
    additive, proportional = math.exp(2 * law[ADDITIVE]), math.exp(2 * law[PROPORTIONAL])
    counting, process, inherited = math.exp(2 * law[COUNTING]), math.exp(2 * law[PROCESS]), math.exp(2 * law[INHERITED])
    mean, variance, step, decay, gathered = node.start, node.start_variance, 0.0, 0.0, 0.0
    log_determinant, product, row = 0.0, 1.0, 0
    for point in range(len(node.steps)):
        out.mean[point], out.variance[point], out.gain[point], out.weight[point] = mean, variance, 0.0, 0.0
        if node.seen[point]:
            level = node.level[point]
            total = variance + node.known[point] + additive + (proportional * level + counting) * level
            gain, weight, error = variance / total, 1 / math.sqrt(total), node.measured[point] - mean
            out.gain[point], out.weight[point], out.errors[row] = gain, weight, weight * error
            mean, variance, product, row = mean + gain * error, variance * (1 - gain), product * total, row + 1
            if row % 8 == 0:  # a logarithm costs as much as the rest
                log_determinant, product = log_determinant + math.log(product), 1.0
        if not node.steps[point]:
            mean, variance, out.decay[point] = node.start, node.start_variance, 0.0
            continue
        if abs(node.steps[point] - step) > 1e-9 * step:
            step = node.steps[point]
            decay, gathered = math.exp(-node.rate * step), -math.expm1(-2 * node.rate * step) / (2 * node.rate)
        mean, out.decay[point] = node.goal[point] + decay * (mean - node.goal[point]), decay
        gained = gathered * (process * node.turnover[point] + inherited * node.input_error[point])
        variance = decay**2 * variance + gained
    return log_determinant + math.log(product)


@kernel
def filter_patterns(filtered: Filtered, patterns: Floats, out: Floats) -> None:
    """The weighted one-step errors (patterns, rows) that adding each pattern (patterns, points) would cause."""
    expected, row = np.zeros(len(patterns)), 0
    for point in range(len(filtered.gain)):
        gain, weight, decay = filtered.gain[point], filtered.weight[point], filtered.decay[point]
        for k in range(len(patterns)):
            error = patterns[k, point] - expected[k]
            if weight > 0:
                out[k, row] = weight * error
            expected[k] = decay * (expected[k] + gain * error)
        row += weight > 0


@kernel
def evaluate(node: Relaxation, law: Floats, patterns: Floats, filtered: Filtered, whitener: Whitener) -> float:
    """Filter, and whiten the errors of random effects whose patterns, times their sd, are given.

    Returns the log determinant of the covariance. With the squared `filtered.errors`, it makes the deviance.
    """
    log_determinant = run_filter(node, law, filtered)
    if len(patterns):
        filter_patterns(filtered, patterns, whitener.vectors)
        log_determinant += prepare(whitener)
        whiten(whitener, filtered.errors)
    return log_determinant


@kernel
def weigh_sizes(
    filtered: Filtered, effects: Floats, scaled: Bools, sizes: Floats, whitener: Whitener, out: Floats
) -> None:
    """The log evidence, up to a constant, if the `scaled` rows of the effects' errors are multiplied by each size.

    `filtered` is not whitened. The sizes rise, and those beyond a hopeless one keep its evidence.
    """
    errors, best, hopeless = np.empty(len(filtered.errors)), -np.inf, False
    for rung in range(len(sizes)):
        if hopeless:
            out[rung] = out[rung - 1]
            continue
        for layer in range(len(effects)):
            factor = sizes[rung] if scaled[layer] else 1.0
            for row in range(len(errors)):
                whitener.vectors[layer, row], errors[row] = factor * effects[layer, row], filtered.errors[row]
        log_determinant, squares = prepare(whitener), SCALE_FREEDOM
        whiten(whitener, errors)
        for error in errors:
            squares += error**2
        out[rung] = -(log_determinant + (SCALE_FREEDOM + len(errors)) * math.log(squares)) / 2
        best = max(best, out[rung])
        hopeless = out[rung] < best - _HOPELESS


@kernel
def fit_noise(
    node: Relaxation,
    law: Floats,
    prior: Floats,
    patterns: Floats,
    filtered: Filtered,
    whitener: Whitener,
    attempts: int,
) -> None:
    """Move `law` to its mode by a pattern search, under a Gaussian prior whose rows are its mean and sd.

    Args:
        attempts: The moves that are tried for each part of the law.
    """
    moves, least = np.empty(len(law)), np.inf
    for k in range(len(law)):
        moves[k] = 0.4
    for attempt in range(attempts * len(law)):
        k = attempt % len(law)
        previous = law[k]
        law[k] = max(previous + moves[k] * (attempt > 0), LEAST_NOISE)
        cost = evaluate(node, law, patterns, filtered, whitener)
        for error in filtered.errors:
            cost += error**2
        for i in range(len(law)):
            cost += ((law[i] - prior[0, i]) / prior[1, i]) ** 2
        if cost < least:
            least = cost
            moves[k] *= 1.3
        else:
            law[k] = previous
            moves[k] *= -0.6


@kernel
def smooth(node: Relaxation, filtered: Filtered, path: Floats, variance: Floats, forecast: Floats) -> None:
    """x and its variance given all measurements, and x in mid-step given earlier ones."""
    for point in range(len(node.steps) - 1, -1, -1):
        gain = filtered.gain[point]
        mean = filtered.mean[point] + gain * (node.measured[point] - filtered.mean[point])
        path[point] = forecast[point] = mean
        variance[point] = filtered.variance[point] * (1 - gain)
        if node.steps[point]:
            carried = variance[point] * filtered.decay[point] / filtered.variance[point + 1]
            path[point] += carried * (path[point + 1] - filtered.mean[point + 1])
            variance[point] += carried**2 * (variance[point + 1] - filtered.variance[point + 1])
            forecast[point] = (mean + filtered.mean[point + 1]) / 2


@kernel
def delay(paths: Floats, steps: Floats, lag: float) -> Floats:
    """Paths (nodes, points) in the middle of each step, seen through a first-order delay of mean `lag`.

    A path is straight between points, and the delay begins anew after a step of 0.
    """
    seen, kept, gained = np.empty(paths.shape), np.zeros(len(steps)), np.zeros(len(steps))
    for point in range(len(steps) if lag else 0):
        kept[point] = math.exp(-steps[point] / lag)
        gained[point] = (1 - kept[point]) * lag / steps[point]
    for node in range(len(paths)):
        # Over a step, how far it trails the path decays, and grows with the path's rise.
        path, behind = paths[node], 0.0
        for point in range(len(steps)):
            seen[node, point] = path[point] - behind
            if steps[point]:
                behind = kept[point] * behind + gained[point] * (path[point + 1] - path[point])
                seen[node, point] = (seen[node, point] + path[point + 1] - behind) / 2
            else:
                behind = 0.0
    return seen
