"""Sparse, stable linear networks of any size, under paper A's design."""

from collections.abc import Sequence

import numpy as np

from netcourse.core.arrays import Floats
from netcourse.core.errors import InputError
from netcourse.core.simulation import Simulation
from netcourse.models._design import fractions_left, node_names, sample_times
from netcourse.models._linear import always_settles, inhibit_each_node, linear_system

_MOST_DRAWS = 1000


def simulate(
    rng: np.random.Generator,
    *,
    nodes: int = 20,
    regulators: float = 2.0,
    points: int = 11,
    duration: float = 6.0,
    times: Sequence[float] | None = None,
    remaining: float | Sequence[float] = 0.0,
    pretreated: bool = True,
    positive: bool = False,
) -> Simulation:
    """dx/dt = basal + stimulus + F x, with both productions uniform on [0, 2].

    Each edge exists independently, so that a node has `regulators` of them on average, with either sign and a size
    uniform on [0.4, 1]. Decay rates are uniform on [1, 2]. F is redrawn until it is stable, in vehicle and with any
    one node knocked out. With `positive`, the system is redrawn until no level is negative. The other options are
    those of `random-linear`.
    """
    size = len(node_names(nodes))
    sampled, fractions = sample_times(points, duration, times), fractions_left(remaining)
    for _ in range(_MOST_DRAWS):
        system = linear_system(stable_weights(rng, size, regulators), rng.uniform(0, 2, size), rng.uniform(0, 2, size))
        drawn = inhibit_each_node(system, sampled, fractions, pretreated)
        if not positive or all((course.values >= 0).all() for course in drawn.data.courses):
            return drawn
    raise InputError(f"No network of {size} nodes kept all its levels positive. Use fewer nodes or regulators.")


def stable_weights(rng: np.random.Generator, size: int, regulators: float) -> Floats:
    """The matrix F of `simulate`."""
    shape = size, size
    for _ in range(_MOST_DRAWS):
        signed = rng.choice([-1, 1], shape) * rng.uniform(0.4, 1, shape)
        weights = np.where(rng.random(shape) < regulators / (size - 1), signed, 0.0)
        np.fill_diagonal(weights, -rng.uniform(1, 2, size))
        if always_settles(weights[np.newaxis])[0]:
            return weights
    raise InputError(f"No network of {size} nodes with {regulators} regulators a node was stable. Use fewer.")
