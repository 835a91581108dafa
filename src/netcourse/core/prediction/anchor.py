"""Predictions that start from what was measured: the `Correction` of a model, in the data's own units."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from netcourse.core.arrays import Floats
from netcourse.core.courses import TimeCourses
from netcourse.core.design import Protocol
from netcourse.core.prediction.correction import Correction, Evidence, fit_correction
from netcourse.core.prediction.courses import are_amounts, finite_mean, interpolated, node_spreads
from netcourse.core.prediction.likeness import Exposures, Traits
from netcourse.core.prediction.panel import Panel
from netcourse.core.prediction.untried import Precedents

_MOST_TIMES = 40
_MARGIN = 0.5  # of a node's measured range: a model that goes further beyond it is not believed there


@dataclass(frozen=True, eq=False)
class Units:
    """Units in which errors are comparable between nodes and levels.

    An amount x becomes log(x + its spread): nearly its logarithm if it varies little, and nearly x if it is often 0.
    """

    offset: Floats | None
    centre: Floats
    spread: Floats
    bounds: tuple[Floats, Floats]

    @classmethod
    def of(cls, data: TimeCourses) -> Self:
        offset, means = node_spreads(data) if are_amounts(data) else None, np.vstack([c.mean for c in data.courses])
        means = means if offset is None else np.log(means + offset)
        centre = np.nan_to_num(finite_mean(means))
        spread = np.sqrt(finite_mean((means - centre) ** 2))
        spread = np.where(spread > 1e-12 * np.abs(centre), spread, 1)
        lowest, highest = (np.nan_to_num((each.reduce(means) - centre) / spread) for each in (np.fmin, np.fmax))
        return cls(
            offset, centre, spread, (lowest - _MARGIN * (highest - lowest), highest + _MARGIN * (highest - lowest))
        )

    def forward(self, levels: Floats) -> Floats:
        bent = levels if self.offset is None else np.log(np.maximum(levels, 0) + self.offset)
        return (bent - self.centre) / self.spread

    def bounded(self, levels: Floats) -> Floats:
        """A model's levels, kept near those that were measured. One that ran away says nothing."""
        return np.clip(np.nan_to_num(self.forward(levels)), *self.bounds)

    def back(self, values: Floats) -> Floats:
        bent = self.centre + self.spread * values
        return bent if self.offset is None else np.exp(bent) - self.offset


class Anchored(NamedTuple):
    """Some experiments, in `Units`.

    Attributes:
        levels: Shape (experiments, times, nodes).
        covariance: Between their true levels, shape (experiments, experiments, times, nodes).
        noise_sd: Of a new measurement about its true level, shape (times, nodes).
    """

    levels: Floats
    covariance: Floats
    noise_sd: Floats


