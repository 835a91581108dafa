"""The likelihood of a community's rates, by an extended Kalman filter on the logarithms of its abundances.

Each sample is predicted from those before it. The filter also carries the prediction's derivatives by the rates, which
gives a Gauss-Newton step (the prediction-error method; Ljung 1999). A pass backwards estimates each measurement error
and each shock to growth, from which their variances are learnt (Koopman 1993).
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from netcourse.core.arrays import Bools, Floats
from netcourse.core.community_dynamics import CommunityDynamics
from netcourse.core.integration.general import advance
from netcourse.core.integration.linear import integrated_exponential
from netcourse.methods.community.census import Census
from netcourse.methods.community.tuning import TUNING

_MOST_STEPS = 100  # only a wild trial of the rates needs more, and it is better refused quickly
_PARTS = 2  # of a step, in each of which the derivatives take the equations for linear
_CEILING = 1e3  # times its typical abundance, past which a species has run away
_STEEPEST = 10.0  # bounds the derivatives within a part, where a poor first guess explodes
_ROUGH = 10.0  # the integrator's errors are judged against so many times the limit of detection


def pooled_variances(squares: Floats, freedom: Floats, present: Floats) -> Floats:
    """Each species' variance from its sum of squares and degrees of freedom, drawn towards that of all."""
    common = (squares.sum() + 0.01 * present.mean()) / (freedom.sum() + 0.01)
    return np.maximum((squares + TUNING.pooling * common) / (freedom + TUNING.pooling), TUNING.least_variance)


class Variances(NamedTuple):
    """Of heavy-tailed errors: a `usual` variance for each species, times a factor (times, courses, nodes) for each."""

    usual: Floats
    factors: Floats

    def learnt(self, scores: Floats, information: Floats, scales: Floats, dilution: float) -> Variances:
        """One fixed-point update, from the smoother's scores of errors whose variances are `scales` times these.

        Args:
            dilution: The share of the degrees of freedom that the rates have left.
        """
        variances = self.usual * self.factors * scales
        squares, freedom = variances * scores**2, variances * information
        usual = pooled_variances(self.usual * squares.sum(axis=(0, 1)) / dilution, freedom.sum(axis=(0, 1)), self.usual)
        factors = (TUNING.tail_freedom + self.factors * (squares + 1 - freedom)) / (TUNING.tail_freedom + 1)
        return Variances(usual, factors)


class Noise(NamedTuple):
    """Errors of measurement, shocks to growth in each usual step, and the variance of each sample's loading."""

    measurement: Variances
    shocks: Variances
    loading: float

    @classmethod
    def first(cls, census: Census) -> Noise:
        even = Variances(np.full(len(census.limits), TUNING.first_variance), np.ones(census.levels.shape))
        return cls(even, even, TUNING.unknown_variance if census.shares else TUNING.first_variance)


class _Update(NamedTuple):
    """What the pass backwards needs of one time. `shocks` is how the last step's shocks moved the logarithms."""

    transition: Floats
    shocks: Floats
    precision: Floats
    gain: Floats
    errors: Floats
    loading: Floats


class Filtered(NamedTuple):
    """One pass.

    Attributes:
        gram: [J e]ᵀ[J e], for the whitened prediction errors e and their derivatives J by the rates.
        by_course: Each course's part of its rows for the growth rates, shape (courses, nodes, rates + 1).
    """

    gram: Floats
    by_course: Floats
    updates: list[_Update]

    def noise(self, census: Census, noise: Noise, dilution: float) -> Noise:
        """A better estimate of the noise with which this pass was made."""
        courses, nodes = census.held.shape
        score, information = np.zeros((courses, nodes)), np.zeros((courses, nodes, nodes))
        of_errors, of_shocks = np.zeros((2, 2, *census.levels.shape))
        squares = freedom = 0.0
        for time, (transition, shocks, precision, gain, errors, loading) in reversed(list(enumerate(self.updates))):
            own = np.matvec(precision, errors) - np.matvec(gain.mT, score)
            certainty, kept = precision + gain.mT @ information @ gain, np.eye(nodes) - gain
            of_errors[:, time] = own, certainty.diagonal(0, 1, 2)
            squares += noise.loading * np.sum(np.vecdot(loading, own) ** 2)
            freedom += noise.loading * np.sum(loading * np.matvec(certainty, loading))
            score, information = score + own, precision + kept.mT @ information @ kept
            of_shocks[:, time] = np.matvec(shocks.mT, score), (shocks * (information @ shocks)).sum(axis=1)
            score, information = np.matvec(transition.mT, score), transition.mT @ information @ transition
        return Noise(
            noise.measurement.learnt(of_errors[0], of_errors[1], 1 / np.maximum(census.counts, 1), dilution),
            noise.shocks.learnt(of_shocks[0], of_shocks[1], np.ones(1), dilution),
            noise.loading * (1 if census.shares else (squares + 1e-3) / (freedom + 1e-3)),
        )


