"""Narrows each node's possible regulators in a large network, where a fit of every pair would take many minutes."""

import numpy as np

from netcourse.core.arrays import Bools, Floats
from netcourse.methods.linear.inputs import drive, measured_curve
from netcourse.methods.linear.samples import Samples

_STEPS = 5
_WAVES = np.arange(1, 4)[:, np.newaxis]


def shortlist(samples: Samples, allowed: Bools, length: int) -> Bools:
    """For each target, the `length` allowed sources that rank best at any step of a forward regression.

    Averaged against a wave that is 0 at both ends of a course, the model needs no derivative of noisy data, and reads
    x_i = Σ ratio_j x_j + inputs - (dx_i/dt) / decay.
    """
    nodes, (averages, slopes) = samples.nodes, _weak_form(samples)
    chosen = np.zeros((nodes, nodes), bool)
    for target in range(nodes):
        rows = np.repeat(~samples.held[:, target], len(_WAVES))
        known = np.column_stack([averages[rows, nodes:], slopes[rows, target]])
        left = averages[rows, :nodes] - known @ np.linalg.lstsq(known, averages[rows, :nodes])[0]
        open_sources, ranks = allowed[target] & (np.arange(nodes) != target), np.full(nodes, np.inf)
        for _ in range(_STEPS):
            gains = np.where(open_sources, (left[:, target] @ left) ** 2 / ((left**2).sum(axis=0) + 1e-12), -1)
            ranks = np.where(open_sources, np.minimum(ranks, np.argsort(np.argsort(-gains))), ranks)
            best = left[:, gains.argmax()]
            left = left - np.outer(best, best @ left / (best @ best + 1e-12))
        chosen[target, np.argsort(ranks, kind="stable")[:length]] = True
    return allowed & (chosen | np.eye(nodes, dtype=bool))


def _weak_form(samples: Samples) -> tuple[Floats, Floats]:
    """The extended state and its rate of change, averaged against each wave in each course."""
    state = drive(samples, measured_curve(samples), 1)[:, : samples.columns]
    averages, slopes = [], []
    for rows in samples.rows:
        levels, steps = state[rows], np.diff(samples.times[rows])
        waves = np.sin(np.pi * _WAVES * (np.arange(len(steps)) + 0.5) / max(len(steps), 1))
        averages.append(waves @ (levels[1:] + levels[:-1]) / 2)
        slopes.append(waves / steps @ np.diff(levels, axis=0))
    return np.vstack(averages), np.vstack(slopes)
