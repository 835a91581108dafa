"""Scores and CPU times of a method on networks that no default was chosen on."""

import json
from argparse import ArgumentParser
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

import netcourse
from netcourse.core.clock import cpu_seconds
from netcourse.core.plugins import METHODS, MODELS
from netcourse.core.simulation import Simulation
from netcourse.evaluation.scores import aligned, score_network
from netcourse.models._noise import add_noise

FIRST_SEED = 1000  # the defaults were chosen on other seeds


def simulations(
    model: str, seeds: Iterable[int], noise: float | tuple[float, float], repeats: int = 1, **options: Any
) -> Iterator[Simulation]:
    """With paper A's Eq. 44 as printed, at one level or at one drawn between two."""
    for seed in seeds:
        rng = np.random.default_rng(seed)
        exact, truth = MODELS.load(model)(rng, **options)
        yield Simulation(add_noise(exact, rng, rng.uniform(np.min(noise), np.max(noise)), repeats=repeats), truth)


def scores(method: str, cases: Iterable[Simulation], **options: Any) -> pd.DataFrame:
    """A row a case: `score_network` and `seconds`."""
    METHODS.load(method)
    rows = []
    for data, truth in cases:
        began = cpu_seconds()
        network = netcourse.infer(data, method, **options)
        seconds = cpu_seconds() - began
        rows.append(score_network(network, aligned(truth, network.names)) | {"seconds": seconds})
    return pd.DataFrame(rows)


class Run(NamedTuple):
    """The seeds to simulate, and the method to fit."""

    seeds: range
    method: str = "auto"
    options: Mapping[str, Any] = {}

    def fit(self, data: netcourse.TimeCourses, **more: Any) -> netcourse.Network:
        return netcourse.infer(data, self.method, **self.options, **more)

    def scores(self, cases: Iterable[Simulation]) -> pd.DataFrame:
        return scores(self.method, cases, **self.options)


def arguments(description: str | None, names: Collection[str], count: int) -> tuple[list[str], Run]:
    """The command line that the benchmarks of accuracy share."""
    parser = ArgumentParser(description=description)
    parser.add_argument("names", nargs="*", choices=list(names), help="all by default")
    parser.add_argument("--count", type=int, default=count, help="the number of seeds")
    parser.add_argument("--first", type=int, default=FIRST_SEED, help="the first seed; tune on seeds below 1000")
    parser.add_argument("--method", default="auto")
    parser.add_argument("--options", type=json.loads, default={}, help="the method's options, as JSON")
    given = parser.parse_args()
    seeds = range(given.first, given.first + given.count)
    return given.names, Run(seeds, given.method, given.options)
