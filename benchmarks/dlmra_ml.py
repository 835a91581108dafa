"""The accuracy, coverage and time of `dlmra-ml`: `python -m benchmarks.dlmra_ml`."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

import netcourse
from benchmarks.authors import authors_scores
from benchmarks.tables import Measure, at_least, at_most, report
from netcourse.core.clock import cpu_seconds
from netcourse.core.plugins import MODELS
from netcourse.evaluation.scores import score_network
from netcourse.models._noise import add_noise

FIRST_SEED = 1000  # the defaults were chosen on lower seeds


def simulated(score: str, model: str, count: int, noise: tuple[float, float], **options: Any) -> tuple[float, float]:
    """The mean of a score, and of the CPU seconds of a fit."""
    results = []
    for seed in range(FIRST_SEED, FIRST_SEED + count):
        rng = np.random.default_rng(seed)
        exact, truth = MODELS.load(model)(rng, **options)
        data, began = add_noise(exact, rng, rng.uniform(*noise)), cpu_seconds()
        results.append((score_network(netcourse.infer(data, "dlmra-ml"), truth)[score], cpu_seconds() - began))
    value, seconds = np.mean(results, axis=0).tolist()
    return value, seconds


def small_networks() -> Iterator[Measure]:
    for nodes, floor, target in ((2, 0.94, 0.97), (3, 0.91, 0.95)):
        accuracy, rmse = authors_scores("dlmra-ml", nodes)
        yield Measure(
            f"Sign accuracy, the authors' noisy {nodes}-node data", accuracy, at_least(floor), at_least(target)
        )
        yield Measure(f"RMSE of the weights there, {nodes} nodes", rmse, at_most(0.8), at_most(0.5))
    coverage, _ = simulated("coverage", "random-linear", 100, (0.1, 0.2))
    yield Measure("Coverage of 95 % intervals: 3 nodes, 10-20 % noise", coverage, (0.88, 0.99), (0.93, 0.97))


def sparse_networks() -> Iterator[Measure]:
    aupr, seconds = simulated("aupr", "sparse-linear", 20, (0.1, 0.1), nodes=20)
    yield Measure("AUPR, 20 sparse nodes", aupr, floor=at_least(0.8))
    yield Measure("CPU seconds, 20 nodes", seconds, floor=at_most(10))
    aupr, seconds = simulated("aupr", "sparse-linear", 5, (0.1, 0.1), nodes=50)
    yield Measure("AUPR, 50 sparse nodes", aupr, target=at_least(0.9))
    yield Measure("CPU seconds, 50 nodes", seconds, target=at_most(60))


if __name__ == "__main__":
    with threadpool_limits(1):
        report([*small_networks(), *sparse_networks()])
