"""Abundances as the filter of `lotka-volterra` takes them: all courses side by side, padded to the longest."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from netcourse.core.arrays import Bools, Floats
from netcourse.core.courses import TimeCourses
from netcourse.methods.community.tuning import TUNING
from netcourse.methods.linear.samples import Samples

_STEADY_TOTAL = 0.02  # the relative standard deviation of a total that was only rounded


@dataclass(frozen=True, eq=False)
class Census:
    """Arrays have the shape (times, courses, ...). Levels are in the data's own units.

    Attributes:
        steps: The time from each sample to the next; 0 past a course's end.
        levels: The mean abundances, with any gaps bridged.
        counts: The replicates behind each value that the model must explain, and otherwise 0.
        held: Shape (courses, nodes): species whose course is imposed, because they are perturbed or never there.
        limits: The abundance below which a species cannot be told from 0. The filter follows log(level + limit).
        typical: Each species' root mean square abundance, where it is there.
        arrivals, shares: As in `CommunityDynamics`.
    """

    data: TimeCourses
    steps: Floats
    doses: Floats
    levels: Floats
    counts: Floats
    held: Bools
    limits: Floats
    typical: Floats
    arrivals: Floats
    shares: bool

    @classmethod
    def of(cls, data: TimeCourses) -> Census:
        samples = Samples.of(data)
        lengths = np.diff(samples.first)
        within = np.arange(lengths.max())[:, np.newaxis]
        rows, inside = samples.first[:-1] + np.minimum(within, lengths - 1), (within < lengths)[..., np.newaxis]
        times, counts = samples.times[rows] * samples.time_unit, samples.counts[rows] * inside
        knocked_out = (samples.remaining == 0) & ~counts.any(axis=0)
        levels = (samples.bridged * samples.units)[rows] * ~knocked_out
        held = samples.held | ~levels.any(axis=0)
        counts *= ~held

        positive = np.where(inside & (levels > 0), levels, np.nan)
        positive[0, 0, np.isnan(positive).all(axis=(0, 1))] = 1
        vanishes = ((levels == 0) & (counts > 0)).any(axis=(0, 1))
        limits = np.where(vanishes, np.nanquantile(positive, TUNING.detection_quantile, axis=(0, 1)), data.floors)
        steps, doses = np.diff(times, axis=0), (samples.doses * samples.dose_units)[rows] * inside
        arrivals = _arrivals(np.where(inside & ~samples.held, levels, np.nan), doses, steps, limits)
        totals = levels.sum(axis=2)[inside[..., 0]]
        shares = samples.nodes > 1 and bool(totals.std() < _STEADY_TOTAL * totals.mean())
        typical = np.sqrt(np.nanmean(positive**2, axis=(0, 1)))
        return cls(data, steps, doses, levels, counts, held, limits, typical, arrivals, shares)

    @cached_property
    def logs(self) -> Floats:
        return np.log(self.levels + self.limits)

    @cached_property
    def usual_step(self) -> float:
        return float(np.median(self.steps[self.steps > 0]))

    @cached_property
    def inputs(self) -> Floats:
        """The doses during each step, and then which of some periods it lies in, shape (steps, courses, inputs).

        In each period a species' growth may change in all courses alike, as under a diet that nobody recorded.
        """
        starts = (
            np.array([course.times[0] for course in self.data.courses]) + self.steps.cumsum(axis=0) - self.steps / 2
        )
        middles = np.unique(starts[self.steps > 0].astype(np.float32))
        most = TUNING.most_common_shifts // len(self.limits) * (len(self.held) > 1)
        ends = [part[-1] for part in np.array_split(middles, max(min(most, len(middles)), 1))]
        periods = np.searchsorted(ends, starts.astype(np.float32))[..., np.newaxis] == np.arange(min(most, len(ends)))
        return np.dstack([self.doses[:-1], periods])

    @cached_property
    def speed(self) -> float:
        """How fast the logarithms change when they change fast, between samples that are not unusually close."""
        followed = (self.counts[1:] > 0) & (self.counts[:-1] > 0)
        usual = self.usual_step
        changes = np.abs(np.diff(self.logs, axis=0)) / np.maximum(self.steps, usual)[..., np.newaxis]
        return max(float(np.quantile(changes[followed], 0.95)) if followed.any() else 0, 0.1 / usual)


def _arrivals(levels: Floats, doses: Floats, steps: Floats, limits: Floats) -> Floats:
    """How species that were not there come in: with a treatment, as in an infection, or else in a steady trickle.

    Either brings about the limit of detection in one usual step. Levels are NaN where they say nothing.
    """

    def mostly(chosen: Bools, among: Bools) -> Bools:
        return np.asarray(2 * (chosen & among).sum(axis=(0, 1)) > among.sum(axis=(0, 1)))

    arrivals, known = np.zeros((len(limits), 1 + doses.shape[2])), np.isfinite(levels)
    for treatment, given in enumerate(np.moveaxis(doses[:-1], 2, 0), start=1):
        since = np.pad(given.cumsum(axis=0) > 0, [(1, 0), (0, 0)])[..., np.newaxis]
        if (acting := given * steps > 0).any():
            brought = mostly(levels == 0, known & ~since) & mostly(levels > 0, known & since)
            arrivals[:, treatment] = brought * limits / np.median((given * steps)[acting])
    appears = mostly((levels > 0).any(axis=0, keepdims=True), levels[:1] == 0)
    arrivals[:, 0] = (appears & ~arrivals.any(axis=1)) * limits / np.median(steps[steps > 0])
    return arrivals
