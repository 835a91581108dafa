"""The loading factor: what multiplies all nodes of a sample alike, as unequal lanes or an unknown total do.

Its logarithm is Gaussian, with a part for each sample, a part for each course, a part that drifts in time and a part
for each named batch. Each node is corrected by what the other nodes say, so that none can explain its own noise away.
"""

from dataclasses import replace
from functools import cache, reduce

import numpy as np

from netcourse.core.arrays import Floats, Ints
from netcourse.core.parallel import thread_map
from netcourse.methods.kernels.kalman import filter_patterns
from netcourse.methods.kernels.whitening import whiten
from netcourse.methods.sparse.climbing import climbed
from netcourse.methods.sparse.effects import BATCH_GAIN
from netcourse.methods.sparse.grid import Grid
from netcourse.methods.sparse.node import Node
from netcourse.methods.sparse.tuning import Tuning

_FEWEST_NODES = 4  # with fewer, an edge could pass for a loading factor
_LONGEST = 24  # samples that are solved together; a longer course is cut into stretches
_SIZES = np.array([0, 0.01, 0.02, 0.035, 0.06, 0.1, 0.16, 0.25, 0.4, 0.6])
_DRIFT = 3.0  # samples over which the drift changes


def unloaded(nodes: list[Node], previous: Floats, regulated: bool, tuning: Tuning) -> tuple[list[Node], Floats]:
    """The nodes with their measurements corrected, and the standard deviations of the factor's first three parts.

    Args:
        previous: Those standard deviations as the last round left them.
    """
    grid, sizes = nodes[0].grid, np.zeros(3)
    if len(nodes) < _FEWEST_NODES:
        return nodes, sizes
    points = _stretches(grid)
    own = thread_map(lambda node: _information(node, points), nodes)
    precision, pull = (reduce(np.add, each) for each in zip(*own, strict=True))
    apart = np.abs(np.subtract.outer(*[np.arange(points.shape[1])] * 2))
    parts = np.dstack([apart == 0, apart >= 0, np.exp(-((apart / _DRIFT) ** 2) / 2)])
    by_batch = np.zeros(points.shape)
    if len(grid.batches):
        batches = np.pad(grid.batches, ((0, 0), (0, 1))).T[points]
        by_batch = batches @ _batch_factors(batches, parts @ previous**2, precision, pull, tuning.batch_spread)
        pull = pull - np.matvec(precision, by_batch)

    def best_size(part: int) -> float:
        @cache
        def evidence(size: float) -> float:
            factors, system = _solved(parts @ np.where(np.arange(3) == part, size, sizes) ** 2, precision, pull)
            return float((factors * pull).sum() - np.linalg.slogdet(system)[1].sum()) / 2

        size = climbed(_SIZES, previous[part], evidence)
        return size * (evidence(size) - evidence(0) > tuning.loading_evidence)

    # Until regulators are known, what they do to all their targets would pass for a slow factor.
    for part in (0, 1, 2, 0) if regulated else (0,):
        sizes[part] = best_size(part)
    if grid.closed:
        sizes = np.maximum(sizes, tuning.unknown_total)
    if not (sizes.any() or by_batch.any() or any(node.loading.any() for node in nodes)):
        return nodes, sizes

    def corrected(node: Node) -> Node:
        own_precision, own_pull = own[node.index]
        others = precision - own_precision, pull - own_pull + np.matvec(own_precision, by_batch)
        factors = by_batch + _solved(parts @ sizes**2, *others)[0]
        factors = factors[points >= 0] - factors[points >= 0].mean()  # a factor on all samples is only a unit
        loading = np.interp(np.arange(len(grid.times)), points[points >= 0], factors).clip(-3, 3)
        measured = grid.under_fraction(grid.measured[node.index], np.exp(-loading), node.index)
        path = np.where(grid.held[node.index], measured, node.path)
        return replace(node, measured=measured, loading=loading, path=path)

    return thread_map(corrected, nodes), sizes


def _solved(covariance: Floats, precision: Floats, pull: Floats) -> tuple[Floats, Floats]:
    """The posterior mean in each stretch, and the prior's covariance over the posterior's."""
    system = np.eye(len(covariance)) + covariance @ precision
    return np.linalg.solve(system, covariance @ pull[..., np.newaxis])[..., 0], system


def _batch_factors(batches: Floats, covariance: Floats, precision: Floats, pull: Floats, spread: float) -> Floats:
    """The log factor of each batch, by generalised least squares. The last axis of `batches` is theirs."""
    weighted = np.linalg.solve(np.eye(len(covariance)) + covariance @ precision, batches).mT
    information = (weighted @ precision @ batches).sum(axis=0) + np.eye(batches.shape[2]) / spread**2
    return np.linalg.solve(information, np.matvec(weighted, pull).sum(axis=0))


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
    if BATCH_GAIN in node.shifts:  # the node's own gains would hide the factor that all share
        node = replace(node, sizes=node.sizes * [effect.name != BATCH_GAIN for effect in node.effects])
    grid, (_, filtered, whitener) = node.grid, node.evaluated
    # Stretches are independent, so one pattern serves the same position in all of them.
    patterns, length = np.zeros((points.shape[1], len(grid.times) + 1)), points.shape[1]
    patterns[np.arange(length), points] = np.append(grid.gain_pattern(node.index, node.path), 0)[points]
    errors = np.zeros((length + 1, len(filtered.errors) + 1))
    filter_patterns(filtered, patterns[:, :-1].copy(), errors[:length])
    # The effects of single courses are integrated out, and the wider ones stay at their estimates.
    narrow = sum(len(effect.edges) == len(grid.data.courses) + 1 for effect in node.random.layers(node.sizes > 0))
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
