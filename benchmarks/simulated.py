"""Scores and CPU times of a method on networks that no default was chosen on."""

import json
from argparse import ArgumentParser
from collections.abc import Collection, Iterable, Iterator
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
    model: str, count: int, noise: float | tuple[float, float], repeats: int = 1, first: int = 0, **options: Any
) -> Iterator[Simulation]:
    """With paper A's Eq. 44 as printed, at one level or at one drawn between two."""
    for seed in range(first, first + count):
        rng = np.random.default_rng(FIRST_SEED + seed)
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


class Arguments(NamedTuple):
    names: list[str]
    seeds: range
    method: str
    options: dict[str, Any]


def arguments(description: str | None, names: Collection[str], count: int) -> Arguments:
    """The command line that the benchmarks of accuracy share."""
    parser = ArgumentParser(description=description)
    parser.add_argument("names", nargs="*", choices=list(names), help="all by default")
    parser.add_argument("--count", type=int, default=count, help="the number of seeds")
    parser.add_argument("--first", type=int, default=FIRST_SEED, help="the first seed; tune on seeds below 1000")
    parser.add_argument("--method", default="auto")
    parser.add_argument("--options", type=json.loads, default={}, help="the method's options, as JSON")
    given = parser.parse_args()
    seeds = range(given.first, given.first + given.count)
    return Arguments(given.names, seeds, given.method, given.options)
