"""Mutual information between binned series, from Gaussian kernel densities on a grid, as TD-ARACNE estimates it."""

from typing import NamedTuple

import numpy as np
from numpy.polynomial.hermite_e import hermeval

from netcourse.core.arrays import Bools, Floats, Ints
from netcourse.core.compiled import kernel

GRID = 50
_MARGIN = 1.5
_FALLBACK_BANDWIDTH = 0.2
_MOST_CORRELATED = 0.999
_NEGLIGIBLE = 1e-6
_MIDDLE = (GRID - 1) / 2
_SAFE_EXPONENT = 230.0
"""The exponents of factors reach three times this, and floats end near 709."""
_KERNEL_REACH = 5.0
"""In standard deviations. Beyond it lies under 0.001 % of a kernel."""

Pair = tuple[float, float]


class _Axes(NamedTuple):
    """One axis of the grid for each series, measured in that series' bandwidths from its first grid point."""

    binned: Ints
    position: Floats
    step: Floats
    log_density: Floats


def mutual_information(first: Ints, second: Ints, bins: int, wanted: Bools) -> Floats:
    """In bits, between each row of `first` and each row of `second` (paper B's Eq. 5); 0 where it is not wanted.

    Both hold bin numbers from 0, in the shape (series, samples). The joint kernel has the pair's own correlation.
    """
    correlation = np.clip(_unit_rows(first) @ _unit_rows(second).T, -_MOST_CORRELATED, _MOST_CORRELATED)
    return _all_pairs(_axes(first, bins), _axes(second, bins), correlation, np.ascontiguousarray(wanted))


def plug_in_bandwidth(binned: Ints, counts: Ints) -> Floats:
    """Wand and Jones's two-stage direct plug-in rule for each row, in bins; NaN where the row has no spread."""
    samples, levels = binned.shape[1], np.arange(counts.shape[1])
    lower, upper = np.quantile(binned, [0.25, 0.75], axis=1)
    scale = np.minimum(binned.std(axis=1, ddof=1), (upper - lower) / 1.349)
    scale[scale == 0] = np.nan
    gaps = np.abs(levels[:, np.newaxis] - levels)
    pairs = np.einsum("sa,sb->sab", counts, counts).reshape(len(counts), -1) @ (gaps.reshape(-1, 1) == levels)

    def roughness(order: int, pilot: Floats) -> Floats:
        """The mean of the density's derivative of this order."""
        z = levels / (scale * pilot)[:, np.newaxis]
        terms = pairs * hermeval(z, [0] * order + [1]) * np.exp(-(z**2) / 2)
        return np.asarray(terms.sum(axis=1) / (np.sqrt(2 * np.pi) * samples**2 * pilot ** (order + 1)))

    sixth = roughness(6, np.full(len(scale), (2**5.5 / (7 * samples)) ** (1 / 9)))
    fourth = roughness(4, (-3 * np.sqrt(2 / np.pi) / (sixth * samples)) ** (1 / 7))
    return np.asarray(scale * (2 * np.sqrt(np.pi) * fourth * samples) ** -0.2)


def _unit_rows(binned: Ints) -> Floats:
    centred = binned - binned.mean(axis=1, keepdims=True)
    return np.asarray(centred / np.maximum(np.linalg.norm(centred, axis=1, keepdims=True), 1e-9))


def _axes(binned: Ints, bins: int) -> _Axes:
    counts = (binned[..., np.newaxis] == np.arange(bins)).sum(axis=1)
    bandwidth = np.nan_to_num(plug_in_bandwidth(binned, counts), nan=_FALLBACK_BANDWIDTH * bins)
    position = (np.arange(bins) - binned.min(axis=1, keepdims=True)) / bandwidth[:, np.newaxis] + _MARGIN
    step = (np.ptp(binned, axis=1) / bandwidth + 2 * _MARGIN) / (GRID - 1)
    distance = np.multiply.outer(step, np.arange(GRID))[:, np.newaxis] - position[..., np.newaxis]
    density = np.einsum("sb,sbg->sg", counts, np.exp(-(distance**2) / 2)) + 1e-300
    return _Axes(np.ascontiguousarray(binned), position, step, np.log(density / density.sum(axis=1, keepdims=True)))


