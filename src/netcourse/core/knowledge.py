"""What a user knows about the edges before seeing the data."""

from collections.abc import Collection, Sequence

import numpy as np

from netcourse.core.arrays import Floats
from netcourse.core.courses import TimeCourses
from netcourse.core.errors import InputError

Pairs = Collection[Sequence[str]]
"""Edges as (source, target)."""

LIKELY = 0.7
"""The prior probability of an edge that is called likely."""


def edge_beliefs(
    data: TimeCourses,
    regulators: Collection[str] | None = None,
    required: Pairs = (),
    forbidden: Pairs = (),
    likely: Pairs = (),
) -> Floats:
    """Each edge's prior probability, shape (targets, sources): 0 if ruled out, 1 if required, NaN if unknown.

    With `regulators`, other nodes act on nothing but themselves, unless an edge is required or likely.
    """
    size = len(data.nodes)
    beliefs = np.full((size, size), np.nan)
    if regulators is not None:
        beliefs[~np.eye(size, dtype=bool)] = 0
        beliefs[:, [data.index(node) for node in regulators]] = np.nan
    stated = np.zeros((size, size), bool)
    for pairs, probability in ((likely, LIKELY), (required, 1.0), (forbidden, 0.0)):
        for pair in pairs:
            if isinstance(pair, str) or len(pair) != 2:
                raise InputError(f"Give each known edge as a (source, target) pair, not {pair!r}.")
            edge = data.index(pair[1]), data.index(pair[0])
            if probability == 0 and stated[edge] and beliefs[edge] > 0:
                raise InputError(f"The edge {pair[0]} -> {pair[1]} is both expected and forbidden. Choose one.")
            beliefs[edge], stated[edge] = probability, True
    return beliefs
