"""Four tests of a method that need no reference: swapped, shuffled, halves and planted.

Each transform is `function(simulation, rng, *, option=default) -> Simulation`.
"""

from collections.abc import Callable, Mapping

import numpy as np

from netcourse.core import resampling
from netcourse.core.arrays import Floats
from netcourse.core.courses import Course, TimeCourses
from netcourse.core.errors import InputError
from netcourse.core.network import Network
from netcourse.core.simulation import Simulation
from netcourse.models._truth import unconnected


def swapped(simulation: Simulation, rng: np.random.Generator) -> Simulation:
    """Each node's courses dealt out afresh, so that every edge called is false."""
    return Simulation(resampling.swapped(simulation.data, rng), unconnected(simulation.data.nodes))


def shuffled(simulation: Simulation, rng: np.random.Generator) -> Simulation:
    """Each course's samples in a random order, so that time gives no evidence of direction."""
    return Simulation(resampling.shuffled(simulation.data, rng), simulation.truth)


def halves(simulation: Simulation, rng: np.random.Generator, *, half: int = 0) -> Simulation:
    """Half 0 or 1 of the experiments. From generators in the same state, the two share none."""
    return Simulation(resampling.halves(simulation.data, rng)[half], simulation.truth)


def planted(
    simulation: Simulation, rng: np.random.Generator, *, nodes: int = 15, loading: float = 0.0, stepped: bool = False
) -> Simulation:
    """A known tree of edges, planted in the real trends and noise of some nodes' swapped, standardised logarithms.

    Each target gains its source's first-order response, with a random sign, at the variance of its own course, and
    with the median step as time constant.

    Args:
        loading: The standard deviation of a term that is added to all nodes of each sample.
        stepped: The source holds its value until the next sample, instead of running straight to it.
    """
    data = resampling.swapped(_standardised_logarithms(simulation.data, rng, nodes), rng)
    size, constant = len(data.nodes), float(np.median(np.concatenate([np.diff(c.times) for c in data.courses])))
    values, weight = [course.values[0] for course in data.courses], np.zeros((size, size))
    order = rng.permutation(size)
    for place, target in enumerate(order[1:], 1):
        source, sign = order[rng.integers(place)], rng.choice([-1, 1])
        responses = [
            _response(c.times, v[:, source], constant, stepped) for c, v in zip(data.courses, values, strict=True)
        ]
        spread = np.concatenate(responses).std()
        for levels, response in zip(values, responses, strict=True):
            levels[:, target] += sign * response / spread
        weight[target, source] = sign
    loaded = [(levels + loading * rng.standard_normal((len(levels), 1)))[np.newaxis] for levels in values]
    return Simulation(data.with_values(loaded), Network.of(data.nodes, called=weight != 0, weight=weight))


def _standardised_logarithms(data: TimeCourses, rng: np.random.Generator, nodes: int) -> TimeCourses:
    """Of the mean courses of random nodes, among those that vary and have a logarithm throughout."""
    means = [course.mean for course in data.courses]
    if data.scale == "linear":
        means = [np.log(np.where(mean > 0, mean, np.nan)) for mean in means]
    pooled = np.vstack(means)
    usable = np.flatnonzero(pooled.std(axis=0) > 0)
    if len(usable) < 2:
        raise InputError(
            "Edges can be planted only between nodes that vary, and that are always measured and positive."
        )
    kept = np.sort(rng.permutation(usable)[:nodes])
    centre, spread = pooled[:, kept].mean(axis=0), pooled[:, kept].std(axis=0)
    courses = (
        Course(course.name, course.times, ((mean[:, kept] - centre) / spread)[np.newaxis])
        for course, mean in zip(data.courses, means, strict=True)
    )
    return TimeCourses(tuple(data.nodes[node] for node in kept), tuple(courses), "log", data.time_unit)


def _response(times: Floats, source: Floats, constant: float, stepped: bool) -> Floats:
    """The solution of constant dr/dt = source - r, from rest."""
    response = np.full(len(times), source[0])
    for step, length in enumerate(np.diff(times) / constant):
        taken = -np.expm1(-length)
        ramp = 0 if stepped else (source[step + 1] - source[step]) * (1 - taken / length)
        response[step + 1] = response[step] + taken * (source[step] - response[step]) + ramp
    return response


TRANSFORMS: Mapping[str, Callable[..., Simulation]] = {
    transform.__name__: transform for transform in (swapped, shuffled, halves, planted)
}
