"""A sparse linear network under a drug for each node, at one dose or several, in one cell line or several."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from scipy.linalg import expm

from netcourse.core.arrays import Floats
from netcourse.core.courses import Course, TimeCourses
from netcourse.core.errors import InputError
from netcourse.core.network import ContextEdges, Network
from netcourse.core.simulation import Simulation
from netcourse.models._design import fractions_left, node_names, sample_times
from netcourse.models._linear import always_settles, linear_course, linear_system
from netcourse.models.sparse_linear import stable_weights

_MOST_DRAWS = 5000


def simulate(
    rng: np.random.Generator,
    *,
    nodes: int = 10,
    regulators: float = 1.5,
    points: int = 11,
    duration: float = 6.0,
    remaining: float = 0.1,
    doses: Sequence[float] | None = None,
    lines: int = 1,
    differing: int = 2,
    knockdowns: bool = False,
    targets_stated: bool = True,
) -> Simulation:
    """The system of `sparse-linear` with positive levels. A drug scales its node's outgoing edges, not its level.

    Cells come to rest under the drug, and the stimulus follows at time 0.

    Args:
        remaining: The share of its node's activity that a drug leaves at a saturating dose.
        doses: Give each drug at each of these. It has half its effect at a dose of its own, from 0.3 to 3.
        lines: Each line has its own productions, within about 20 %. `truth.by_context` has each one's weights.
        differing: With several lines, this many edges are each missing from up to half of them.
        knockdowns: Lower each node's level as far, in place of the drug. The network stays the same.
        targets_stated: Whether the data says what each drug blocks.
    """
    names, times = node_names(nodes), sample_times(points, duration)
    (left,) = fractions_left(remaining)
    shared, weights, basal, stimulus = _positive_lines(rng, nodes, regulators, lines, differing)
    half_doses = np.exp(rng.uniform(np.log(0.3), np.log(3), nodes))
    contexts = [f"line {number + 1}" if lines > 1 else "" for number in range(lines)]

    def courses(line: int) -> Iterator[Course]:
        system, context = (weights[line], basal[line], stimulus[line]), contexts[line]
        vehicle = Course(f"{context} vehicle".strip(), times, _response(*system, times), context=context)
        yield vehicle
        for node, name in enumerate(names):
            for dose in doses or [1.0]:
                share = left if doses is None else 1 - (1 - left) * dose / (dose + half_doses[node])
                label = f"{context} {name} {dose if doses else ''}".strip()
                if knockdowns:
                    levels = linear_course(linear_system(*system), times, {node: share})[np.newaxis]
                    yield replace(vehicle, name=label, values=levels, perturbed={name: share})
                else:
                    levels = _response(_blocked(system[0], node, share), *system[1:], times)
                    given = {f"anti-{name}": np.full(len(times), float(dose))}
                    yield replace(vehicle, name=label, values=levels, treatments=given)

    targets = {f"anti-{name}": (name,) for name in names} if targets_stated and not knockdowns else {}
    data = TimeCourses(names, tuple(course for line in range(lines) for course in courses(line)), targets=targets)
    by_context = ContextEdges(weights, 1.0 * (weights != 0), 1.0 * (weights != weights[:, np.newaxis]))
    truth = Network.of(names, called=shared != 0, weight=shared)
    return Simulation(data, replace(truth, by_context=by_context if lines > 1 else None))


def _blocked(weights: Floats, node: int, share: float) -> Floats:
    scaled = weights.copy()
    scaled[np.arange(len(weights)) != node, node] *= share
    return scaled


def _response(weights: Floats, basal: Floats, stimulus: Floats, times: Floats) -> Floats:
    """From rest without the stimulus towards rest with it, shape (1, times, nodes)."""
    before, after = (np.linalg.solve(weights, -production) for production in (basal, basal + stimulus))
    return np.array([after + expm(times[:, np.newaxis, np.newaxis] * weights) @ (before - after)])


def _positive_lines(
    rng: np.random.Generator, size: int, regulators: float, lines: int, differing: int
) -> tuple[Floats, Floats, Floats, Floats]:
    """The shared weights, and each line's weights and productions. Every line rests above 0 under any one block."""
    for _ in range(_MOST_DRAWS):
        shared = stable_weights(rng, size, regulators)
        weights = np.tile(shared, (lines, 1, 1))
        edges = rng.permutation(np.argwhere((shared != 0) & ~np.eye(size, dtype=bool)))
        for target, source in edges[: differing if lines > 1 else 0]:
            weights[rng.permutation(lines)[: rng.integers(1, lines // 2 + 1)], target, source] = 0
        productions = rng.uniform(0.5, 2, (2, 1, size)) * rng.lognormal(0, 0.2, (2, lines, size))
        settings = np.array([[own, *(_blocked(own, node, 0) for node in range(size))] for own in weights])
        rests = np.linalg.solve(settings, -productions.cumsum(axis=0)[:, :, np.newaxis, :, np.newaxis])
        if (rests > 0).all() and always_settles(weights).all():
            return shared, weights, productions[0], productions[1]
    raise InputError(f"No network of {size} nodes kept all its levels positive. Use fewer nodes or regulators.")
