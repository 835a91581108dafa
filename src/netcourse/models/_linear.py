"""Exact courses of a linear system (paper A's Eq. 17) in which some nodes are held (Eqs. 42-43)."""

from collections.abc import Mapping, Sequence

import numpy as np
from scipy.linalg import expm

from netcourse.core.arrays import Bools, Floats
from netcourse.core.courses import TimeCourses
from netcourse.core.dynamics import LinearDynamics
from netcourse.core.network import Network
from netcourse.core.simulation import Simulation
from netcourse.models._design import inhibited, node_names, vehicle


def linear_system(weights: Floats, basal: Floats, stimulus: Floats, initial: Floats | None = None) -> LinearDynamics:
    """One draw without noise or treatments. By default it starts at rest under its basal production."""
    size = len(weights)
    if initial is None:
        initial = np.asarray(np.linalg.solve(weights, -basal), float)
    return LinearDynamics(
        weights[np.newaxis],
        basal[np.newaxis],
        stimulus[np.newaxis],
        effects=np.zeros((1, size, 0)),
        initial=initial[np.newaxis],
        noise=np.zeros((2, size)),
    )


def true_network(names: Sequence[str], system: LinearDynamics) -> Network:
    """The network whose edges are the system's non-zero weights."""
    weight, basal, stimulus = system.weights[0], system.basal[0], system.stimulus[0]
    return Network.of(names, called=weight != 0, weight=weight, basal=basal, stimulus=stimulus, dynamics=system)


def propagate(generator: Floats, start: Floats, times: Floats) -> Floats:
    """The solution of dx/dt = generator x from `start` at time 0, shape (times, *start.shape)."""
    steps, which = np.unique(np.diff(times, prepend=0).round(13), return_inverse=True)
    propagators = expm(steps[:, np.newaxis, np.newaxis] * generator)
    states = [start]
    for step in which:
        states.append(propagators[step] @ states[-1])
    return np.array(states[1:])


def linear_course(
    system: LinearDynamics, times: Floats, remaining: Mapping[int, float] | None = None, pretreated: bool = True
) -> Floats:
    """The levels under draw 0 at any times since the stimulus, shape (times, nodes).

    Args:
        remaining: For the position of each held node, the fraction of its vehicle course that it follows.
        pretreated: Whether the other nodes have come to rest under the inhibition before the stimulus, as behind
            paper A's figures. Otherwise the inhibition begins with the stimulus.

    >>> decay = linear_system(-np.eye(2), basal=np.ones(2), stimulus=np.ones(2))
    >>> linear_course(decay, np.log([1, 2]), {1: 0.5}).round(9).tolist()
    [[1.0, 0.5], [1.5, 0.75]]
    """
    weights, basal, initial = system.weights[0], system.basal[0], system.initial[0]
    production, size = basal + system.stimulus[0], len(weights)
    held, fraction = np.zeros(size, bool), np.zeros(size)
    for node, left in (remaining or {}).items():
        held[node], fraction[node] = True, left
    start = np.where(held, fraction * initial, initial)
    if pretreated and held.any():
        start[~held] = np.linalg.solve(weights[~held][:, ~held], -(basal + weights @ (held * start))[~held])

    # The state is these nodes, then the vehicle's if a held node follows them, then a constant 1.
    followed = size if fraction.any() else 0
    generator = np.zeros((size + followed + 1,) * 2)
    generator[:size, :size] = ~held[:, np.newaxis] * weights
    generator[:size, -1] = np.where(held, fraction, 1) * production
    if followed:
        generator[:size, size:-1] = fraction[:, np.newaxis] * weights
        generator[size:-1, size:-1], generator[size:-1, -1] = weights, production
    levels = propagate(generator, np.concatenate([start, initial[:followed], [1]]), times)[:, :size]
    levels[:, held & (fraction == 0)] = 0
    return levels


def inhibit_each_node(
    system: LinearDynamics, times: Floats, fractions: Sequence[float], pretreated: bool = True
) -> Simulation:
    """The vehicle course, then a course for each strength of inhibition and each node."""
    names = node_names(system.weights.shape[-1])
    courses = [vehicle(times, linear_course(system, times))] + [
        inhibited(name, left, times, linear_course(system, times, {node: left}, pretreated))
        for left in fractions
        for node, name in enumerate(names)
    ]
    return Simulation(TimeCourses(names, tuple(courses)), true_network(names, system))


def always_settles(weights: Floats) -> Bools:
    """Which matrices (candidates, nodes, nodes) are stable, both whole and with any one node held."""
    size = weights.shape[-1]
    stable = np.ones(len(weights), bool)
    for held in (None, *range(size)):
        free = [node for node in range(size) if node != held]
        stable[stable] = (np.linalg.eigvals(weights[stable][:, free][:, :, free]).real < 0).all(axis=1)
    return stable