@kernel
def _all_pairs(first: _Axes, second: _Axes, correlation: Floats, wanted: Bools) -> Floats:
    information, joint, line = np.zeros(wanted.shape), np.empty((GRID, GRID)), np.empty(GRID)
    bins = first.position.shape[1]
    counts = np.zeros((bins, bins))
    for pair in range(wanted.size):
        i, j = divmod(pair, wanted.shape[1])
        if not wanted[i, j]:
            continue
        step, r = (first.step[i], second.step[j]), correlation[i, j]
        factored = _exponent(_MIDDLE * step[0], _MIDDLE * step[1], -abs(r)) < _SAFE_EXPONENT
        joint.fill(0.0)
        for sample in range(first.binned.shape[1]):
            counts[first.binned[i, sample], second.binned[j, sample]] += 1
        for cell in range(bins * bins):
            a, b = divmod(cell, bins)
            centre = first.position[i, a], second.position[j, b]
            if counts[a, b] and factored:
                _add_factors(joint, line, counts[a, b], centre, step, r)
            elif counts[a, b]:
                _add_kernel(joint, counts[a, b], centre, step, r)
            counts[a, b] = 0
        if factored:
            _apply_common_factor(joint, step, r)
        information[i, j] = _divergence(joint, first.log_density[i], second.log_density[j])
    return information


@kernel
def _exponent(u: float, v: float, r: float) -> float:
    """Q(u, v), where the kernel is exp(-Q) at this offset from its centre."""
    return (u * u - 2 * r * u * v + v * v) / (2 * (1 - r * r))


@kernel
def _add_factors(joint: Floats, line: Floats, count: float, centre: Pair, step: Pair, r: float) -> None:
    """Add exp(Q(g) - Q(g - centre)) at each grid point g, both measured from the middle of the grid.

    That exponent is linear in g, so this is the outer product of two geometric series.
    """
    x, y = centre[0] - _MIDDLE * step[0], centre[1] - _MIDDLE * step[1]
    down, across = step[0] * (x - r * y) / (1 - r * r), step[1] * (y - r * x) / (1 - r * r)
    value, ratio = np.exp(-_MIDDLE * across), np.exp(across)
    for column in range(GRID):
        line[column] = value
        value *= ratio
    value, ratio = count * np.exp(-_MIDDLE * down - _exponent(x, y, r)), np.exp(down)
    for row in range(GRID):
        for column in range(GRID):
            joint[row, column] += value * line[column]
        value *= ratio


@kernel
def _apply_common_factor(joint: Floats, step: Pair, r: float) -> None:
    """Multiply by exp(-Q(g)), which `_add_factors` leaves out."""
    left, decay = -_MIDDLE * step[1], np.exp(-(step[1] ** 2) / (1 - r * r))
    for row in range(GRID):
        u = (row - _MIDDLE) * step[0]
        value, ratio = np.exp(-_exponent(u, left, r)), np.exp(_exponent(u, left, r) - _exponent(u, left + step[1], r))
        for column in range(GRID):
            joint[row, column] *= value
            value *= ratio
            ratio *= decay


@kernel
def _add_kernel(joint: Floats, count: float, centre: Pair, step: Pair, r: float) -> None:
    """Add a kernel that is too narrow to factor. Each row is a Gaussian, whose values follow by two products."""
    spread = np.sqrt(1 - r * r)
    stride = step[1] / spread
    decay = np.exp(-stride * stride)
    for row in range(GRID):
        u = row * step[0] - centre[0]
        if abs(u) < _KERNEL_REACH:
            middle, half = (centre[1] + r * u) / step[1], np.sqrt(_KERNEL_REACH**2 - u * u) / stride
            begin, end = max(int(np.ceil(middle - half)), 0), min(int(np.floor(middle + half)) + 1, GRID)
            v = (begin - middle) * stride
            value, ratio = count * np.exp(-(u * u + v * v) / 2), np.exp(-stride * (v + stride / 2))
            for column in range(begin, end):
                joint[row, column] += value
                value *= ratio
                ratio *= decay


@kernel
def _divergence(joint: Floats, log_rows: Floats, log_columns: Floats) -> float:
    total = weighted = 0.0
    for row in range(GRID):
        for column in range(GRID):
            mass = joint[row, column]
            if mass > _NEGLIGIBLE:
                total += mass
                weighted += mass * (np.log(mass) - log_rows[row] - log_columns[column])
    return float((weighted / total - np.log(total)) / np.log(2)) if total > 0 else 0.0
