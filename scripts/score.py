"""Stage 5: set every estimate of a batch beside its true network."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from netcourse.core.network import Network
from netcourse.evaluation.scores import aligned, score_network
from pipeline.grids import Key
from pipeline.job import run
from pipeline.network_tables import parameter_columns, read_networks
from pipeline.tables import Columns, write_blocks


def score(truth: str, estimates: Sequence[str], scores: str, parameters: str, methods: Sequence[str]) -> None:
    pairs = list(_pairs(truth, dict(zip(methods, estimates, strict=True))))
    write_blocks(scores, ((key, _scores(network, true)) for key, network, true in pairs))
    write_blocks(parameters, ((key, _parameters(network, true)) for key, network, true in pairs))


def _pairs(truth: str, estimates: Mapping[str, str]) -> Iterator[tuple[Key, Network, Network]]:
    """By simulation and then by method, an order that does not depend on where a batch ends."""
    truths = list(read_networks(truth))
    found: dict[tuple[object, ...], list[tuple[Key, Network]]] = {tuple(key.values()): [] for key, _ in truths}
    for method, path in estimates.items():
        for key, network in read_networks(path):
            found[tuple(key[name] for name in truths[0].key)].append(({"method": method} | key, network))
    for (_, true), fits in zip(truths, found.values(), strict=True):
        on_nodes = {names: aligned(true, names) for names in {network.names for _, network in fits}}
        yield from ((key, network, on_nodes[network.names]) for key, network in fits)


def _scores(network: Network, truth: Network) -> Columns:
    return {name: np.array([value]) for name, value in score_network(network, truth).items()}


def _parameters(network: Network, truth: Network) -> Columns:
    true = parameter_columns(truth)
    return parameter_columns(network) | {"true_weight": true["weight"], "exists": true["called"]}


if __name__ == "__main__":
    run(score, globals())
