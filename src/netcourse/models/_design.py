"""Paper A's design: a vehicle course, and one course for each node that is inhibited."""

from collections.abc import Iterable, Sequence

import numpy as np

from netcourse.core.arrays import Floats
from netcourse.core.courses import Course
from netcourse.core.errors import InputError


def node_names(size: int) -> tuple[str, ...]:
    """x1, x2, ... for a network of this size."""
    if size < 2:
        raise InputError(f"A network needs 2 nodes or more, not {size}.")
    return tuple(f"x{number}" for number in range(1, size + 1))


def sample_times(points: int, duration: float, times: Sequence[float] | None = None) -> Floats:
    """The given times since the stimulus, or else evenly spaced ones.

    >>> sample_times(3, 10).tolist()
    [0.0, 5.0, 10.0]
    """
    sampled = np.linspace(0, duration, max(points, 0)) if times is None else np.array(times, float)
    if len(sampled) < 2 or sampled[0] < 0 or not (np.diff(sampled) > 0).all():
        raise InputError(f"Sample at 2 or more increasing times from 0 on, not at {sampled.tolist()}.")
    return sampled


def fractions_left(remaining: float | Iterable[float]) -> list[float]:
    """One strength of inhibition or several, each as the p of paper A's Eq. 42."""
    fractions = [float(left) for left in (remaining if isinstance(remaining, Iterable) else [remaining])]
    if not all(0 <= left <= 1 for left in fractions):
        raise InputError(f"The fraction of a node that remains must be between 0 and 1, not {remaining}.")
    return fractions


def vehicle(times: Floats, levels: Floats) -> Course:
    """The unperturbed course, from levels of shape (times, nodes)."""
    return Course("vehicle", times, levels[np.newaxis])


def inhibited(node: str, left: float, times: Floats, levels: Floats) -> Course:
    """The course in which a fraction of one node is left, from levels of shape (times, nodes)."""
    return Course(f"{node} at {100 * left:.4g} %", times, levels[np.newaxis], {node: left})
