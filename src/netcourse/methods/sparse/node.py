"""One node's share of a fit: its rate laws, its noise and its hidden path."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from netcourse.core.arrays import Floats, Ints
from netcourse.core.dynamics import noise_variance
from netcourse.core.sigmoid_dynamics import gate
from netcourse.methods.kernels.kalman import Relaxation, fit_noise, run_filter, smooth
from netcourse.methods.kernels.sigmoid import SHARED, Target
from netcourse.methods.sparse.grid import Grid
from netcourse.methods.sparse.priors import Priors
from netcourse.methods.sparse.search import Found, Law

_POWER = 0.75  # the noise law is fitted to the best rate laws, so the likelihood overstates their lead
_KEPT_LAWS = 30
_SURE = 0.9  # the probability from which an edge tells of its source
_SATURATING = 8.0  # an error in the index with this variance spans the sigmoid


@dataclass(frozen=True, eq=False)
class Node:
    """What is believed of a node after a round.

    Attributes:
        path, variance: Its level given all its measurements.
        foreseen: Its level in the middle of each step, given earlier measurements.
        goal: The level that its inputs drive it towards during each step.
        doubt: The variance of its rate of change that comes from errors in its regulators' paths.
        noise: The noise law, as `Relaxation` defines it.
        implied: For each sure regulator, what this node's measurements say of that input during each step: a precision,
            and that times a value.
    """

    grid: Grid
    index: int
    path: Floats
    variance: Floats
    foreseen: Floats
    goal: Floats
    doubt: Floats
    rate: float
    noise: Floats
    found: Found | None = None
    implied: Mapping[int, Floats] = field(default_factory=dict)

    @classmethod
    def unfitted(cls, grid: Grid, index: int, priors: Priors) -> Node:
        lines = grid.measured[index]
        zeros = np.zeros_like(lines)
        return cls(
            grid, index, lines, zeros, lines, zeros + lines.mean(), zeros, np.exp(priors.centre[0]), priors.noise
        )

    @cached_property
    def relaxation(self) -> Relaxation:
        grid, index = self.grid, self.index
        level = np.abs(self.path) * grid.from_zero[index]
        # Births and deaths are random, and so vary more where there are more of them.
        jitter = 0.1 + 0.7 * (level + np.abs(self.goal) if grid.from_zero[index] else np.ones_like(level))
        free_starts = grid.starts & ~grid.held[index]
        first = grid.measured[index, free_starts if free_starts.any() else grid.starts]
        variance = first.var() + (1e-3 if len(first) > 2 else 0.1)
        measurements = grid.measured[index], grid.counts[index], grid.scatter[index]
        return Relaxation(
            grid.steps, *measurements, level, jitter, self.doubt, self.goal, self.rate, first.mean(), variance
        )

    def target(self, inputs: Floats, priors: Priors) -> Target:
        """The likelihood of its rate laws, under its present noise law."""
        node = self.relaxation
        _, _, gain, weight = _filtered(node, self.noise)
        return Target(node.steps, node.measured, gain, weight, node.start, inputs, priors.centre, priors.spread, _POWER)

    def best_laws(self) -> list[Law]:
        return [self.found.law(rank) for rank in range(min(_KEPT_LAWS, len(self.found.sets)))] if self.found else []

    def updated(self, found: Found, inputs: Floats, variances: Floats, priors: Priors) -> Node:
        """The noise law and the path that follow from these rate laws. `variances` are those of the inputs."""
        sets, modes = found.sets[:_KEPT_LAWS], found.modes[:_KEPT_LAWS]
        shares = found.shares[:_KEPT_LAWS] / found.shares[:_KEPT_LAWS].sum()
        (active, slopes), spans = activity(sets, modes, inputs), modes[:, 2:3] - modes[:, 1:2]
        rate, blur = math.exp(found.shares @ found.modes[:, 0]), (slopes**2 * variances[sets].mT).sum(axis=2)
        steepness = spans * active * (1 - active)
        doubt = shares @ ((rate * steepness) ** 2 * blur / (1 + blur / _SATURATING))
        driven = replace(self, goal=shares @ (modes[:, 1:2] + spans * active), doubt=doubt, rate=rate, found=found)
        noise = self.noise.copy()
        fit_noise(driven.relaxation, noise, priors.noise, priors.noise_spread)

        path, variance, foreseen, pull, information = self._posterior(driven.relaxation, noise)
        implied = {}
        for source in np.flatnonzero(found.inclusion[: priors.nodes] > _SURE).tolist():
            law, term = np.nonzero(sets == source)
            effect = shares[law] @ (steepness[law] * slopes[law, :, term]) * -np.expm1(-rate * self.grid.steps)
            precision = effect**2 * information
            implied[source] = np.array([precision, effect * pull + precision * inputs[source]])
        return replace(driven, path=path, variance=variance, foreseen=foreseen, noise=noise, implied=implied)

    def smoothed(self, evidence: Floats) -> Node:
        """With its path given further measurements too: their precision, and that times their value."""
        own = self.relaxation
        single = noise_variance(np.exp(self.noise), own.level)
        counts = own.counts + evidence[0] * single + 1e-12
        measured = (own.counts * own.measured + evidence[1] * single) / counts
        path, variance, *_ = self._posterior(own._replace(measured=measured, counts=counts), self.noise)
        return replace(self, path=path, variance=variance)

    def _posterior(self, relaxation: Relaxation, noise: Floats) -> tuple[Floats, Floats, Floats, Floats, Floats]:
        """`path`, `variance`, `foreseen`, and the log likelihood's slope and curvature by a shift during each step."""
        path, variance, foreseen = np.empty((3, len(self.goal)))
        expected, spread, *_ = filtered = _filtered(relaxation, noise)
        smooth(relaxation, filtered, path, variance, foreseen)
        pull, information = np.roll([(path - expected) / spread, (spread - variance) / spread**2], -1, axis=1)
        held = self.grid.held[self.index]
        path[held], variance[held] = self.grid.measured[self.index, held], 0
        return path, variance, foreseen, pull, information


def activity(sets: Ints, parameters: Floats, inputs: Floats) -> tuple[Floats, Floats]:
    """Each law's sigmoid, shape (laws, points), and its index's derivative by each input, (laws, points, terms)."""
    weights = parameters[:, np.newaxis, SHARED:]
    active, gains = gate(parameters[:, 3:4], parameters[:, 4:5], weights * inputs[sets].mT)
    return active, weights * gains


def _filtered(node: Relaxation, noise: Floats) -> Floats:
    filtered = np.empty((4, len(node.steps)))
    run_filter(node, noise, filtered)
    return filtered
