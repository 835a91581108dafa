"""What `mra-direct` and `mra-dynamic` share: responses to perturbations, solved for the Jacobian at each time."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from netcourse.core.arrays import Bools, Floats
from netcourse.core.courses import Course, TimeCourses
from netcourse.core.errors import InputError, TooManyNodes
from netcourse.core.network import Network

MOST_NODES = 100
_SINGULAR = 1e-9  # of the largest level; a response below this is rounding error
_REMEDY = "Use the method auto, which takes any design."


class Responses(NamedTuple):
    """Levels at the vehicle's times, each node in units of its largest.

    Attributes:
        vehicle: Shape (times, nodes).
        shifts: Perturbed less vehicle levels, shape (perturbations, times, nodes), the strongest first.
        held: Shape (perturbations, nodes).
    """

    times: Floats
    units: Floats
    vehicle: Floats
    shifts: Floats
    held: Bools

    def slopes(self, levels: Floats) -> Floats:
        """Forward differences along the axis of time."""
        return np.diff(levels, axis=-2) / np.diff(self.times)[:, np.newaxis]


def responses(data: TimeCourses, method: str, fewest_times: int) -> Responses:
    """Repeats of one perturbation are averaged, and gaps are bridged by straight lines."""
    TooManyNodes.check(method, len(data.nodes), MOST_NODES, _REMEDY)
    if data.treatments:
        raise InputError(f"{method} cannot use treatments, whose targets are unknown. {_REMEDY}")
    groups: dict[tuple[float, ...], list[Course]] = {}
    for course in data.courses:
        groups.setdefault(_fractions_left(data, course), []).append(course)
    vehicles = groups.pop((math.inf,) * len(data.nodes), [])
    if not vehicles or not groups:
        raise InputError(f"{method} needs a vehicle course and a course with each node perturbed. {_REMEDY}")

    times = np.unique(np.concatenate([course.times for course in vehicles]))
    vehicle = _mean_levels(vehicles, times)
    strongest_first = sorted(groups, key=min)
    perturbed = np.array([_mean_levels(groups[left], times) for left in strongest_first])
    fractions = np.array(strongest_first)[:, np.newaxis]
    stated = np.where(fractions <= 1, fractions, np.nan) * vehicle
    levels = np.concatenate([[vehicle], np.where(np.isnan(perturbed), stated, perturbed)])
    covered = np.isfinite(levels).all(axis=(0, 2))
    if covered.sum() < fewest_times:
        raise InputError(f"{method} needs {fewest_times} times within every course's span of every node. {_REMEDY}")

    units = np.abs(levels[:, covered]).max(axis=(0, 1))
    units[units == 0] = 1
    levels = levels[:, covered] / units
    return Responses(times[covered], units, levels[0], levels[1:] - levels[0], np.isfinite(fractions[:, 0]))


def _fractions_left(data: TimeCourses, course: Course) -> tuple[float, ...]:
    """Infinity for a free node. A held one of unstated strength gets 2, which sorts after every stated one."""
    fractions = (course.perturbed.get(node, math.inf) for node in data.nodes)
    return tuple(2.0 if math.isnan(left) else left for left in fractions)


def _mean_levels(courses: Sequence[Course], times: Floats) -> Floats:
    """Shape (times, nodes); NaN outside the span in which a node was measured."""
    sampled = np.concatenate([np.tile(course.times, len(course.values)) for course in courses])
    values = np.concatenate([course.values.reshape(-1, course.values.shape[2]) for course in courses])
    levels = np.full((len(times), values.shape[1]), np.nan)
    for node, column in enumerate(values.T):
        if (measured := np.isfinite(column)).any():
            known, which = np.unique(sampled[measured], return_inverse=True)
            means = np.bincount(which, column[measured]) / np.bincount(which)
            levels[:, node] = np.interp(times, known, means, left=np.nan, right=np.nan)
    return levels


def solve_each_time(differences: Floats, rates: Floats) -> tuple[Floats, bool]:
    """One row of the Jacobian at each time, from rates = differences · row, and whether that fixes the row.

    The shapes are (equations, times, nodes) and (equations, times). Times at which the equations are singular are
    skipped; if all are, the smallest rows that fit are returned.
    """
    left, singular, right = np.linalg.svd(differences.swapaxes(0, 1), full_matrices=False)
    usable = singular > _SINGULAR
    rows = np.einsum("tes,et,ts,tsn->tn", left, rates, usable / np.where(usable, singular, 1), right)
    regular = usable.sum(axis=1) == differences.shape[2]
    return (rows[regular], True) if regular.any() else (rows, False)


def median_network(names: Sequence[str], units: Floats, solved: Sequence[tuple[Floats, bool]]) -> Network:
    """The median over time of each row. An edge is called if its sign passes a sign test over time at 5 %."""
    ratio = units[:, np.newaxis] / units
    weight = ratio * [np.median(rows, axis=0) for rows, _ in solved]
    spread = ratio * [rows.std(axis=0, ddof=min(len(rows) - 1, 1)) for rows, _ in solved]
    chance = np.array([_sign_test(rows) for rows, _ in solved])
    unidentified = np.array([[not fixed] * len(names) for _, fixed in solved])
    warnings = [
        f"The perturbations do not fix the edges into {name}: their responses are proportional at every time."
        for name, (_, fixed) in zip(names, solved, strict=True)
        if not fixed
    ]
    return Network.of(
        names,
        called=chance < 0.05,
        weight=weight,
        score=np.where(unidentified, 0, 1 - chance),
        flags={"unidentified": unidentified},
        diagnostics={"sd_over_time": spread.tolist(), "warnings": warnings},
    )


def _sign_test(rows: Floats) -> Floats:
    """The two-sided p-value of each column. What is zero but for rounding error counts against both signs."""
    count, zero = len(rows), _SINGULAR * np.abs(rows).max()
    tail = np.cumsum([math.comb(count, k) / 2**count for k in range(count + 1)])
    dissenting = count - np.maximum((rows > zero).sum(axis=0), (rows < -zero).sum(axis=0))
    chance: Floats = np.minimum(2 * tail[dissenting], 1)
    return chance
