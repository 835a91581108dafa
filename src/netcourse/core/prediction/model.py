"""A fit's dynamics beside its data: the one way from a protocol to expected levels, in the data's own units."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from netcourse.core.arrays import Floats
from netcourse.core.courses import Course, Scale, TimeCourses
from netcourse.core.design import Intervention, Protocol, schedule
from netcourse.core.dynamics import Dynamics, noise_variance
from netcourse.core.integration.simulate import prepared, simulate
from netcourse.core.integration.start import first_state
from netcourse.core.prediction.anchor import Anchor, common_times
from netcourse.core.prediction.cautions import instability
from netcourse.core.prediction.courses import (
    are_amounts,
    evenly,
    ever_inhibited,
    level_range,
    node_spreads,
    subdivided,
    time_span,
    top_doses,
)
from netcourse.core.prediction.draws import band, thinned
from netcourse.core.prediction.likeness import Exposures
from netcourse.core.prediction.replay import protocol_of, replayed, was_pretreated
from netcourse.core.prediction.untried import Extrapolation
from netcourse.core.sigmoid_dynamics import SigmoidDynamics

MOST_REPLAYED = 24
"""So many courses are enough to judge how well a model follows its data."""

_WITHIN_NOISE = 2.0  # the most mean squared error, over the noise's variance, of a model that is left as it is
_LEAST_NOISE = 0.03  # of a node's spread: a smaller miss does not matter, however exact the data
# The correction's error over the model's, below which it is used even so. Only the model has seen the course that both
# predict, so this is above 1 where the model is right.
_CLEAR_GAIN = 0.98


class Band(NamedTuple):
    """Arrays of shape (times, nodes). The ends are NaN if the fit has no draws."""

    value: Floats
    lower: Floats
    upper: Floats


class Response(NamedTuple):
    """What an experiment should give: its true `levels`, a new `sample`, and the `change` from the vehicle."""

    levels: Band
    sample: Band
    vehicle: Floats
    change: Band


@dataclass(frozen=True, eq=False)
class FittedModel:
    """`Network.model`.

    Attributes:
        scale: That of the dynamics, or None for the data's own.
        anchored: Whether predictions may lean on the measured courses, and keep amounts from falling below 0.
    """

    dynamics: Dynamics
    data: TimeCourses
    scale: Scale | None = None
    anchored: bool = True
    _anchors: dict[tuple[bool, bool], Anchor] = field(default_factory=dict, init=False, repr=False)

    @cached_property
    def fitted(self) -> TimeCourses:
        """The data on the scale of the dynamics."""
        return self.data.on_scale(self.scale)

    @cached_property
    def alone(self) -> FittedModel:
        """The dynamics without any help from the measured courses."""
        return replace(self, anchored=False)

    @cached_property
    def pretreated(self) -> bool:
        """Whether the data's knockdowns and drugs had acted long before the first sample."""
        return was_pretreated(self.dynamics, self.fitted)

    @cached_property
    def leans(self) -> bool:
        """Whether predictions lean on the measured courses, because the model misses them by more than their noise."""
        if not self.anchored:
            return False
        least, squares = _LEAST_NOISE * node_spreads(self.fitted), []
        for course in evenly(self.fitted.courses, MOST_REPLAYED):
            expected = replayed(self._estimate, self.fitted, course, Protocol.of(course, self.fitted), course.times)[0]
            with np.errstate(all="ignore"):
                variance = noise_variance(self.dynamics.noise, expected) / course.counts + least**2
                square = np.nan_to_num((course.mean - expected) ** 2 / variance, nan=1e9, posinf=1e9)
            squares.append(square[1:][(course.counts[1:] > 0) & ~self.data.held(course)])
        if (misfits := np.concatenate(squares)).sum() > _WITHIN_NOISE * len(misfits):
            return True
        return len(self.data.courses) > 2 and self.anchor(from_start=True).correction.error_ratio < _CLEAR_GAIN

    def leans_for(self, protocol: Protocol) -> bool:
        """`leans`, or the model is sparse and may lack the edges of an inhibited node that no experiment tried."""
        tried = ever_inhibited(self.data)
        untried = bool(tried) and any(each.name not in tried for each in (*protocol.knockdowns, *protocol.blocks))
        return (self.anchored and untried and isinstance(self.dynamics, SigmoidDynamics)) or self.leans

    def instability(self) -> list[str]:
        """Whether the model fails to settle where its first course ends, in a sentence."""
        course, (first, last) = self.fitted.courses[0], time_span(self.data)
        protocol = Protocol.of(course, self.fitted)
        levels = replayed(self._estimate, self.fitted, course, protocol, course.times)
        dynamics, plan = prepared(self._estimate, self.fitted, protocol, course.times)
        return list(instability(dynamics, levels[:, -1], plan.held[-1], last - first))

    def replay(self, course: Course) -> Floats:
        """A course, seen or unseen, from its first sample and its protocol: shape (times, nodes)."""
        return self.curve(course, draws=0).value

    def curve(self, course: Course, parts: int = 1, draws: int = 99, level: float = 0.9, slack: float = 1) -> Band:
        """`replay` at the course's `subdivided` times, with a band from at most so many draws. See also `simulate`."""
        times, protocol = subdivided(course.times, parts), protocol_of(course, self.data)
        levels = self._replayed(thinned(self.dynamics, draws), course, times, protocol.context is not None, slack)
        plain = self._allowed(levels[0], *band(levels, level))
        if not self.leans:
            return plain
        anchor = self.anchor(from_start=True, in_context=protocol.context is not None)
        anchored = anchor.predict([protocol], times, levels[:1], course.mean[0])
        reach = _normal_reach(level) * np.sqrt(anchored.covariance[0, 0].clip(0) + anchor.model_variance(levels))
        corrected = self._allowed(*anchor.around(anchored.levels[0], reach))
        held = schedule(protocol, self.data, times).held & np.isfinite(plain.value)
        return Band(*np.where(held, plain, corrected))

    def simulate(self, protocol: Protocol, times: Floats, pretreated: bool, most_draws: int | None = None) -> Floats:
        """The model alone, from the state that it expects at the data's first time: shape (draws, times, nodes)."""
        dynamics = self.dynamics if most_draws is None else thinned(self.dynamics, most_draws)
        first = self._first_time
        start, steps = first_state(dynamics, self.fitted, protocol, first, pretreated), np.union1d([first], times)
        return self._in_units(simulate(dynamics, self.fitted, protocol, steps, start)[:, -len(times) :])

    def respond(self, protocol: Protocol, times: Floats, levels: Floats, pretreated: bool, level: float) -> Response:
        """The response to a protocol, for which the model alone gave `levels` in `simulate`."""
        # With the same steps, the change is exactly 0 until something is done.
        steps = np.union1d(times, protocol.switches().clip(self._first_time, times[-1]))
        vehicle = self.simulate(Protocol(protocol.context), steps, False)[:, np.searchsorted(steps, times)]
        if self.leans_for(protocol):
            return self._anchored_response(protocol, times, levels, vehicle, pretreated, level)
        true = Band(levels[0], *band(levels, level))
        if self.anchored:
            levels, vehicle = np.maximum(levels, self._floors), np.maximum(vehicle, self._floors)
        with np.errstate(invalid="ignore"):
            change, (value, lower, upper) = levels - vehicle, (self.data.converted(each, self.scale) for each in true)
            noise = _normal_reach(level) * np.sqrt(noise_variance(self.dynamics.noise, value))
            ends = value - np.hypot(value - lower, noise), value + np.hypot(upper - value, noise)
        sample = self._allowed(true.value, *map(self._in_units, ends))
        return Response(self._allowed(*true), sample, vehicle[0], Band(change[0], *band(change, level)))

    def _anchored_response(
        self, protocol: Protocol, times: Floats, levels: Floats, vehicle: Floats, pretreated: bool, level: float
    ) -> Response:
        """A knocked-down node is at its fraction of the course that is predicted without any knockdown."""
        anchor = self.anchor(from_start=False, in_context=protocol.context is not None)
        free, normal = replace(protocol, knockdowns=()), _normal_reach(level)
        twin = self.simulate(free, times, pretreated) if protocol.knockdowns else levels
        points = np.array([levels[0], twin[0], vehicle[0]])
        (own, followed, untreated), covariance, noise_sd = anchor.predict(
            [protocol, free, Protocol(protocol.context)], times, points
        )
        plan = schedule(protocol, self.data, times)
        shift, novel_variance = self._extrapolated(anchor, protocol, times, levels[0], pretreated)
        centre, novel_variance = np.where(plan.held, followed, own + shift), novel_variance * ~plan.held
        model_variance = anchor.model_variance(levels) + novel_variance

        def within(reach: Floats) -> Band:
            ends = np.array(self._allowed(*anchor.around(centre, reach)))
            return Band(*np.where(plan.held, plan.gain * ends + plan.offset, ends))

        apart = covariance[0, 0] + covariance[2, 2] - 2 * covariance[0, 2] + anchor.model_variance(levels, vehicle)
        baseline = np.maximum(anchor.units.back(untreated), self._floors)
        reach = anchor.reach(level)
        true = np.sqrt(max(reach, normal) ** 2 * covariance[0, 0].clip(0) + normal**2 * model_variance)
        sample = np.hypot(true, reach * noise_sd)
        change = Band(*(np.array(within(normal * np.sqrt(apart.clip(0) + novel_variance))) - baseline))
        return Response(within(true), within(sample), baseline, change)

    def _extrapolated(
        self, anchor: Anchor, protocol: Protocol, times: Floats, levels: Floats, pretreated: bool
    ) -> Extrapolation:
        inhibited = ever_inhibited(self.data)

        def tried(inhibitions: tuple[Intervention, ...]) -> tuple[Intervention, ...]:
            return tuple(each for each in inhibitions if each.name in inhibited)

        known = replace(protocol, knockdowns=tried(protocol.knockdowns), blocks=tried(protocol.blocks))
        before = self.simulate(known, times, pretreated, most_draws=0)[0]
        modelled = anchor.correction.shrinkage * (anchor.units.bounded(levels) - anchor.units.bounded(before))
        free = ~schedule(protocol, self.data, times).held
        return anchor.precedents.extrapolated(self._exposures.of(protocol, times), times, modelled * free)

    def anchor(self, from_start: bool, in_context: bool = True) -> Anchor:
        """The correction for questions with or without a first sample, and with or without a known context."""
        if (key := (from_start, in_context)) not in self._anchors:
            times, courses = common_times(self.data), self.data.courses
            protocols = [Protocol.of(course, self.data) for course in courses]
            protocols = protocols if in_context else [replace(protocol, context=None) for protocol in protocols]
            modelled = [self._modelled(course, times, from_start, in_context) for course in courses]
            self._anchors[key] = Anchor(self.data, self._exposures, protocols, modelled, from_start)
        return self._anchors[key]

    def _modelled(self, course: Course, times: Floats, from_start: bool, in_context: bool) -> Floats:
        """The point estimate's course at the common times. Like a measured one, it holds its ends."""
        steps, rows = np.unique(np.append(course.times[0], times.clip(*course.times[[0, -1]])), return_inverse=True)
        if from_start:
            return np.asarray(self._replayed(self._estimate, course, steps, in_context)[0, rows[1:]])
        protocol = Protocol.of(self._on_scale(course), self.fitted)
        protocol = protocol if in_context else replace(protocol, context=None)
        return np.asarray(self.simulate(protocol, steps, self.pretreated, most_draws=0)[0, rows[1:]])

    def _replayed(
        self, dynamics: Dynamics, course: Course, times: Floats, in_context: bool, slack: float = 1
    ) -> Floats:
        protocol = protocol_of(course := self._on_scale(course), self.fitted)
        protocol = protocol if in_context else replace(protocol, context=None)
        return self._in_units(replayed(dynamics, self.fitted, course, protocol, times, slack))

    def _on_scale(self, course: Course) -> Course:
        return course if self.scale is None else replace(course, values=self.data.converted(course.values, self.scale))

    @np.errstate(over="ignore")
    def _in_units(self, levels: Floats) -> Floats:
        return self.fitted.converted(levels, self.data.scale)

    def _allowed(self, value: Floats, lower: Floats, upper: Floats) -> Band:
        return Band(*np.maximum([value, lower, upper], self._floors))

    @cached_property
    def _floors(self) -> Floats:
        """Amounts stay positive. A correction also keeps a node that was never 0 above half its least value."""
        if not (self.anchored and are_amounts(self.data)):
            return np.array(-np.inf)
        return np.where(self.leans & (level_range(self.data)[0] > 0), self.data.floors, 0)

    @cached_property
    def _first_time(self) -> float:
        return time_span(self.data)[0]

    @cached_property
    def _estimate(self) -> Dynamics:
        return thinned(self.dynamics, 0)

    @cached_property
    def _exposures(self) -> Exposures:
        """Doses count as the model has them. A model without a dose curve takes them in proportion."""
        times, top = common_times(self.data), top_doses(self.data)
        if isinstance(self.dynamics, SigmoidDynamics):
            return Exposures(self.data, times, self.dynamics.half_dose, self.dynamics.top_dose)
        return Exposures(self.data, times, 1e6 * top, top)


def _normal_reach(level: float) -> float:
    return NormalDist().inv_cdf((1 + level) / 2)
