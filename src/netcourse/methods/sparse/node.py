"""One node's share of a fit: its rate laws, its noise, its random effects and its hidden path."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from netcourse.core.arrays import Floats, Ints
from netcourse.core.sigmoid_dynamics import gate
from netcourse.methods.kernels import kalman
from netcourse.methods.kernels.kalman import ADDITIVE, COUNTING, PROPORTIONAL, Filtered, Relaxation
from netcourse.methods.kernels.sigmoid import BIAS, HIGH, LOG_RATE, LOW, SHARED, SYNERGY, Target
from netcourse.methods.kernels.whitening import Whitener, whiten
from netcourse.methods.sparse.effects import SIZES, Effect, NodeEffects
from netcourse.methods.sparse.grid import Grid
from netcourse.methods.sparse.priors import Priors
from netcourse.methods.sparse.search import Posterior
from netcourse.methods.sparse.tuning import Tuning

_AVERAGED_LAWS = 12
_SATURATING = 8.0  # an error in the index with this variance spans the sigmoid
_LARGE_ERROR = 9.0  # times the usual variance
_GROSS_ERROR = 0.25  # the least variance of a gross error
_ABSENT = 0.7  # the probability of the size 0 from which an effect is left out


@dataclass(frozen=True, eq=False)
class Node:
    """What is believed of a node after a round. Arrays have a value for each point of the grid.

    Attributes:
        measured: Its measurements, divided by the loading factor whose logarithm is `loading`.
        outlying: The variance that is added to measurements that seem to be outliers.
        path, variance: Its level given all its measurements.
        forecast: Its level in the middle of each step, given earlier measurements.
        goal: The level that its inputs drive it towards during each step.
        input_error: The variance of its rate of change that comes from errors in its regulators' paths.
        noise: The noise law, as `Relaxation` defines it.
        sizes, shifts: Each random effect's standard deviation, and by name the posterior mean of those that have one.
        size_evidence: The log evidence of each of `SIZES` for each effect.
        outliers: How many of its values have usual, large and gross errors.
        implied: For each sure regulator, what this node's measurements say of that input during each step: a precision,
            and that times a value.
    """

    grid: Grid
    random: NodeEffects
    index: int
    measured: Floats
    loading: Floats
    outlying: Floats
    path: Floats
    variance: Floats
    forecast: Floats
    goal: Floats
    input_error: Floats
    rate: float
    noise: Floats
    sizes: Floats
    size_evidence: Floats
    outliers: Floats
    shifts: Mapping[str, Floats] = field(default_factory=dict)
    posterior: Posterior | None = None
    implied: Mapping[int, Floats] = field(default_factory=dict)

    @classmethod
    def unfitted(cls, grid: Grid, effects: list[Effect], index: int, priors: Priors) -> Node:
        lines, measured = grid.lines[index], grid.measured[index]
        zeros = np.zeros_like(lines)
        return cls(
            grid,
            NodeEffects(grid, effects, index),
            index,
            measured=measured,
            loading=zeros,
            outlying=(measured - lines) ** 2,
            path=lines,
            variance=zeros,
            forecast=lines,
            goal=zeros + lines.mean(),
            input_error=zeros,
            rate=math.exp(priors.centre[LOG_RATE]),
            noise=priors.noise[0],
            sizes=np.zeros(len(effects)),
            size_evidence=np.zeros((len(effects), len(SIZES))),
            outliers=np.zeros(3),
        )

    @property
    def effects(self) -> list[Effect]:
        return self.random.effects

    def shift(self, real: bool) -> Floats:
        """The sum of the random effects that change the node itself, or of those that change only its measurement."""
        chosen = (self.shifts[each.name] for each in self.effects if each.real == real and each.name in self.shifts)
        return sum(chosen, np.zeros_like(self.path))

    @cached_property
    def residual(self) -> Floats:
        """What the path leaves of each measurement, with straight lines between samples."""
        sampled, left = self.grid.sampled, (self.measured - self.path) * self.grid.seen[self.index]
        return np.asarray(np.interp(np.arange(len(left)), np.flatnonzero(sampled), left[sampled]))

    @cached_property
    def relaxation(self) -> Relaxation:
        grid, index = self.grid, self.index
        level = np.abs(self.path) * grid.from_zero[index]
        # Births and deaths are random, and so vary more where there are more of them.
        turnover = 0.1 + 0.7 * (level + np.abs(self.goal) if grid.from_zero[index] else np.ones_like(level))
        free_starts = grid.starts & ~grid.held[index]
        first = np.where(self.outlying > _GROSS_ERROR / 4, self.path, self.measured - self.shift(real=False))
        first = first[free_starts if free_starts.any() else grid.starts]
        return Relaxation(
            grid.steps,
            self.measured,
            grid.seen[index],
            known=grid.known[index] + self.outlying,
            level=level,
            turnover=turnover,
            input_error=self.input_error,
            goal=self.goal,
            rate=self.rate,
            start=first.mean(),
            start_variance=first.var() + (1e-3 if len(first) > 2 else 0.1),
        )

    @cached_property
    def patterns(self) -> Floats:
        """A gain scales the level that the inputs alone predict. Scaling the path, it would explain any error."""
        blind = self.relaxation._replace(seen=np.zeros(len(self.path), bool))
        kalman.run_filter(blind, self.noise, predicted := Filtered.empty(blind))
        return self.random.patterns(predicted.mean, self.rate)

    def stacked(self, sizes: Floats) -> tuple[Floats, Whitener]:
        if not sizes.any():
            return np.empty((0, len(self.path))), Whitener.none()
        return self.random.stacked(self.patterns, sizes)

    def evaluate(self, sizes: Floats, noise: Floats) -> tuple[float, Filtered, Whitener]:
        """The log determinant of the covariance, the filter with its errors whitened, and the whitener."""
        filtered, (patterns, whitener) = Filtered.empty(self.relaxation), self.stacked(sizes)
        return kalman.evaluate(self.relaxation, noise, patterns, filtered, whitener), filtered, whitener

    @cached_property
    def evaluated(self) -> tuple[float, Filtered, Whitener]:
        return self.evaluate(self.sizes, self.noise)

    @property
    def gain(self) -> float:
        """The share of a typical one-step error that the filter takes for a real change."""
        gains = self.evaluated[1].gain[self.relaxation.seen & ~self.grid.starts]
        return float(gains.sum() / max(len(gains), 1))

    @property
    def leverage(self) -> Floats:
        """How far the path moves with each measurement."""
        return np.minimum(self.relaxation.seen * self.variance / self._measurement_variance(self.relaxation), 1)

    def target(self, inputs: Floats, priors: Priors, signs: Floats, power: float) -> Target:
        """The likelihood of its rate laws, under its present noise law and sizes of random effects."""
        (_, filtered, whitener), start = self.evaluated, self.relaxation.start
        likelihood = self.grid.steps, self.measured, filtered.gain, filtered.weight, start
        return Target(*likelihood, inputs, priors.centre, priors.spread, signs, power, whitener)

    def updated(self, posterior: Posterior, inputs: Floats, variances: Floats, priors: Priors, tuning: Tuning) -> Node:
        """All that follows from these rate laws. `variances` are those of the inputs."""
        sets, modes = posterior.leading.at(slice(_AVERAGED_LAWS))
        shares = posterior.shares[: len(sets)] / posterior.shares[: len(sets)].sum()
        (active, slopes), lows = activity(sets, modes, inputs), modes[:, LOW, np.newaxis]
        spans, rate = modes[:, HIGH, np.newaxis] - lows, math.exp(shares @ modes[:, LOG_RATE])
        steepness, blur = spans * active * (1 - active), (slopes**2 * variances[sets].mT).sum(axis=2)
        input_error = shares @ ((rate * steepness) ** 2 * blur / (1 + blur / _SATURATING))
        goal = shares @ (lows + spans * active)
        node = replace(self, goal=goal, input_error=input_error, rate=rate, posterior=posterior)._refitted(
            priors, tuning
        )

        smoothed, pull, information = node._smoothed(node.relaxation)
        implied = {}
        for source in np.flatnonzero(posterior.inclusion[: self.grid.nodes] > tuning.hinting).tolist():
            law, term = np.nonzero(sets == source)
            effect = shares[law] @ (steepness[law] * slopes[law, :, term]) * -np.expm1(-rate * self.grid.steps)
            precision = effect**2 * information
            implied[source] = np.array([precision, effect * pull + precision * inputs[source]])
        outlying, outliers = smoothed._outliers(node.relaxation, priors.outlier_shares)
        return replace(smoothed, implied=implied, outlying=outlying, outliers=outliers)

    def hinted(self, evidence: Floats) -> Node:
        """With its path given further measurements too: their precision, and that times their value."""
        own = self.relaxation
        precision = own.seen / self._measurement_variance(own)
        total = precision + evidence[0] + 1e-9
        measured = (precision * own.measured + evidence[1] + evidence[0] * self.shift(real=False)) / total
        both = own._replace(measured=measured, seen=np.ones_like(own.seen), known=1 / total)
        noise = self.noise.copy()
        noise[: COUNTING + 1] = -np.inf
        smoothed = replace(self, noise=noise)._smoothed(both)[0]
        return replace(self, path=smoothed.path, variance=smoothed.variance)

    def _refitted(self, priors: Priors, tuning: Tuning) -> Node:
        """With new sizes of the random effects, then a new noise law, and then the effects' posterior means."""
        sizes, evidence, noise = self.sizes.copy(), self.size_evidence.copy(), self.noise.copy()
        filtered = Filtered.empty(self.relaxation)
        kalman.run_filter(self.relaxation, noise, filtered)
        for kind, shares in enumerate(() if priors.size_shares is None else priors.size_shares):
            if not shares[-1]:  # not learnt yet
                continue
            sizes[kind] = 1
            patterns, whitener = self.stacked(sizes)
            kalman.filter_patterns(filtered, patterns, effects := np.empty_like(whitener.vectors))
            kinds = self.random.kinds
            kalman.weigh_sizes(filtered, effects, kinds[sizes[kinds] > 0] == kind, SIZES, whitener, evidence[kind])
            chances = shares * np.exp(np.minimum(evidence[kind] - evidence[kind, shares > 0].max(), 0))
            sizes[kind] = math.sqrt(chances @ SIZES**2 / chances.sum()) * (chances[0] < _ABSENT * chances.sum())
        patterns, whitener = self.stacked(sizes)
        kalman.fit_noise(self.relaxation, noise, priors.noise, patterns, filtered, whitener, tuning.noise_attempts)
        shifts = {}
        if sizes.any():
            _, filtered, whitener = self.evaluate(sizes, noise)
            whiten(whitener.taking(slice(None, None, -1)), filtered.errors)
            kalman.filter_patterns(filtered, patterns, whitener.vectors)
            shifts = self.random.fitted(patterns, sizes, whitener.vectors * filtered.errors)
        return replace(self, sizes=sizes, size_evidence=evidence, noise=noise, shifts=shifts)

    def _smoothed(self, relaxation: Relaxation) -> tuple[Node, Floats, Floats]:
        """With its path, and the log likelihood's slope and curvature by a shift during each step."""
        real, filtered = self.shift(real=True), Filtered.empty(relaxation)
        relaxation = relaxation._replace(measured=relaxation.measured - real - self.shift(real=False))
        path, variance, forecast = np.empty((3, len(self.goal)))
        kalman.run_filter(relaxation, self.noise, filtered)
        kalman.smooth(relaxation, filtered, path, variance, forecast)
        pull = ((path - filtered.mean) / filtered.variance)[self.grid.following]
        information = ((filtered.variance - variance) / filtered.variance**2)[self.grid.following]
        held = self.grid.held[self.index]
        path, variance = np.where(held, self.measured, path + real), np.where(held, 0, variance)
        return replace(self, path=path, variance=variance, forecast=forecast + real), pull, information

    def _measurement_variance(self, relaxation: Relaxation) -> Floats:
        additive, proportional, counting = np.exp(2 * self.noise[[ADDITIVE, PROPORTIONAL, COUNTING]])
        return np.asarray(relaxation.known + additive + (proportional * relaxation.level + counting) * relaxation.level)

    def _outliers(self, used: Relaxation, shares: Floats) -> tuple[Floats, Floats]:
        """Judge each value by what the others predict for it, under a mixture of usual, large and gross errors."""
        seen, assumed = used.seen, self._measurement_variance(used)[used.seen]
        kept = np.maximum(1 - self.variance[seen] / assumed, 1e-6)
        squares = ((self.measured - self.shift(real=False) - self.path)[seen] / kept) ** 2
        usual = assumed / kept - self.outlying[seen]
        variances = np.array([usual, _LARGE_ERROR * usual, _LARGE_ERROR * usual + np.maximum(squares, _GROSS_ERROR)])
        chances = shares[:, np.newaxis] * np.exp(-squares / variances / 2) / np.sqrt(variances)
        chances /= chances.sum(axis=0)
        outlying = np.zeros_like(self.outlying)
        outlying[seen] = np.maximum(1 / (chances / variances).sum(axis=0) - usual, 0)
        return outlying, chances.sum(axis=1)


def activity(sets: Ints, parameters: Floats, inputs: Floats) -> tuple[Floats, Floats]:
    """Each law's sigmoid, shape (laws, points), and its index's derivative by each input, (laws, points, terms)."""
    weights, shared = parameters[:, np.newaxis, SHARED:], parameters[:, :SHARED, np.newaxis]
    active, gains = gate(shared[:, BIAS], shared[:, SYNERGY], weights * inputs[sets].mT)
    return active, weights * gains
