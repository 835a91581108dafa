"""What targets tell of their regulators' paths. A steep response shows a level better than a noisy measurement does."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from netcourse.core.arrays import Floats
from netcourse.methods.sparse.node import Node


class Hint(NamedTuple):
    """Acts as a measurement of the source at each point. `evidence` is its precision, and that times its value."""

    target: int
    source: int
    evidence: Floats


def gather_hints(nodes: list[Node], inputs: Floats, slopes: Floats, lag: float, trust: float) -> list[Hint]:
    """Carry what each target says of its inputs back, through their bend and their delay, to the sources' levels.

    Args:
        inputs, slopes: Each node's input as its present path gives it, and that input's derivative by the level.
    """
    edges = [(node.index, source) for node in nodes for source in node.implied]
    if not edges:
        return []
    grid, sources = nodes[0].grid, [source for _, source in edges]
    precision, weighted = np.stack([nodes[target].implied[source] for target, source in edges], axis=1)
    pull = grid.advanced((weighted - precision * inputs[sources]) * slopes[sources], lag)
    precision = grid.advanced(precision * slopes[sources] ** 2, lag)
    weighted = pull + precision * np.array([nodes[source].path for source in sources])
    return [Hint(*edge, trust * np.array(both)) for edge, *both in zip(edges, precision, weighted, strict=True)]


def sharpen(nodes: list[Node], hints: list[Hint]) -> tuple[list[Node], Floats]:
    """The nodes given all hints, and for each hint its source's path given the others, shape (hints, points).

    A target must see the latter, or it would find a regulator that it had itself bent to fit.
    """
    total: dict[int, Floats] = defaultdict(lambda: np.zeros((2, len(nodes[0].path))))
    for hint in hints:
        total[hint.source] += hint.evidence
    apart = np.empty((len(hints), len(nodes[0].path)))
    for path, hint in zip(apart, hints, strict=True):
        path[:] = nodes[hint.source].hinted(total[hint.source] - hint.evidence).path
    return [node.hinted(total[node.index]) if node.index in total else node for node in nodes], apart
