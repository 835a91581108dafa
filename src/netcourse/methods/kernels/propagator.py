"""Exact courses of a linear system, and their derivatives by its rates.

The extended state z holds the nodes, a constant 1, the treatments' doses and, for each held node in turn, the time
derivatives of its polynomial input. Free nodes obey dx/dt = rates · z, so that dz/dt = A z and one step is

    z(t + h) = exp(A h) z(t).

The derivative S of the nodes by rates[i, j] takes the same step, and gains a convolution:

    S(t + h) = exp(A h) S(t) + ∫ exp(A (h - s))[:, i] z_j(t + s) ds.

The integral is a Gauss-Legendre sum, so one set of exponentials serves every rate and every step of equal length.
"""

import math

import numpy as np

from netcourse.core.arrays import Bools, Floats
from netcourse.core.compiled import kernel
from netcourse.methods.kernels.inlining import inlined
from netcourse.methods.kernels.lanes import LANES, add_product

_POINTS = LANES - 1  # exponentials are taken at so many Gauss points, and in the last lane at the whole step
_ROOTS, _WEIGHTS = np.polynomial.legendre.leggauss(_POINTS)
_FRACTIONS = np.append((_ROOTS + 1) / 2, 1)
_TERMS = 12
_TAYLOR = np.array([_FRACTIONS**term / math.factorial(term) for term in range(_TERMS + 1)])
_TAYLOR_REACH = 0.75  # of norm × step; the series is then good to 1e-11
_GAUSS_REACH = 24.0  # of norm × step; the derivatives are then good to 1e-3, and to 1e-9 at a quarter of it
_MOST_PIECES = 64
_FEW_SLOTS = 20  # up to here, squaring all lanes together takes less time than calls to BLAS


@kernel
def propagate(rates: Floats, times: Floats, free: Bools, drive: Floats, levels: Floats, derivatives: Floats) -> None:
    """Fill in one course.

    Args:
        rates: Shape (nodes, columns), the columns being the nodes, the constant and the treatments.
        free: Which nodes are not held.
        drive: The extended state at each time, shape (times, slots). Free nodes are read at the first time only.
        levels: Receives shape (times, nodes).
        derivatives: Receives shape (times, nodes, width): by the flattened rates and then, if the width leaves room,
            by the initial levels. A width of 0 skips them.
    """
    nodes, columns = rates.shape
    width = derivatives.shape[2]
    generator, norm = _generator(rates, free, drive.shape[1])
    slots, powers = len(generator), _powers(generator)
    exponentials = np.empty((slots, slots, LANES))
    inside, repeated = np.empty((slots, LANES)), np.empty((slots, LANES))
    state = np.empty(slots)
    before = np.zeros((nodes, width))
    for node in range(nodes):
        state[node] = levels[0, node] = drive[0, node]
        for column in range(width):
            before[node, column] = derivatives[0, node, column] = free[node] and column == rates.size + node

    step, pieces = np.inf, 1
    for row in range(1, len(times)):
        interval = times[row] - times[row - 1]
        if abs(interval - step * pieces) > 1e-12 * interval:
            pieces = 1 + int(min(norm * interval / _GAUSS_REACH, _MOST_PIECES))
            step = interval / pieces
            _exponentiate(powers, norm, step, 0 if width else _POINTS, exponentials)
        for slot in range(slots):
            if slot >= nodes or not free[slot]:
                state[slot] = drive[row - 1, slot]
        for _ in range(pieces):
            for slot in range(slots):
                for lane in range(LANES):
                    inside[slot, lane], repeated[slot, lane] = 0, state[slot]
            for other in range(slots):
                for slot in range(slots):
                    add_product(inside[slot], exponentials[slot, other], repeated[other])
            for slot in range(slots):
                state[slot] = inside[slot, _POINTS]
                for point in range(_POINTS):
                    inside[slot, point] *= _WEIGHTS[point] * step / 2
            if width == 0:
                continue
            for node in range(nodes):
                for column in range(width):
                    derivatives[row, node, column] = 0
                for target in range(nodes):
                    if free[node] and free[target]:
                        carried = exponentials[node, target, _POINTS]
                        for column in range(width):
                            derivatives[row, node, column] += carried * before[target, column]
                        for source in range(columns):
                            total = 0.0
                            for point in range(_POINTS):
                                total += exponentials[node, target, _POINTS - 1 - point] * inside[source, point]
                            derivatives[row, node, np.uint64(target * columns + source)] += total
            for node in range(nodes):
                for column in range(width):
                    before[node, column] = derivatives[row, node, column]
        for node in range(nodes):
            levels[row, node] = state[node]