def filtered(census: Census, dynamics: CommunityDynamics, noise: Noise) -> Filtered:
    """One draw, with growth rates for each course. The derivatives are by [interactions growth effects], flattened."""
    (courses, nodes), identity = census.held.shape, np.eye(len(census.limits))
    size, usual_step = nodes * (nodes + 1 + census.inputs.shape[2]), census.usual_step
    logs, covariance = census.logs[0], TUNING.unknown_variance * identity * ~census.held[:, np.newaxis]
    slopes, gram, updates = np.zeros((courses, nodes, size)), np.zeros((size + 1, size + 1)), []
    by_course, transition, shocks = np.zeros((courses, nodes, size + 1)), 0 * covariance, 0 * covariance
    for time, (measured, counts) in enumerate(zip(census.logs, census.counts, strict=True)):
        if time:
            logs, transition, by_rate = _step(census, dynamics, time - 1, logs)
            # A shock is a change of growth that lasts for the step, and so is smaller the longer that is.
            scales = np.sqrt(usual_step * np.maximum(census.steps[time - 1], 1e-9 * usual_step))
            shocks = by_rate[..., nodes] / scales[:, np.newaxis, np.newaxis]
            variances = (noise.shocks.usual * noise.shocks.factors[time])[:, np.newaxis]
            covariance = transition @ covariance @ transition.mT + (shocks * variances) @ shocks.mT
            slopes = transition @ slopes + by_rate.reshape(slopes.shape)
        seen = counts > 0
        both, errors = seen[:, np.newaxis] & seen[..., np.newaxis], (measured - logs) * seen
        loading = seen * (1 - census.limits / np.exp(measured if census.shares else (logs + measured) / 2))
        variances = noise.measurement.usual * noise.measurement.factors[time] / np.maximum(counts, 1)
        spread = covariance * both + identity * variances[:, np.newaxis]
        spread += noise.loading * loading[:, np.newaxis] * loading[..., np.newaxis]
        whitener = np.linalg.inv(np.linalg.cholesky(spread)) * both
        rows = whitener @ np.dstack([slopes, errors])
        by_course += rows[..., nodes : size : size // nodes].mT @ rows
        rows = rows[seen]
        gram += rows.T @ rows
        precision = whitener.mT @ whitener
        gain = covariance @ precision
        logs, slopes = logs + np.matvec(gain, errors), slopes - gain @ slopes
        covariance = covariance - gain @ covariance
        covariance = (covariance + covariance.mT) / 2
        updates.append(_Update(transition, shocks, precision, gain, errors, loading))
    return Filtered(gram, by_course, updates)


@dataclass(frozen=True, eq=False)
class _Courses:
    """The equations of all courses in a time that runs from 0 to 1 over one part of their own steps."""

    dynamics: CommunityDynamics
    doses: Floats
    durations: Floats
    free: Bools

    def rates(self, states: Floats) -> Floats:
        return self.dynamics.rates(states, self.doses) * self.durations * self.free

    def jacobians(self, states: Floats) -> Floats:
        return self.dynamics.jacobians(states, self.doses) * (self.durations * self.free)[..., np.newaxis]


def _fractions(levels: Floats) -> Floats:
    return np.asarray(levels / (levels.sum(axis=1, keepdims=True) + 1e-300))


@np.errstate(all="ignore")
def _step(census: Census, dynamics: CommunityDynamics, time: int, logs: Floats) -> tuple[Floats, Floats, Floats]:
    """The next logarithms, and their derivatives by these and by the rates (courses, nodes, targets, columns)."""
    limits, free, identity = census.limits, ~census.held, np.eye(len(census.limits))
    system = _Courses(dynamics, census.inputs[time], census.steps[time, :, np.newaxis] / _PARTS, free)
    ceiling = _CEILING * census.typical
    levels = np.where(free, np.exp(logs) - limits, census.levels[time : time + 2].mean(axis=0)).clip(0, ceiling)
    transition = identity * free[:, np.newaxis]
    if census.shares:
        levels = _fractions(levels) * census.levels[time].sum(axis=1, keepdims=True)
        shifted = levels + limits
        transition -= (_fractions(levels) / shifted)[..., np.newaxis] * (shifted * free)[:, np.newaxis]
    by_rate = np.zeros((*transition.shape, len(limits) + 1 + system.doses.shape[1]))
    for _ in range(_PARTS):
        after = advance(system, levels, 1, np.maximum(_ROUGH * limits, 1e-6 * census.typical), _MOST_STEPS)
        after = np.where(np.isnan(after), np.where(levels > 0, ceiling, 0), after).clip(0, ceiling)
        shifted = np.sqrt((levels + limits) * (after + limits))
        middle = (shifted - limits).clip(0) * (levels + after > 0)
        jacobians = system.jacobians(middle) * shifted[:, np.newaxis] / shifted[..., np.newaxis]
        jacobians -= identity * (system.rates(middle) / shifted)[..., np.newaxis]
        integral = np.nan_to_num(integrated_exponential(jacobians, 1)).clip(-_STEEPEST, _STEEPEST)
        moved = (identity + integral @ jacobians).clip(-_STEEPEST, _STEEPEST)
        relative = identity - census.shares * _fractions(middle)[:, np.newaxis]
        by_growth = integral @ ((system.durations * free * middle / shifted)[..., np.newaxis] * relative)
        sources = np.column_stack([middle, np.ones(len(middle)), system.doses])
        by_rate = (moved @ by_rate.reshape(*middle.shape, -1)).reshape(by_rate.shape)
        by_rate += by_growth[..., np.newaxis] * sources[:, np.newaxis, np.newaxis]
        levels, transition = after, moved @ transition
    return np.log(levels + limits), transition, by_rate
