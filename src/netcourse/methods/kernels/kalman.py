"""Filters and smooths one node that relaxes towards a known goal, with noise in its rate and in its measurement."""

import math
from typing import NamedTuple

import numpy as np

from netcourse.core.arrays import Floats
from netcourse.core.compiled import kernel

LEAST_NOISE = math.log(2e-3)


class Relaxation(NamedTuple):
    """dx = rate (goal - x) dt + noise, on a grid of times in which a step of 0 ends a course.

    The noise law is the logarithm of four sizes (a, b, c, d): one measurement has the variance a² + (b level)², and
    x gains the variance c² jitter + d² doubt in unit time.

    Attributes:
        counts, scatter: The number of replicates (0 where nothing is fitted) and their sum of squares about `measured`.
        start, start_variance: The mean and variance of x at the start of a course.
    """

    steps: Floats
    measured: Floats
    counts: Floats
    scatter: Floats
    level: Floats
    jitter: Floats
    doubt: Floats
    goal: Floats
    rate: float
    start: float
    start_variance: float


@kernel
def run_filter(node: Relaxation, law: Floats, out: Floats) -> float:
    """Twice the negative log likelihood. The rows of `out` receive the mean and variance of x before each
    measurement, the gain, and 1 / sd of the one-step error."""
    additive, proportional = math.exp(2 * law[0]), math.exp(2 * law[1])
    diffusion, inherited = math.exp(2 * law[2]), math.exp(2 * law[3])
    mean, variance, cost, step, decay, gathered = node.start, node.start_variance, 0.0, 0.0, 1.0, 0.0
    for point in range(len(node.steps)):
        out[0, point], out[1, point], out[2, point], out[3, point] = mean, variance, 0.0, 0.0
        count = node.counts[point]
        if count:
            single = additive + proportional * node.level[point] ** 2
            total, error = variance + single / count, node.measured[point] - mean
            cost += math.log(total) + error**2 / total
            if count > 1:
                cost += (count - 1) * math.log(single) + node.scatter[point] / single
            out[2, point], out[3, point] = variance / total, 1 / math.sqrt(total)
            mean += variance / total * error
            variance *= 1 - variance / total
        if abs(node.steps[point] - step) > 1e-9 * step:
            step = node.steps[point]
            decay, gathered = math.exp(-node.rate * step), -math.expm1(-2 * node.rate * step) / (2 * node.rate)
        mean = node.goal[point] + decay * (mean - node.goal[point]) if step else node.start
        gained = gathered * (diffusion * node.jitter[point] + inherited * node.doubt[point])
        variance = decay**2 * variance + gained if step else node.start_variance
    return cost


@kernel
def fit_noise(node: Relaxation, law: Floats, centre: Floats, spread: Floats) -> None:
    """Move `law` to its mode under a Gaussian prior, by a pattern search."""
    out, least = np.empty((4, len(node.steps))), np.inf
    moves = np.full(len(law), 0.4)
    for attempt in range(16 * len(law)):
        k = attempt % len(law)
        previous = law[k]
        law[k] = max(previous + moves[k] * (attempt > 0), LEAST_NOISE)
        cost = run_filter(node, law, out)
        for i in range(len(law)):
            cost += ((law[i] - centre[i]) / spread[i]) ** 2
        if cost < least:
            least = cost
            moves[k] *= 1.3
        else:
            law[k] = previous
            moves[k] *= -0.6


@kernel
def smooth(node: Relaxation, filtered: Floats, path: Floats, variance: Floats, foreseen: Floats) -> None:
    """From `run_filter`'s output: x and its variance given all measurements, and x in mid-step given earlier ones."""
    for point in range(len(node.steps) - 1, -1, -1):
        gain = filtered[2, point]
        mean = filtered[0, point] + gain * (node.measured[point] - filtered[0, point])
        path[point] = foreseen[point] = mean
        variance[point] = filtered[1, point] * (1 - gain)
        if node.steps[point]:
            carried = variance[point] * math.exp(-node.rate * node.steps[point]) / filtered[1, point + 1]
            path[point] += carried * (path[point + 1] - filtered[0, point + 1])
            variance[point] += carried**2 * (variance[point + 1] - filtered[1, point + 1])
            foreseen[point] = (mean + filtered[0, point + 1]) / 2
