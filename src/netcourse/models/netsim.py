"""Paper B's simulator, after NetSim: modular wiring, fuzzy-logic rules and sigmoid dynamics."""

from collections.abc import Sequence

import numpy as np

from netcourse.core.arrays import Bools
from netcourse.core.courses import Course, TimeCourses
from netcourse.core.errors import InputError
from netcourse.core.network import Network
from netcourse.core.simulation import Simulation
from netcourse.models._design import node_names, sample_times
from netcourse.models._fuzzy_logic import draw_rules, integrate
from netcourse.models._topology import modular_topology

FULL_EXPRESSION = 10.0
_MOST_NODES_DRAWN = 50_000


def simulate(
    rng: np.random.Generator,
    *,
    nodes: int = 10,
    edges: int | Sequence[int] | None = None,
    courses: int = 1,
    points: int = 50,
    duration: float = 5.0,
    times: Sequence[float] | None = None,
) -> Simulation:
    """Unperturbed courses of one network, each from its own uniformly random state, with levels from 0 to 10.

    True weights are 1 for activation and -1 for inhibition. A self-edge is a gene in its own rule, not its decay.

    Args:
        edges: The number of edges between distinct nodes, or its least and greatest value; by default one to two a
            node. The wiring is redrawn until it complies.
        times: Replaces `points` evenly spaced times from 0 to `duration`.

    >>> data, truth = simulate(np.random.default_rng(0), edges=19, courses=3, points=10)
    >>> truth, len(data.courses)
    (<Network of 10 nodes with 19 called edges between them>, 3)
    """
    names, sampled = node_names(nodes), sample_times(points, duration, times)
    if courses < 1:
        raise InputError(f"Simulate 1 course or more, not {courses}.")
    limits = np.atleast_1d((nodes, 2 * nodes) if edges is None else edges)
    exists = _wiring(rng, nodes, limits.min(), limits.max())
    signs = np.zeros(exists.shape, np.int64)
    signs[exists] = rng.choice([-1, 1], exists.sum())
    rules = draw_rules(rng, signs)
    simulated = (
        Course(f"course {number}", sampled, FULL_EXPRESSION * integrate(rules, start, sampled)[np.newaxis])
        for number, start in enumerate(rng.random((courses, nodes)), 1)
    )
    return Simulation(
        TimeCourses(names, tuple(simulated)), Network.of(names, called=exists, weight=signs.astype(float))
    )


def _wiring(rng: np.random.Generator, nodes: int, fewest: int, most: int) -> Bools:
    for _ in range(max(_MOST_NODES_DRAWN // nodes, 1)):
        exists = modular_topology(rng, nodes)
        if fewest <= exists.sum() - exists.trace() <= most:
            return exists
    raise InputError(f"No network of {nodes} nodes had {fewest} to {most} edges. Allow about 1.5 edges a node.")
