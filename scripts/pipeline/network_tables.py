"""Networks between stages: a row per parameter, edges first (by target, then source), then basal and stimulus."""

import math
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from netcourse.core.network import Network
from pipeline.grids import Key
from pipeline.tables import Columns, read_blocks, write_blocks

_EDGES_ONLY = {"lower": np.nan, "upper": np.nan, "score": np.nan, "called": False, "flag": "", "linked": np.nan}


class Fit(NamedTuple):
    key: Key
    network: Network


def write_networks(path: str, fits: Iterable[Fit]) -> None:
    write_blocks(path, ((key, parameter_columns(network)) for key, network in fits))


def read_networks(*paths: str) -> Iterator[Fit]:
    for key, columns in read_blocks(paths):
        size = math.isqrt(len(columns["weight"]) + 1) - 1
        matrices: dict[str, Any] = {
            name: columns[name][: size**2].reshape(size, size) for name in ("weight", *_EDGES_ONLY)
        }
        if np.isnan(matrices["linked"]).all():
            matrices["linked"] = None
        basal, stimulus = columns["weight"][size**2 :].reshape(2, size)
        names = tuple(columns["source"][:size])
        yield Fit(
            key, Network(names, basal=basal, stimulus=stimulus, diagnostics={}, dynamics=None, data=None, **matrices)
        )


def parameter_columns(network: Network) -> Columns:
    weights = np.concatenate([network.weight.ravel(), network.basal, network.stimulus], dtype=float)
    columns = _labels(network.names) | {"weight": weights}
    for name, blank in _EDGES_ONLY.items():
        if (matrix := getattr(network, name)) is None:
            matrix = np.full(network.weight.shape, blank)
        kind = float if isinstance(blank, float) else matrix.dtype
        columns[name] = np.concatenate([matrix.ravel(), np.full(2 * len(matrix), blank, kind)], dtype=kind)
    return columns


@cache
def _labels(nodes: tuple[str, ...]) -> Columns:
    size = len(nodes)
    return {
        "kind": np.repeat(np.array(["edge", "basal", "stimulus"], object), [size**2, size, size]),
        "source": np.array([*nodes * size, *[""] * 2 * size], object),
        "target": np.array([*(node for node in nodes for _ in nodes), *nodes * 2], object),
    }
