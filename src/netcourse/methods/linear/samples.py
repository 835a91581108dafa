"""Time courses as stacked arrays, in units in which every node and the sampling step are about 1."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from netcourse.core.arrays import Bools, Floats, Ints
from netcourse.core.courses import TimeCourses
from netcourse.core.design import under_fraction
from netcourse.core.dynamics import LinearDynamics
from netcourse.core.errors import InputError, TooManyNodes


@dataclass(frozen=True, eq=False)
class Samples:
    """A row for each time of each course. A level in the data's units is `units` times the level here.

    Attributes:
        first: Each course's first row, and then the number of rows.
        means, counts, scatter: The replicates' mean (NaN if none), number and sum of squares about their mean.
        repeats: The degrees of freedom of that sum.
        doses: In `dose_units`, which are each treatment's highest dose.
        held, remaining: Shape (courses, nodes): which nodes are perturbed, and their stated fractions or NaN.
    """

    data: TimeCourses
    times: Floats
    first: Ints
    means: Floats
    counts: Floats
    scatter: Floats
    repeats: Floats
    doses: Floats
    held: Bools
    remaining: Floats
    units: Floats
    time_unit: float
    dose_units: Floats

    @classmethod
    def of(cls, data: TimeCourses) -> Samples:
        """Levels in units of each node's root mean square, and times in units of the geometric mean step."""
        courses = data.courses
        first = np.cumsum([0, *(len(course.times) for course in courses)])
        values = stacked([course.values for course in courses], np.nan)
        measured = np.isfinite(values)
        counts = measured.sum(axis=0)
        values[~measured] = 0
        units = np.sqrt((values**2).sum(axis=(0, 1)) / np.maximum(counts.sum(axis=0), 1))
        units[units == 0] = 1
        values /= units
        means = values.sum(axis=0) / np.where(counts, counts, np.nan)
        steps = np.concatenate([course.times[1:] - course.times[:-1] for course in courses])
        if not len(steps):
            raise InputError("No experiment has two times, so there is no change to fit. Give time courses.")
        time_unit = float(np.exp(np.log(steps).mean()))
        doses = np.concatenate([data.doses(course) for course in courses])
        dose_units = np.where(doses.any(axis=0), doses.max(axis=0), 1)
        return cls(
            data,
            times=np.concatenate([course.times for course in courses]) / time_unit,
            first=first,
            means=means,
            counts=counts.astype(float),
            repeats=np.maximum(counts - 1.0, 0),
            scatter=((values - means) ** 2).sum(axis=0, where=measured),
            doses=doses / dose_units,
            held=np.array([data.held(course) for course in courses]),
            remaining=np.array([[course.perturbed.get(node, np.nan) for node in data.nodes] for course in courses]),
            units=units,
            time_unit=time_unit,
            dose_units=dose_units,
        )

    def in_units(self, factors: Floats) -> Samples:
        """The same samples with every node's unit multiplied by its factor."""
        return replace(self, means=self.means / factors, scatter=self.scatter / factors**2, units=self.units * factors)

    def averaging(self, values: Floats, weights: Floats) -> Samples:
        """The same design with the weighted means of other values, shape (replicates, rows, nodes)."""
        counts = weights.sum(axis=0)
        divisor = np.where(counts > 0, counts, np.nan)
        means = (weights * values).sum(axis=0) / divisor
        scatter = (weights * (values - means) ** 2).sum(axis=0, where=weights > 0)
        repeats = np.fmax(counts - (weights**2).sum(axis=0) / divisor, 0)
        return replace(self, means=means, counts=counts, scatter=scatter, repeats=repeats)

    def knocked_down(self, node: int, levels: Floats, fraction: float) -> Floats:
        """A fraction of a node's levels."""
        return np.asarray(under_fraction(levels * self.units[node], fraction, self.log) / self.units[node])

    @property
    def log(self) -> bool:
        return self.data.scale == "log"

    @property
    def nodes(self) -> int:
        return len(self.units)

    @property
    def columns(self) -> int:
        """The columns of the rates: the nodes, a constant and the treatments."""
        return self.nodes + 1 + len(self.data.treatments)

    @property
    def natural_rate(self) -> float:
        """A rate that this sampling would resolve: between those of the step and of the whole span."""
        return float((10 / np.ptp(self.times)) ** 0.5)

    @cached_property
    def rows(self) -> list[slice]:
        """Each course's rows."""
        return [slice(start, end) for start, end in pairwise(self.first.tolist())]

    @cached_property
    def free(self) -> Bools:
        """Which values belong to nodes that are not held, shape (rows, nodes)."""
        return np.repeat(~self.held, self.first[1:] - self.first[:-1], axis=0)

    @cached_property
    def has_knockout(self) -> bool:
        """Whether a held node is 0, or not measured, throughout a course."""
        absent = [~np.nan_to_num(self.means[rows]).any(axis=0) for rows in self.rows]
        return bool((absent & self.held).any())

    @cached_property
    def fitted(self) -> Bools:
        """Which values the model must explain, shape (rows, nodes)."""
        return self.free & (self.counts > 0)

    @cached_property
    def bridged(self) -> Floats:
        """The means with straight lines across gaps, and a node's overall mean where a course lacks it."""
        levels, measured = self.means.copy(), self.counts > 0
        for node in np.flatnonzero(~measured.all(axis=0)):
            usual = levels[measured[:, node], node].sum() / max(int(measured[:, node].sum()), 1)
            for rows in self.rows:
                times, known = self.times[rows], measured[rows, node]
                levels[rows, node] = np.interp(times, times[known], levels[rows, node][known]) if known.any() else usual
        return levels

    @cached_property
    def resting(self) -> Floats:
        """The measured levels before the stimulus: the first in the vehicle, or else in the other courses."""
        starts = self.first[:-1]
        late = self.times[starts] > self.times[starts].min()
        rank = 4 * self.held + 2 * (self.counts[starts] == 0) + (self.held.any(axis=1) | late)[:, np.newaxis]
        best = rank == rank.min(axis=0)
        resting: Floats = (self.bridged[starts] * best).sum(axis=0) / best.sum(axis=0)
        return resting

    @cached_property
    def rate_units(self) -> Floats:
        """What turns rates into the data's units, shape (nodes, columns)."""
        sources = np.concatenate([self.units, [1], self.dose_units])
        return np.asarray(self.units[:, np.newaxis] / sources / self.time_unit)

    def dynamics(self, rates: Floats, basal: Floats, initial: Floats, noise: Floats) -> LinearDynamics:
        """Draws of rates (nodes, columns), whose constant is the stimulus, and the rest, in the data's units."""
        nodes, rates = self.nodes, rates * self.rate_units
        return LinearDynamics(
            weights=rates[:, :, :nodes],
            basal=basal * self.rate_units[:, nodes],
            stimulus=rates[:, :, nodes],
            effects=rates[:, :, nodes + 1 :],
            initial=initial * self.units,
            noise=np.array([noise[0] * self.units, noise[1]]),
        )


def stacked(arrays: Sequence[NDArray[Any]], missing: Any) -> NDArray[Any]:
    """The courses' arrays (replicates, times, ...) end to end in time, with `missing` for the replicates they lack."""
    ends = np.cumsum([array.shape[1] for array in arrays]).tolist()
    kind = np.result_type(*{array.dtype for array in arrays}, np.asarray(missing))
    whole = np.full((max(map(len, arrays)), ends[-1], *arrays[0].shape[2:]), missing, kind)
    for array, end in zip(arrays, ends, strict=True):
        whole[: len(array), end - array.shape[1] : end] = array
    return whole


def check_size(data: TimeCourses, method: str, most_nodes: int, most_derivatives: float) -> None:
    """Refuse a problem with too many nodes, or too many values times rates."""
    nodes = len(data.nodes)
    TooManyNodes.check(method, nodes, most_nodes, "Use the method bayes, or fewer nodes.")
    times = sum(len(course.times) for course in data.courses)
    most_times = int(most_derivatives / (nodes**2 * (nodes + 1 + len(data.treatments))))
    if times > most_times:
        raise InputError(
            f"With {nodes} nodes, {method} takes up to {most_times} times over all experiments, not {times}. "
            "Use the method bayes, or fewer samples."
        )
