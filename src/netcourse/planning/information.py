"""What a sample would tell about the weights, by linearising a fit around its own courses.

The unknowns are the small changes in dx/dt = rates(x) + δF x + δb + δE u and in the initial state. A sample moves
with them as H δ, in units of its noise, and adds Hᵀ H to their precision. Nodes are in units of their spread and time
in that of the whole course, so the data's units change nothing. Arrays have a leading axis of draws.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from netcourse.core.arrays import Bools, Floats
from netcourse.core.courses import Course, TimeCourses
from netcourse.core.design import Protocol, schedule
from netcourse.core.dynamics import Dynamics, noise_variance
from netcourse.core.integration.linear import integrated_exponential
from netcourse.core.integration.simulate import first_state, simulate
from netcourse.core.prediction.courses import node_spreads, subdivided, time_span

_STEPS = 30  # at least so many a course
_LEAST_NOISE = 0.01  # of a node's spread; no real measurement is as exact as a fit to exact data believes
_WILDEST = 100.0  # spreads away from the initial state; a draw that goes further is not believed there
_SHARPEST = 1e3  # an unstable draw magnifies a change without end, far past where a linearisation holds
_VAGUE = 1e-2
_LEAST_DOUBT = 0.03  # of the mean squared weight: a pilot may be wrong about an edge that no draw has


@dataclass(frozen=True, eq=False)
class Linearisation:
    """A fit's draws beside its data. The weights are the first nodes² unknowns."""

    dynamics: Dynamics
    data: TimeCourses
    pretreated: bool

    def precision(self, drawn: Floats) -> Floats:
        """What is known already, shape (draws, unknowns, unknowns).

        Beside the data's information, a prior stands for what the method itself concluded, such as that an edge is
        absent. It is wider than the `drawn` weights (draws, targets, sources), which have seen the same data.
        """
        size, information = len(self.data.nodes), np.zeros(())
        for course in self.data.courses:
            rows = self.sensitivities(course) * np.sqrt(course.counts)[..., np.newaxis]
            rows = rows.reshape(len(rows), -1, rows.shape[-1])
            information = information + rows.mT @ rows
        typical = np.median(np.mean(self._jacobians(self.dynamics.initial) ** 2, axis=(1, 2)))
        prior = np.full(rows.shape[-1], _VAGUE / max(typical, 1))
        prior[: size**2] /= _VAGUE
        if len(drawn) > 2:
            variances = np.var(drawn[1:] * self._weight_units, axis=0).ravel()
            prior[: size**2] += 1 / (2 * variances + _LEAST_DOUBT * max(typical, 1))
        return information + np.diag(prior)

    @np.errstate(over="ignore", invalid="ignore")
    def sensitivities(self, course: Course) -> Floats:
        """H for one sample at each of a course's times, shape (draws, times, nodes, unknowns).

        It follows from dS/dt = J S + the direct effect of each unknown. Held nodes are inputs and tell nothing.
        """
        parts = -(-_STEPS // max(len(course.times) - 1, 1))
        conditions = schedule(protocol := Protocol.of(course, self.data), self.data, subdivided(course.times, parts))
        start = first_state(self.dynamics, self.data, protocol, course.times[0], self.pretreated)
        levels = simulate(self.dynamics, self.data, protocol, conditions.times, start)
        spreads, initial = node_spreads(self.data), self.dynamics.initial[:, np.newaxis]
        believed = np.logical_and.accumulate((np.abs(levels - initial) < _WILDEST * spreads).all(axis=2), axis=1)
        levels = np.where(believed[..., np.newaxis], levels, initial)
        free, shifts = ~conditions.held[0], (levels - initial) / spreads

        jacobians = np.stack([self._jacobians(states) for states in levels.swapaxes(0, 1)], axis=1) * free[:, None]
        steps = np.diff(conditions.times)[:, np.newaxis, np.newaxis] / np.ptp(time_span(self.data))
        exponents = (jacobians[:, 1:] + jacobians[:, :-1]) / 2 * steps * believed[:, 1:, np.newaxis, np.newaxis]
        averages = integrated_exponential(exponents, 1.0)
        inputs = np.column_stack([np.ones(len(conditions.times)), conditions.doses])

        current = self._at_start(jacobians[:, 0], shifts[:, 0], free, inputs.shape[1])
        found = [current]
        for step in range(len(steps)):
            direct = _direct_effects(shifts[:, step : step + 2].mean(axis=1), inputs[step]) * free[:, np.newaxis]
            current = current + averages[:, step] @ (exponents[:, step] @ current + steps[step] * direct)
            found.append(current)
        # Noise is averaged over draws, or a level that one draw happens to put at 0 would seem to be exact.
        noise = np.sqrt(np.mean(noise_variance(self.dynamics.noise, levels[:, ::parts]), axis=0)) / spreads
        weights = believed[:, ::parts, np.newaxis] / np.maximum(noise, _LEAST_NOISE)
        scaled: Floats = np.nan_to_num(np.stack(found[::parts], axis=1) * weights[..., np.newaxis])
        return np.asarray(scaled / np.maximum(np.abs(scaled).max(axis=(2, 3), keepdims=True) / _SHARPEST, 1))

    @cached_property
    def _weight_units(self) -> Floats:
        spreads = node_spreads(self.data)
        units: Floats = spreads / spreads[:, np.newaxis] * np.ptp(time_span(self.data))
        return units

    def _jacobians(self, states: Floats) -> Floats:
        return self.dynamics.jacobians(states) * self._weight_units

    def _at_start(self, jacobians: Floats, shifts: Floats, free: Bools, inputs: int) -> Floats:
        """S at the first time. After pretreatment, J δx + δF (x − initial) = J δinitial for the free nodes."""
        direct, size = _direct_effects(shifts, np.zeros(inputs)), len(free)
        start = np.zeros_like(direct)
        start[:, free, -size:] = np.eye(size)[free]
        if self.pretreated and not free.all():
            direct[..., -size:] = -jacobians * ~free
            start[:, free] -= np.linalg.pinv(jacobians[:, free][:, :, free]) @ direct[:, free]
        return start


def _direct_effects(shifts: Floats, inputs: Floats) -> Floats:
    """d rates / d unknowns, shape (draws, nodes, unknowns), for the weights, the inputs and the initial state."""
    (draws, size), nodes = shifts.shape, np.arange(shifts.shape[1])[:, np.newaxis]
    effects = np.zeros((draws, size, size * (size + len(inputs) + 1)))
    effects[:, nodes, size * nodes + nodes.T] = shifts[:, np.newaxis]
    effects[:, nodes, size**2 + len(inputs) * nodes + np.arange(len(inputs))] = inputs
    return effects


def variance_removed(covariance: Floats, samples: Floats, weights: int) -> Floats:
    """The fall in the weights' summed variance from each of some samples (draws, candidates, nodes, unknowns).

    It is the trace of C Hᵀ (I + H C Hᵀ)⁻¹ H C over the first `weights` unknowns, averaged over the draws.
    """
    pulled = (samples.reshape(len(samples), -1, samples.shape[-1]) @ covariance).reshape(samples.shape)
    surprise = np.eye(samples.shape[2]) + pulled @ samples.mT
    overlap = pulled[..., :weights] @ pulled[..., :weights].mT
    removed: Floats = np.linalg.solve(surprise, overlap).trace(axis1=2, axis2=3).mean(axis=0)
    return removed


def updated(covariance: Floats, sample: Floats) -> Floats:
    """The covariance once a sample (draws, rows, unknowns) is in."""
    pulled = sample @ covariance
    after = covariance - pulled.mT @ np.linalg.solve(np.eye(sample.shape[1]) + pulled @ sample.mT, pulled)
    symmetric: Floats = (after + after.mT) / 2
    return symmetric


def summed_variance(covariance: Floats, weights: int) -> float:
    """The summed variance of the weights, averaged over the draws."""
    return float(covariance[:, :weights, :weights].trace(axis1=1, axis2=2).mean())
