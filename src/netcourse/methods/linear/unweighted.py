"""Paper A's least squares (Eq. 47): its objective, starts and bootstrap."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from netcourse.core.arrays import Bools, Floats
from netcourse.core.dynamics import noise_variance
from netcourse.core.noise_law import learn_noise
from netcourse.core.parallel import thread_map
from netcourse.methods.kernels.least_squares import Problem
from netcourse.methods.linear.inputs import drive, measured_curve
from netcourse.methods.linear.problem import FASTEST, Layout, Solution, integral_guess, problem_of, solve
from netcourse.methods.linear.samples import Samples

Range = Sequence[float] | None


@dataclass(frozen=True, eq=False)
class Objective:
    """Squared errors of courses that start from their own first samples.

    Levels are counted from the vehicle's first, which is taken to be at rest (Eq. 46). The basal production then
    drops out, and the constant of the rates is the stimulus.

    Attributes:
        node_weights: What each node's errors are multiplied by.
        bounds: On every rate, in the data's units.
        degree: Of the polynomial through a held node's samples; None for a spline.
    """

    samples: Samples
    layout: Layout
    transitions: bool
    node_weights: Floats
    bounds: Range
    degree: int | None

    @cached_property
    def origin(self) -> Floats:
        return np.zeros(self.samples.nodes) if self.transitions else self.samples.resting

    @cached_property
    def units(self) -> Floats:
        """What turns each parameter into the data's units."""
        return self.samples.rate_units.ravel()[self.layout.entry]

    @cached_property
    def is_weight(self) -> Bools:
        """Which parameters are effects of nodes, as against the stimulus and treatments."""
        return self.layout.entry % self.samples.columns < self.samples.nodes

    @cached_property
    def problem(self) -> Problem:
        samples = self.samples
        state = drive(samples, measured_curve(samples, self.degree), self.degree or 3)
        state[:, : samples.nodes] -= self.origin
        if self.bounds is None:
            limits = np.outer([-FASTEST, FASTEST], np.ones(len(self.units)))
        else:
            limits = np.outer(self.bounds, 1 / self.units)
        if self.transitions:
            limits[0, self.is_weight] = limits[0, self.is_weight].clip(0)
        return problem_of(samples, state, np.sqrt(samples.counts) * self.node_weights, self.layout, limits)

    @cached_property
    def _integral_guess(self) -> Floats:
        return integral_guess(self.samples, self.problem.drive, self.layout)

    def guesses(self, rng: np.random.Generator, count: int, weights: Range, stimulus: Range) -> Floats:
        """Starts that are uniform on the ranges given, in the data's units.

        Without ranges, the first solves the integrated equations and the others are random networks that decay.
        """
        nodes, entry = self.samples.nodes, self.layout.entry
        shape = count, *self.layout.shape
        if self.transitions:
            rates = rng.uniform(0, 1 / nodes, shape)
        else:
            rates = rng.uniform(-1, 1, shape) * (2 / nodes) ** 0.5 - 1.5 * np.eye(*self.layout.shape)
            rates *= np.exp(rng.uniform(-1, 1, (count, nodes, 1)))
        rates[0] = self._integral_guess
        guesses = rates.reshape(count, -1)[:, entry]
        for limits, chosen in ((weights, self.is_weight), (stimulus, ~self.is_weight)):
            if limits is not None:
                guesses[:, chosen] = rng.uniform(limits[0], limits[1], (count, chosen.sum())) / self.units[chosen]
        return guesses

    def race(self, guesses: Floats, to_the_end: bool) -> list[Solution]:
        """A fit from each guess. Those that cannot catch the first give up, unless all must run `to_the_end`."""
        problem = self.problem
        leader = solve(problem, guesses[0])
        rival = np.inf if to_the_end else leader.cost
        return [leader, *thread_map(lambda guess: solve(problem, guess, rival), list(guesses[1:]), "Starts")]

    def basal(self, rates: Floats) -> Floats:
        """The production that keeps the origin at rest."""
        return -rates[..., : self.samples.nodes] @ self.origin

    def squares(self, fit: Solution) -> Floats:
        """Each value's squared errors, summed over its replicates, shape (rows, nodes)."""
        samples = self.samples
        return samples.fitted * (samples.counts * (fit.levels - self.problem.measured) ** 2 + samples.scatter)

    def sse(self, fit: Solution) -> float:
        """Eq. 47, in the data's units."""
        return float(self.squares(fit).sum(axis=0) @ self.samples.units**2)

    def noise(self, fit: Solution) -> Floats:
        """The law of the noise: from replicates if every node has some, and otherwise from the residuals."""
        samples = self.samples
        proportional = not samples.log
        if (samples.repeats.sum(axis=0) >= 3).all():
            return learn_noise(samples.bridged, samples.scatter, samples.repeats, proportional)
        freedom = samples.fitted * samples.counts
        freedom[samples.first[:-1]] -= samples.fitted[samples.first[:-1]]
        left = max(1 - len(fit.parameters) / freedom.sum(), 1 / freedom.sum())
        return learn_noise(fit.levels + self.origin, self.squares(fit), left * freedom, proportional)

    def bootstrap(
        self, fit: Solution, noise: Floats, rng: np.random.Generator, count: int
    ) -> list[tuple[Solution, Objective]]:
        """Fits to fresh noisy copies of the fitted courses, first samples and inputs included; none that diverged."""
        samples = self.samples
        exact = np.where(samples.free, fit.levels + self.origin, samples.means)
        spread = np.sqrt(noise_variance(noise, exact) / np.where(samples.counts, samples.counts, np.nan))
        spread[~samples.free & (samples.means == 0)] = 0  # a knockout's zeros are statements, not measurements

        def refit(stream: np.random.Generator) -> tuple[Solution, Objective]:
            copy = replace(self, samples=replace(samples, means=exact + spread * stream.standard_normal(exact.shape)))
            return solve(copy.problem, fit.parameters[: len(self.units)])._replace(gram=fit.gram), copy

        return [pair for pair in thread_map(refit, rng.spawn(count), "Bootstrap") if np.isfinite(pair[0].cost)]