@dataclass(frozen=True, eq=False)
class Anchor:
    """A model's `modelled` courses beside the measured ones, at the `common_times` of the data.

    Attributes:
        protocols, modelled: For each course, with levels (times, nodes) in the data's units.
        from_start: Whether the model was given each course's first sample, as it will be in the questions.
    """

    data: TimeCourses
    exposures: Exposures
    protocols: Sequence[Protocol]
    modelled: Sequence[Floats]
    from_start: bool

    @cached_property
    def units(self) -> Units:
        return Units.of(self.data)

    @cached_property
    def correction(self) -> Correction:
        courses, times = self.data.courses, common_times(self.data)
        free = [np.where(self.data.held(course), np.nan, course.mean) for course in courses]
        measured = np.array(
            [interpolated(times, c.times, self.units.forward(f)) for c, f in zip(courses, free, strict=True)]
        )
        modelled = np.where(np.isnan(measured), np.nan, self.units.bounded(np.array(self.modelled)))
        scored = np.zeros(measured.shape, bool)
        for row, (course, levels) in enumerate(zip(courses, free, strict=True)):
            nearest = np.interp(course.times, times, np.arange(len(times))).round().astype(int)
            np.logical_or.at(scored[row], nearest[self.from_start :], np.isfinite(levels[self.from_start :]))
        traits = self._traits(self.protocols, times, [course.mean[0] for course in courses])
        return fit_correction(Evidence(times, _filled(measured, traits), _filled(modelled, traits), scored, traits))

    def predict(
        self, protocols: Sequence[Protocol], times: Floats, modelled: Floats, first: Floats | None = None
    ) -> Anchored:
        """Correct the model's levels (experiments, times, nodes), given the `first` sample if this is `from_start`."""
        correction, known = self.correction, self.correction.evidence.times
        traits = self._traits(protocols, times, [] if first is None else [first] * len(protocols))
        levels, covariance = correction.predict(traits, times, self.units.bounded(modelled))
        if first is None:
            levels = levels + self._panel.adjustment(traits, times)
        else:
            miss = np.nan_to_num(self.units.forward(first) - levels[:, :1])
            levels = levels + interpolated(times - times[0] + known[0], known, correction.carry) * miss
        variance = interpolated(times, known, self._errors.variance)
        return Anchored(levels, covariance * variance, np.sqrt(variance))

    def model_variance(self, levels: Floats, less: Floats | None = None) -> Floats:
        """The variance that the model's draws (draws, times, nodes) give a prediction, or its change from others."""
        drawn = self.units.bounded(levels) - (0 if less is None else self.units.bounded(less))
        return np.asarray(self.correction.shrinkage**2 * drawn.var(axis=0))

    def around(self, levels: Floats, reach: Floats) -> Floats:
        """Levels in `Units`, and the ends of a band about them, in the data's units."""
        return self.units.back(np.array([levels, levels - reach, levels + reach]))

    def reach(self, level: float) -> float:
        """The standard deviations that hold this share of the measurements, when the others predict each course."""
        return float(np.quantile(self._errors.standardised, level))

    @cached_property
    def precedents(self) -> Precedents:
        """What the data's own inhibitions did."""
        return Precedents(self.correction.evidence, self.exposures)

    @cached_property
    def _panel(self) -> Panel:
        return Panel(self.correction)

    @cached_property
    def _errors(self) -> _Errors:
        """Single measurements about the left-out predictions. Their variance is a node's times a time's."""
        correction, times = self.correction, self.correction.evidence.times
        predicted, found = correction.evidence.measured - correction.errors, []
        for course, levels, variance in zip(self.data.courses, predicted, correction.variances, strict=True):
            errors = self.units.forward(course.values) - interpolated(course.times, times, levels)
            squares = np.where(self.data.held(course), np.nan, errors**2 / interpolated(course.times, times, variance))
            rows = np.interp(course.times, times, np.arange(len(times))).round().astype(int)
            found.append((np.tile(rows[self.from_start :], len(errors)), np.concatenate(squares[:, self.from_start :])))
        rows, squares = (np.concatenate(each) for each in zip(*found, strict=True))
        by_node = np.fmax(finite_mean(squares), 1e-12)
        by_time = np.array([finite_mean(squares[rows == row] / by_node, (0, 1)) for row in range(len(times))])
        variance = np.nan_to_num((1 + by_time[:, np.newaxis]) / 2, nan=1) * by_node
        # Courses often share their first sample, which the others then predict too well.
        standardised = np.sqrt(squares / variance[rows])[rows > 0]
        return _Errors(variance, np.append(standardised[np.isfinite(standardised)], 0))

    def _traits(self, protocols: Sequence[Protocol], times: Floats, firsts: Sequence[Floats]) -> Traits:
        contexts = [-1 if p.context is None else self.data.contexts.index(p.context) for p in protocols]
        exposure = np.array([self.exposures.of(protocol, times) for protocol in protocols])
        start = self._start(np.array(firsts)) if self.from_start else np.zeros((len(protocols), 0))
        return Traits(np.array(contexts), exposure, start)

    def _start(self, firsts: Floats) -> Floats:
        centre, spread = self._start_units
        return np.nan_to_num(self.units.forward(firsts) - centre) / spread

    @cached_property
    def _start_units(self) -> tuple[Floats, float]:
        """The mean first sample, and the usual distance from it."""
        firsts = self.units.forward(np.array([course.mean[0] for course in self.data.courses]))
        centre = finite_mean(firsts)
        return centre, float(np.sqrt(np.nansum((firsts - centre) ** 2) / len(firsts))) + 1e-6


class _Errors(NamedTuple):
    variance: Floats
    standardised: Floats


def common_times(data: TimeCourses) -> Floats:
    """Every measured time, or an even choice of them if they are many."""
    times = np.unique(np.concatenate([course.times for course in data.courses]))
    most = max(_MOST_TIMES, *(len(course.times) for course in data.courses))
    return np.asarray(times[np.unique(np.linspace(0, len(times) - 1, most).round().astype(int))])


def _filled(values: Floats, traits: Traits) -> Floats:
    """Where a course lacks a node, it takes the mean of its context, or else of all."""
    filled = values.copy()
    for context in np.unique(traits.context):
        rows = traits.context == context
        filled[rows] = np.where(np.isnan(values[rows]), finite_mean(values[rows]), values[rows])
    return np.where(np.isnan(filled), np.nan_to_num(finite_mean(values)), filled)
