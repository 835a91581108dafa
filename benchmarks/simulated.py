"""Scores and CPU times of a method on networks that no default was chosen on."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import pandas as pd

import netcourse
from netcourse.core.clock import cpu_seconds
from netcourse.core.plugins import METHODS, MODELS
from netcourse.core.simulation import Simulation
from netcourse.evaluation.scores import candidates, score_network
from netcourse.models._noise import add_noise

FIRST_SEED = 1000  # the defaults were chosen on other seeds
CONFIDENT = 0.9


def simulations(
    model: str, count: int, noise: float | tuple[float, float], repeats: int = 1, first: int = 0, **options: Any
) -> Iterator[Simulation]:
    """With paper A's Eq. 44 as printed, at one level or at one drawn between two."""
    for seed in range(first, first + count):
        rng = np.random.default_rng(FIRST_SEED + seed)
        exact, truth = MODELS.load(model)(rng, **options)
        yield Simulation(add_noise(exact, rng, rng.uniform(np.min(noise), np.max(noise)), repeats=repeats), truth)


def scores(method: str, cases: Iterable[Simulation]) -> pd.DataFrame:
    """A row a case: `score_network`, `seconds`, and how many edges are `confident` and `confident_true`."""
    METHODS.load(method)
    rows = []
    for data, truth in cases:
        began = cpu_seconds()
        network = netcourse.infer(data, method)
        seconds, confident = cpu_seconds() - began, (network.score > CONFIDENT) & candidates(len(data.nodes))
        counts = {"confident": confident.sum(), "confident_true": (confident & truth.called).sum()}
        rows.append(score_network(network, truth) | counts | {"seconds": seconds})
    return pd.DataFrame(rows)
