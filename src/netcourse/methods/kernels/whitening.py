"""Integrates Gaussian random effects out of a regression, by whitening its errors.

Errors e with the covariance I + z zᵀ are whitened by e - v (v·e), where v is a multiple of z: the square-root update of
Potter (1963). One such step for each random effect, taken in turn, whitens any number of them exactly. An effect that
touches only one course or context costs only the rows that it touches.
"""

import math
from typing import NamedTuple

import numpy as np

from netcourse.core.arrays import Floats, Ints
from netcourse.core.compiled import kernel


class Whitener(NamedTuple):
    """The steps v, in order.

    Attributes:
        vectors: Shape (layers, rows). A layer holds the effects of one pattern, each on its own rows.
        spans: Shape (steps, 3): each step's layer, its first row and the row after its last. Layers rise, and the
            spans of a layer lie within those of any later one.
    """

    vectors: Floats
    spans: Ints

    @classmethod
    def none(cls) -> Whitener:
        return cls(np.empty((0, 0)), np.empty((0, 3), np.int64))

    def taking(self, steps: slice) -> Whitener:
        return Whitener(self.vectors, self.spans[steps].copy())


@kernel
def whiten(whitener: Whitener, errors: Floats) -> None:
    """Take the steps in their order. Taken backwards, they apply the whitener's transpose."""
    for step in range(len(whitener.spans)):
        vector, total = whitener.vectors[whitener.spans[step, 0]], 0.0
        start, end = np.uint64(whitener.spans[step, 1]), np.uint64(whitener.spans[step, 2])
        for row in range(start, end):
            total += vector[row] * errors[row]
        for row in range(start, end):
            errors[row] -= total * vector[row]


@kernel
def prepare(whitener: Whitener) -> float:
    """Turn `vectors` from the effects z into the steps v. Returns the log determinant of the covariance."""
    log_determinant, layer = 0.0, -1
    for step in range(len(whitener.spans)):
        vector = whitener.vectors[whitener.spans[step, 0]]
        if whitener.spans[step, 0] != layer:
            layer = whitener.spans[step, 0]
            whiten(Whitener(whitener.vectors, whitener.spans[:step]), vector)
        start, end, total = np.uint64(whitener.spans[step, 1]), np.uint64(whitener.spans[step, 2]), 1.0
        for row in range(start, end):
            total += vector[row] ** 2
        scale = 1 / math.sqrt(total + math.sqrt(total))
        for row in range(start, end):
            vector[row] *= scale
        log_determinant += math.log(total)
    return log_determinant
