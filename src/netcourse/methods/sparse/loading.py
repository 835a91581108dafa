"""The loading factor: what multiplies all nodes of a sample alike, as unequal lanes or an unknown total do.

Its logarithm is Gaussian, with a part for each sample, a part for each course and a part that drifts in time. Each
node is corrected by what the other nodes say, so that none can explain its own noise away.
"""

from dataclasses import replace
from functools import reduce

import numpy as np

from netcourse.core.arrays import Floats, Ints
from netcourse.core.parallel import thread_map
from netcourse.methods.kernels.kalman import filter_patterns
from netcourse.methods.kernels.whitening import whiten
from netcourse.methods.sparse.grid import Grid
from netcourse.methods.sparse.node import Node
from netcourse.methods.sparse.tuning import Tuning

_FEWEST_NODES = 4  # with fewer, an edge could pass for a loading factor
_LONGEST = 24  # samples that are solved together; a longer course is cut into stretches
_SIZES = np.array([0, 0.01, 0.02, 0.035, 0.06, 0.1, 0.16, 0.25, 0.4, 0.6])
_DRIFT = 3.0  # samples over which the drift changes


def unloaded(nodes: list[Node], regulated: bool, tuning: Tuning) -> tuple[list[Node], Floats]:
    """The nodes with their measurements corrected, and the standard deviations of the factor's three parts."""
    grid, sizes = nodes[0].grid, np.zeros(3)
    if len(nodes) < _FEWEST_NODES:
        return nodes, sizes
    points = _stretches(grid)
    own = thread_map(lambda node: _information(node, points), nodes)
    precision, pull = (reduce(np.add, each) for each in zip(*own, strict=True))
    apart = np.abs(np.subtract.outer(*[np.arange(points.shape[1])] * 2))
    parts = np.array([apart == 0, apart >= 0, np.exp(-((apart / _DRIFT) ** 2) / 2)], float)

    def solved(covariance: Floats, precision: Floats, pull: Floats) -> tuple[Floats, Floats]:
        system = np.eye(len(covariance)) + covariance @ precision
        return np.linalg.solve(system, covariance @ pull[..., np.newaxis])[..., 0], system

    def evidence(sizes: Floats) -> float:
        factors, system = solved(np.tensordot(sizes**2, parts, 1), precision, pull)
        fit = ((factors * pull).sum() - np.linalg.slogdet(system)[1].sum()) / 2
        return float(fit - tuning.loading_evidence * np.count_nonzero(sizes))

    # Until regulators are known, what they do to all their targets would pass for a slow factor.
    for part in (0, 1, 2, 0) if regulated else (0,):
        sizes = max((np.where(np.arange(3) == part, size, sizes) for size in _SIZES), key=evidence)
    if grid.closed:
        sizes = np.maximum(sizes, tuning.unknown_total)
    if not sizes.any() and not any(node.loading.any() for node in nodes):
        return nodes, sizes
    covariance = np.tensordot(sizes**2, parts, 1)

    def corrected(node: Node) -> Node:
        factors = solved(covariance, precision - own[node.index][0], pull - own[node.index][1])[0]
        factors = factors[points >= 0] - factors[points >= 0].mean()  # a factor on all samples is only a unit
        loading = np.interp(np.arange(len(grid.times)), points[points >= 0], factors).clip(-3, 3)
        measured = grid.under_fraction(grid.measured[node.index], np.exp(-loading), node.index)
        path = np.where(grid.held[node.index], measured, node.path)
        return replace(node, measured=measured, loading=loading, path=path)

    return thread_map(corrected, nodes), sizes


def _stretches(grid: Grid) -> Ints:
    """The sampled points, a row for each course or stretch of one, padded with -1."""
    points = np.flatnonzero(grid.sampled)
    position = np.arange(len(points)) - np.searchsorted(grid.course[points], grid.course[points])
    position %= _LONGEST
    table = np.full((np.count_nonzero(position == 0), position.max() + 1), -1)
    table[np.cumsum(position == 0) - 1, position] = points
    return table


def _information(node: Node, points: Ints) -> tuple[Floats, Floats]:
    """The precision with which a node shows the log factors of each stretch, and that times their values."""
    grid, (_, filtered, whitener) = node.grid, node.evaluated
    # Stretches are independent, so one pattern serves the same position in all of them.
    patterns, length = np.zeros((points.shape[1], len(grid.times) + 1)), points.shape[1]
    patterns[np.arange(length), points] = np.append(grid.gain_pattern(node.index, node.path), 0)[points]
    errors = np.zeros((length + 1, len(filtered.errors) + 1))
    filter_patterns(filtered, patterns[:, :-1].copy(), errors[:length])
    # The effects of single courses are integrated out, and the wider ones stay at their estimates.
    narrow = sum(len(effect.edges) == len(grid.data.courses) + 1 for effect in node.patterns.layers(node.sizes > 0))
    steps = int(np.searchsorted(whitener.spans[:, 0], narrow))
    within_courses = whitener.taking(slice(steps))
    for row in errors[:length]:
        whiten(within_courses, row)
    errors[length, :-1] = filtered.errors
    whiten(whitener.taking(slice(steps, None)).taking(slice(None, None, -1)), errors[length])
    seen = grid.seen[node.index]
    blocks = errors[:, np.append(np.where(seen, np.cumsum(seen) - 1, -1), -1)[points]].transpose(1, 0, 2)
    gram = blocks[:, :length] @ blocks.mT
    precision = gram[..., :length]
    # An amount's path follows its own errors a little, which would pass for a factor over 1.
    followed = np.append(node.leverage * (not grid.log), 0)[points]
    return precision, gram[..., length] - followed + (precision @ node.loading[points][..., np.newaxis])[..., 0]
