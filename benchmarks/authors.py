"""Scores a method on the networks and data that paper A's authors saved, as in their Figs. 2e and 2f."""

from collections.abc import Sequence
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

import netcourse
from benchmarks.tables import Estimate
from netcourse.evaluation.scores import sign_accuracy
from netcourse.models import dlmra_authors

NOISY = dlmra_authors.LEVELS[1:]


def authors_scores(
    folder: str, method: str, nodes: int, levels: Sequence[float] = NOISY, **options: Any
) -> tuple[Estimate, Estimate]:
    """The balanced sign accuracy of all parameters and the RMSE of the weights, as means over the figure's cells.

    The standard errors are from leaving out one network at a time.
    """
    rng, cells = np.random.default_rng(0), []
    for points, level in product(dlmra_authors.POINTS, levels):
        pairs = []
        for number in dlmra_authors.NETWORKS:
            data, truth = dlmra_authors.simulate(
                rng, folder=folder, nodes=nodes, network=number, points=points, level=level
            )
            networks = netcourse.infer(data, method, **options), truth
            pairs.append([np.column_stack([net.basal, net.stimulus, net.weight]) for net in networks])
        cells.append([_scores(pairs), *(_scores(np.delete(pairs, one, axis=0)) for one in range(len(pairs)))])
    whole, *left_out = np.mean(cells, axis=0)
    accuracy, rmse = map(Estimate, whole, np.sqrt((len(left_out) - 1) * np.var(left_out, axis=0)), strict=True)
    return accuracy, rmse


def _scores(pairs: ArrayLike) -> tuple[float, float]:
    ours, true = np.swapaxes(pairs, 0, 1)
    return sign_accuracy(ours, true), np.sqrt(np.mean((ours - true)[:, :, 2:] ** 2))
