"""What a sample would tell about the weights, by linearising a fit around its own courses.

The unknowns are the small changes in dx/dt = rates(x) + δF x + δb + δE u and in the initial state. A sample moves
with them as H δ, in units of its noise, and adds Hᵀ H to their precision. Nodes are in units of their spread and time
in that of the whole course, so the data's units change nothing. Arrays have a leading axis of draws.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from netcourse.core.arrays import Bools, Floats, Ints
from netcourse.core.courses import Course, TimeCourses
from netcourse.core.design import Protocol, Schedule, under_fraction
from netcourse.core.dynamics import Dynamics, noise_variance
from netcourse.core.integration.linear import integrated_exponential
from netcourse.core.integration.simulate import Blocked, prepared, simulate
from netcourse.core.integration.start import first_state
from netcourse.core.prediction.courses import node_spreads, subdivided, time_span, top_doses
from netcourse.core.sigmoid_dynamics import SigmoidDynamics
from netcourse.planning.aims import Aim

_STEPS = 30  # at least so many a course
_LEAST_NOISE = 0.01  # of a node's spread; no real measurement is as exact as a fit to exact data believes
_WILDEST = 100.0  # spreads away from the initial state; a draw that goes further is not believed there
_SHARPEST = 1e3  # an unstable draw magnifies a change without end, far past where a linearisation holds
_VAGUE = 1e-2
_LEAST_VARIANCE = 0.03  # of the mean squared weight: a pilot may be wrong about an edge that no draw has


@dataclass(frozen=True, eq=False)
class Linearisation:
    """A fit's draws beside its data, on the scale that was fitted.

    The unknowns are the aim's edges, the inputs and the initial state, and then any second ones for those edges.
    """

    dynamics: Dynamics
    data: TimeCourses
    pretreated: bool
    aim: Aim

    @property
    def unknowns(self) -> int:
        """How many there are."""
        return len(self._edges[0]) * (1 + self.aim.doubled) + len(self._inputs[0]) + len(self.data.nodes)

    def precision(self, drawn: Dynamics) -> Floats:
        """What is known already, shape (draws, unknowns, unknowns).

        Beside the data's information, a prior stands for what the method itself concluded, such as that an edge is
        absent. It is wider than the weights in all the `drawn` dynamics, which have seen the same data.
        """
        edges, information = len(self._edges[0]), np.zeros(())
        for course in self.data.courses:
            rows = self.sensitivities(course) * np.sqrt(course.counts)[..., np.newaxis]
            rows = rows.reshape(len(rows), -1, rows.shape[-1])
            information = information + rows.mT @ rows
        typical = max(np.median(np.mean(self._weights(self.dynamics) ** 2, axis=1)), 1)
        prior = np.full(self.unknowns, _VAGUE / typical)
        prior[:edges] = 1 / typical
        if len(weights := self._weights(drawn)) > 2:
            prior[:edges] += 1 / (2 * np.var(weights[1:], axis=0) + _LEAST_VARIANCE * typical)
        if self.aim.doubled:
            prior[-edges:] = 1 / typical
        return information + np.diag(prior)

    def importance(self, covariance: Floats) -> Floats:
        """How much the variance of each unknown counts toward the aim, given their present covariance."""
        importance, edges = np.zeros(self.unknowns), len(self._edges[0])
        aimed = slice(-edges, None) if self.aim.contrast else slice(edges)
        variances = covariance.diagonal(0, 1, 2).mean(axis=0)[aimed]
        importance[aimed] = 1 if self.aim.relevance is None else self.aim.relevance[self._edges] / variances
        return importance

    @np.errstate(over="ignore", invalid="ignore")
    def sensitivities(self, course: Course) -> Floats:
        """H for one sample at each of a course's times, shape (draws, times, nodes, unknowns).

        It follows from dS/dt = J S + the direct effect of each unknown. Held nodes are inputs and tell nothing.
        """
        parts, protocol = -(-_STEPS // max(len(course.times) - 1, 1)), Protocol.of(course, self.data)
        dynamics, plan = prepared(self.dynamics, self.data, protocol, subdivided(course.times, parts))
        start = first_state(self.dynamics, self.data, protocol, course.times[0], self.pretreated)
        levels = simulate(self.dynamics, self.data, protocol, plan.times, start)
        spreads, initial = node_spreads(self.data), dynamics.initial[:, np.newaxis]
        believed = np.logical_and.accumulate((np.abs(levels - initial) < _WILDEST * spreads).all(axis=2), axis=1)
        levels, free = np.where(believed[..., np.newaxis], levels, initial), ~plan.held[0]

        # How far each edge's source is from its start, as the target sees it.
        targets, sources = self._edges
        seen = np.where(
            targets == sources, levels[..., sources], under_fraction(levels, plan.activity, plan.log)[..., sources]
        )
        shifts = (seen - initial[..., sources]) / spreads[sources]
        systems = (Blocked(dynamics, *each, plan.log) for each in zip(plan.doses, plan.activity, strict=True))
        jacobians = np.stack([system.jacobians(levels[:, row]) for row, system in enumerate(systems)], axis=1)
        jacobians *= self._weight_units * free[:, np.newaxis]
        steps = np.diff(plan.times)[:, np.newaxis, np.newaxis] / np.ptp(time_span(self.data))
        exponents = (jacobians[:, 1:] + jacobians[:, :-1]) / 2 * steps * believed[:, 1:, np.newaxis, np.newaxis]
        averages = integrated_exponential(exponents, 1.0)
        effects = (
            dynamics.effects(plan.doses) if isinstance(dynamics, SigmoidDynamics) else plan.doses / self._top_doses
        )
        inputs = np.column_stack([np.ones(len(plan.times)), effects])

        settled = self.pretreated and bool(plan.held[0].any() or plan.activity[0].min() < 1)
        found = [self._at_start(jacobians[:, 0], shifts[:, 0], free, settled)]
        for step in range(len(steps)):
            direct = self._direct_effects(shifts[:, step : step + 2].mean(axis=1), inputs[step]) * free[:, np.newaxis]
            found.append(found[-1] + averages[:, step] @ (exponents[:, step] @ found[-1] + steps[step] * direct))
        # Noise is averaged over draws, or a level that one draw happens to put at 0 would seem to be exact.
        noise = np.sqrt(np.mean(noise_variance(dynamics.noise, levels[:, ::parts]), axis=0)) / spreads
        weights = believed[:, ::parts, np.newaxis] / np.maximum(noise, _LEAST_NOISE)
        scaled: Floats = np.nan_to_num(np.stack(found[::parts], axis=1) * weights[..., np.newaxis])
        scaled /= np.maximum(np.abs(scaled).max(axis=(2, 3), keepdims=True) / _SHARPEST, 1)
        if not self.aim.doubled:
            return scaled
        return np.concatenate([scaled, self._second_shares(course, plan) * scaled[..., : len(sources)]], axis=-1)

    def _second_shares(self, course: Course, plan: Schedule) -> Floats:
        """How much of each edge's second unknown acts beside it in a course."""
        if self.aim.contrast:
            return np.array(dict(zip(self.aim.contrast, (0.5, -0.5), strict=True)).get(course.context, 0))
        (targets, sources), left_alone = self._edges, (plan.activity * ~plan.held).min(axis=0)
        return np.asarray(left_alone[sources] * (targets != sources))

    @cached_property
    def _edges(self) -> tuple[Ints, ...]:
        """Targets and sources."""
        return np.nonzero(self.aim.edges)

    @cached_property
    def _inputs(self) -> tuple[Ints, ...]:
        """Nodes and inputs: the constant, and then the treatments. A sparse model has those that some draw has."""
        size, model = len(self.data.nodes), self.dynamics
        acting = np.ones((size, 1 + len(self.data.treatments)), bool)
        if isinstance(model, SigmoidDynamics):
            for column in range(1, acting.shape[1]):
                acting[:, column] = ((model.sources == size + column - 1) & (model.weights != 0)).any(axis=(0, 2))
        return np.nonzero(acting)

    @cached_property
    def _top_doses(self) -> Floats:
        return top_doses(self.data)

    @cached_property
    def _weight_units(self) -> Floats:
        spreads = node_spreads(self.data)
        units: Floats = spreads / spreads[:, np.newaxis] * np.ptp(time_span(self.data))
        return units

    def _weights(self, dynamics: Dynamics) -> Floats:
        """Those of the edges at the start, in an average context: shape (draws, edges)."""
        dynamics = dynamics.in_context(None) if isinstance(dynamics, SigmoidDynamics) else dynamics
        return np.asarray((dynamics.jacobians(dynamics.initial) * self._weight_units)[:, self.aim.edges])

    def _at_start(self, jacobians: Floats, shifts: Floats, free: Bools, settled: bool) -> Floats:
        """S at the first time. After pretreatment, J δx + δF (x − initial) = J δinitial for the free nodes."""
        direct, size = self._direct_effects(shifts, np.zeros(1 + len(self.data.treatments))), len(free)
        start = np.zeros_like(direct)
        start[:, free, -size:] = np.eye(size)[free]
        if settled and free.any():
            direct[..., -size:] = -jacobians * ~free
            start[:, free] -= np.linalg.pinv(jacobians[:, free][:, :, free]) @ direct[:, free]
        return start

    def _direct_effects(self, shifts: Floats, inputs: Floats) -> Floats:
        """d rates / d unknowns, shape (draws, nodes, unknowns), for the edges, the inputs and the initial state."""
        size, edges, (nodes, columns) = len(self.data.nodes), shifts.shape[1], self._inputs
        effects = np.zeros((len(shifts), size, edges + len(nodes) + size))
        effects[:, self._edges[0], np.arange(edges)] = shifts
        effects[:, nodes, edges + np.arange(len(nodes))] = inputs[columns]
        return effects


def variance_removed(covariance: Floats, samples: Floats, importance: Floats) -> Floats:
    """The fall in the `summed_variance` from each of some samples (draws, candidates, nodes, unknowns).

    It is the weighted trace of C Hᵀ (I + H C Hᵀ)⁻¹ H C, averaged over the draws.
    """
    pulled = (samples.reshape(len(samples), -1, samples.shape[-1]) @ covariance).reshape(samples.shape)
    surprise = np.eye(samples.shape[2]) + pulled @ samples.mT
    removed: Floats = np.linalg.solve(surprise, (pulled * importance) @ pulled.mT).trace(axis1=2, axis2=3).mean(axis=0)
    return removed


def updated(covariance: Floats, sample: Floats) -> Floats:
    """The covariance once a sample (draws, rows, unknowns) is in."""
    pulled = sample @ covariance
    after = covariance - pulled.mT @ np.linalg.solve(np.eye(sample.shape[1]) + pulled @ sample.mT, pulled)
    symmetric: Floats = (after + after.mT) / 2
    return symmetric


def summed_variance(covariance: Floats, importance: Floats) -> float:
    """The variances of the unknowns, summed by their importance and averaged over the draws."""
    return float(covariance.diagonal(0, 1, 2).mean(axis=0) @ importance)
