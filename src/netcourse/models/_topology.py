"""Modular, scale-free wiring after NetSim (Di Camillo et al. 2009).

Small modules are laid on a pool of nodes, and their hubs form the next pool. NetSim scores every placement of a
module's nodes; here one random placement of each kind of module is scored.
"""

from collections.abc import Callable
from itertools import combinations, pairwise
from typing import NamedTuple

import numpy as np

from netcourse.core.arrays import Bools, Floats, Ints

EXPONENT = 2.2
CLUSTERING = 0.4
MOST_REGULATORS = 12

Edge = tuple[int, int]
"""(source, target)"""


class Module(NamedTuple):
    nodes: list[int]
    hubs: list[int]
    edges: set[Edge]


class _Wiring:
    """A growing network, with the statistics that steer its growth."""

    def __init__(self, size: int) -> None:
        self.edges = np.zeros((size, size), bool)
        self.out_degree: Ints = np.zeros(size, np.int64)
        self.neighbours: list[set[int]] = [set() for _ in range(size)]
        self.clustering = np.zeros(size)
        self.wanted = np.concatenate([[0], size * _power_law(size)])

    def add(self, edges: set[Edge]) -> None:
        for source, target in sorted(edges):
            if not self.edges[target, source] and self.edges[target].sum() < MOST_REGULATORS:
                self.edges[target, source] = True
                self.out_degree[source] += 1
                if source != target:
                    self.neighbours[source].add(target)
                    self.neighbours[target].add(source)
        for node in {near for source, _ in edges for near in self.neighbours[source] | {source}}:
            around = self.neighbours[node]
            links = sum(len(around & self.neighbours[other]) for other in around)
            self.clustering[node] = links / max(len(around) * (len(around) - 1), 1)

    def misfit(self, edges: set[Edge]) -> float:
        """How far the histogram of out-degrees would lie from the power law with these edges added."""
        size = len(self.edges)
        added = np.bincount([source for source, _ in edges], minlength=size)
        histogram = np.bincount(np.minimum(self.out_degree + added, size), minlength=size + 1)
        return float(np.abs(histogram - self.wanted)[1:].sum())


def modular_topology(rng: np.random.Generator, size: int) -> Bools:
    """A row a target and a column a source. Every node has a regulator, which may be itself."""
    wiring, pool = _Wiring(size), list(range(size))
    while len(pool) > 1:
        hubs: list[int] = []
        while len(pool) > 1:
            module = _choose_module(rng, wiring, pool)
            wiring.add(module.edges)
            hubs += module.hubs
            pool = [node for node in pool if node not in module.nodes]
        pool = hubs
    for target in np.flatnonzero(~wiring.edges.any(axis=1)):
        candidates = [{(int(source), int(target))} for source in rng.integers(size, size=3)]
        wiring.add(candidates[_draw_by_fit(rng, [wiring.misfit(edges) for edges in candidates])])
    return wiring.edges


def _choose_module(rng: np.random.Generator, wiring: _Wiring, pool: list[int]) -> Module:
    proposals = []
    for build, smallest, largest in _KINDS:
        count = rng.integers(smallest, min(largest, len(pool)) + 1)
        module = build(rng, [pool[place] for place in rng.permutation(len(pool))[:count]])
        if wiring.clustering.mean() < CLUSTERING:
            module.edges.update(_triangles(rng, module))
        proposals.append(module)
    return proposals[_draw_by_fit(rng, [wiring.misfit(module.edges) for module in proposals])]


def _draw_by_fit(rng: np.random.Generator, misfits: list[float]) -> int:
    """The closer to the power law, the likelier. The shift leaves the worst a small chance."""
    return _draw(rng, max(misfits) - np.array(misfits) + 0.1)


def _draw(rng: np.random.Generator, weights: Floats) -> int:
    return int(np.searchsorted(weights.cumsum(), rng.random() * weights.sum()))


def _power_law(largest: int) -> Floats:
    weights = np.arange(1.0, largest + 1) ** -EXPONENT
    return weights / float(weights.sum())


def _chain(rng: np.random.Generator, nodes: list[int]) -> Module:
    """Closed by feedback or by a feed-forward shortcut. One node alone regulates itself."""
    closing = (nodes[-1], nodes[0]) if rng.random() < 0.5 else (nodes[0], nodes[-1])
    return Module(nodes, nodes[:1], {*pairwise(nodes), closing})


def _star(rng: np.random.Generator, nodes: list[int]) -> Module:
    return Module(nodes, nodes[:1], {(nodes[0], target) for target in nodes[1:]})


def _layers(rng: np.random.Generator, nodes: list[int]) -> Module:
    """A layer of hubs, with power-law out-degrees, that reaches every one of a layer of targets."""
    split = rng.integers(1, len(nodes) // 2 + 1)
    hubs, targets = nodes[:split], nodes[split:]
    edges = {
        (hub, targets[place])
        for hub in hubs
        for place in rng.permutation(len(targets))[: 1 + _draw(rng, _power_law(len(targets)))]
    }
    reached = {target for _, target in edges}
    return Module(nodes, hubs, edges | {(hubs[rng.integers(split)], t) for t in targets if t not in reached})


def _triangles(rng: np.random.Generator, module: Module) -> set[Edge]:
    """Links, in random directions, that bring each node's neighbours towards the wanted clustering."""
    linked = module.edges | {(target, source) for source, target in module.edges}
    added = set()
    for node in module.nodes:
        pairs = list(combinations([other for other in module.nodes if other != node and (node, other) in linked], 2))
        apart = [pair for pair in pairs if pair not in linked]
        wanted = round(rng.normal(CLUSTERING * len(pairs), 1)) - (len(pairs) - len(apart))
        for place in rng.permutation(len(apart))[: max(wanted, 0)]:
            first, second = apart[place]
            added.add((first, second) if rng.random() < 0.5 else (second, first))
            linked |= {(first, second), (second, first)}
    return added


_KINDS: tuple[tuple[Callable[[np.random.Generator, list[int]], Module], int, int], ...] = (
    (_chain, 1, 5),
    (_star, 2, 5),
    (_layers, 2, 10),
)
"""Each kind of module, with its least and greatest size."""
