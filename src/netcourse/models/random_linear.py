"""Paper A's random, dense, stable linear networks (Eqs. 21-22, Fig. 2)."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from netcourse.core.dynamics import LinearDynamics
from netcourse.core.errors import InputError
from netcourse.core.network import Network
from netcourse.core.simulation import Simulation
from netcourse.models._design import fractions_left, node_names, sample_times
from netcourse.models._linear import always_settles, inhibit_each_node, linear_course, linear_system

LARGEST_LEVEL = 10.0
_SCREENED_TIMES = np.linspace(0, 10, 21)
_MOST_BATCHES = 2000


def simulate(
    rng: np.random.Generator,
    *,
    nodes: int = 3,
    points: int = 11,
    duration: float = 10.0,
    times: Sequence[float] | None = None,
    remaining: float | Sequence[float] = 0.0,
    pretreated: bool = True,
    hidden: int = 0,
    non_negative: bool = False,
) -> Simulation:
    """dx/dt = basal + stimulus + F x, with F uniform on [-2, 2] and both productions uniform on [0, 2].

    A network is redrawn until it is stable and no level passes ±10, in vehicle and with any one node knocked out.
    Past three nodes hardly any such F is stable, so there it is divided by √nodes and every node decays at 1.5 more.

    Args:
        times: Since the stimulus; they replace `points` evenly spaced over `duration`.
        remaining: The fraction left of each node in its own course. A list gives a course for each strength.
        pretreated: Whether an inhibition has acted long before the stimulus, or begins with it.
        hidden: How many of the nodes, from the last, are neither measured nor inhibited.
        non_negative: Also redraw if a level falls below zero.
    """
    names = node_names(nodes)
    if not 0 <= hidden <= nodes - 2:
        raise InputError(f"Of {nodes} nodes, 0 to {nodes - 2} can be hidden, not {hidden}.")
    sampled, fractions = sample_times(points, duration, times), fractions_left(remaining)
    lowest = 0 if non_negative else -LARGEST_LEVEL
    for system in _stable_systems(rng, nodes):
        if _stays_in_range(system, lowest):
            whole = inhibit_each_node(system, sampled, fractions, pretreated)
            return _measure_only(whole, names[:-hidden]) if hidden else whole
    raise InputError(f"No network of {nodes} nodes stayed between {lowest} and {LARGEST_LEVEL}. Use fewer nodes.")


def _stable_systems(rng: np.random.Generator, nodes: int) -> Iterator[LinearDynamics]:
    batch = 64 if nodes <= 3 else 1
    for _ in range(_MOST_BATCHES):
        weights = rng.uniform(-2, 2, (batch, nodes, nodes))
        if nodes > 3:
            weights = weights / np.sqrt(nodes) - 1.5 * np.eye(nodes)
        for stable in weights[always_settles(weights)]:
            yield linear_system(stable, rng.uniform(0, 2, nodes), rng.uniform(0, 2, nodes))


def _stays_in_range(system: LinearDynamics, lowest: float) -> bool:
    knockouts = ({node: 0.0} for node in range(system.weights.shape[-1]))
    courses = (linear_course(system, _SCREENED_TIMES, held) for held in (None, *knockouts))
    at_rest = system.initial.min() >= lowest  # spares most of the integrations
    return bool(at_rest) and all(lowest <= levels.min() and levels.max() <= LARGEST_LEVEL for levels in courses)


def _measure_only(whole: Simulation, names: tuple[str, ...]) -> Simulation:
    data, truth = whole
    seen = slice(len(names))
    courses = tuple(course for course in data.courses if set(course.perturbed) <= set(names))
    part = Network.of(
        names,
        called=truth.called[seen, seen],
        weight=truth.weight[seen, seen],
        basal=truth.basal[seen],
        stimulus=truth.stimulus[seen],
    )
    return Simulation(replace(data, courses=courses).select(names), part)