@inlined
def _generator(rates: Floats, free: Bools, room: int) -> tuple[Floats, float]:
    """The matrix A, and the norm of its block of free nodes. Held nodes share out the slots that `room` leaves."""
    nodes, columns = rates.shape
    held = 0
    for node in range(nodes):
        held += not free[node]
    degree = (room - columns) // held if held else 0
    slot = columns
    generator = np.zeros((columns + held * degree, columns + held * degree))
    norm = 0.0
    for node in range(nodes):
        if free[node]:
            total = 0.0
            for column in range(columns):
                generator[node, column] = rates[node, column]
                if column < nodes and free[column]:
                    total += abs(rates[node, column])
            norm = max(norm, total)
        else:
            for order in range(degree):
                generator[slot - 1 if order else node, slot] = 1
                slot += 1
    return generator, norm


@inlined
def _powers(generator: Floats) -> Floats:
    """The powers of A that the Taylor series takes, whatever the step: a flattened matrix a row."""
    slots = len(generator)
    powers, known = np.empty(((_TERMS + 1) * slots, slots)), slots
    for row in range(slots):
        for column in range(slots):
            powers[row, column], powers[slots + row, column] = row == column, generator[row, column]
    while known < _TERMS * slots:  # the highest power times all before it
        more, end = min(known, _TERMS * slots - known), known + slots
        np.dot(powers[slots : slots + more], powers[known:end], powers[end : end + more])
        known += more
    return powers.reshape(_TERMS + 1, -1)


@inlined
def _exponentiate(powers: Floats, norm: float, step: float, first_lane: int, out: Floats) -> None:
    """exp(A step f) for the fractions f from `first_lane` on, by a Taylor series on a small step and squaring."""
    slots = len(out)
    squarings = 0
    while norm * step > _TAYLOR_REACH and squarings < 60:
        step, squarings = step / 2, squarings + 1
    factors, scale = np.empty(_TAYLOR.shape), 1.0
    for term in range(_TERMS + 1):
        for lane in range(LANES):
            factors[term, lane] = _TAYLOR[term, lane] * scale
        scale *= step
    np.dot(powers.T, factors, out.reshape(-1, LANES))
    if slots <= _FEW_SLOTS:
        _square_together(out, squarings)
        return
    root, square = np.empty((slots, slots)), np.empty((slots, slots))
    for lane in range(first_lane, LANES):
        for row in range(slots):
            for column in range(slots):
                root[row, column] = out[row, column, lane]
        for _ in range(squarings):
            np.dot(root, root, square)
            root, square = square, root
        for row in range(slots):
            for column in range(slots):
                out[row, column, lane] = root[row, column]


@inlined
def _square_together(out: Floats, squarings: int) -> None:
    """Square the matrices of all lanes at once."""
    slots = len(out)
    root = np.empty((slots, slots, LANES))
    for _ in range(squarings):
        for index in range(out.size):
            root.flat[index], out.flat[index] = out.flat[index], 0
        for row in range(slots):
            for inner in range(slots):
                if root[row, inner, 0] != 0:
                    for column in range(slots):
                        add_product(out[row, column], root[row, inner], root[inner, column])
