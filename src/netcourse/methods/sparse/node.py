"""One node's share of a fit: its rate laws, its noise and its hidden path."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from netcourse.core.arrays import Floats, Ints
from netcourse.core.sigmoid_dynamics import logistic
from netcourse.methods.kernels.kalman import Relaxation, fit_noise, run_filter, smooth
from netcourse.methods.kernels.sigmoid import SHARED, Target
from netcourse.methods.sparse.grid import Grid
from netcourse.methods.sparse.priors import Priors
from netcourse.methods.sparse.search import Found, Law

_POWER = 0.75  # the regulators' paths are estimates, so the likelihood overstates what the data show
_AVERAGED_LAWS = 5
_SEEDS = 3


@dataclass(frozen=True, eq=False)
class Node:
    """What is believed of a node after a round.

    Attributes:
        path, foreseen: Its level given all its measurements, and in the middle of each step given earlier ones.
        goal: The level that its inputs drive it towards during each step.
        noise: The noise law, as `Relaxation` defines it.
    """

    grid: Grid
    index: int
    path: Floats
    foreseen: Floats
    goal: Floats
    rate: float
    noise: Floats
    found: Found | None = None

    @classmethod
    def unfitted(cls, grid: Grid, index: int, priors: Priors) -> "Node":
        lines = grid.measured[index]
        return cls(grid, index, lines, lines, np.full_like(lines, lines.mean()), np.exp(priors.centre[0]), priors.noise)

    @cached_property
    def relaxation(self) -> Relaxation:
        grid, index = self.grid, self.index
        level = np.abs(self.path) * grid.from_zero[index]
        # Random births and deaths vary more where there is more.
        jitter = 0.5 + (level if grid.from_zero[index] else np.full_like(level, 0.5))
        free_starts = grid.starts & ~grid.held[index]
        first = grid.measured[index, free_starts if free_starts.any() else grid.starts]
        variance = first.var() + (1e-3 if len(first) > 2 else 0.1)
        measurements = grid.measured[index], grid.counts[index], grid.scatter[index]
        return Relaxation(grid.steps, *measurements, level, jitter, self.goal, self.rate, first.mean(), variance)

    def target(self, inputs: Floats, priors: Priors) -> Target:
        """The likelihood of its rate laws, under its present noise law."""
        node = self.relaxation
        _, _, gain, weight = _filtered(node, self.noise)
        return Target(node.steps, node.measured, gain, weight, node.start, inputs, priors.centre, priors.spread, _POWER)

    def best_laws(self) -> list[Law]:
        return [self.found.law(rank) for rank in range(min(_SEEDS, len(self.found.sets)))] if self.found else []

    def updated(self, found: Found, inputs: Floats, priors: Priors) -> "Node":
        """The noise law and the path that follow from these rate laws."""
        sets, modes, shares = found.sets[:_AVERAGED_LAWS], found.modes[:_AVERAGED_LAWS], found.shares[:_AVERAGED_LAWS]
        goals = modes[:, 1:2] + (modes[:, 2:3] - modes[:, 1:2]) * activity(sets, modes, inputs)
        driven = replace(self, goal=shares @ goals / shares.sum(), rate=math.exp(found.shares @ found.modes[:, 0]))
        noise, path, foreseen = self.noise.copy(), np.empty_like(self.path), np.empty_like(self.path)
        fit_noise(driven.relaxation, noise, priors.noise, priors.noise_spread)
        smooth(driven.relaxation, _filtered(driven.relaxation, noise), path, foreseen)
        held, lines = self.grid.held[self.index], self.grid.measured[self.index]
        return replace(driven, path=np.where(held, lines, path), foreseen=foreseen, noise=noise, found=found)


def activity(sets: Ints, parameters: Floats, inputs: Floats) -> Floats:
    """The sigmoid of each law during each step, shape (laws, points)."""
    weights = parameters[:, np.newaxis, SHARED:]
    return logistic(parameters[:, 3:4] + (weights @ inputs[sets])[:, 0])


def _filtered(node: Relaxation, noise: Floats) -> Floats:
    filtered = np.empty((4, len(node.steps)))
    run_filter(node, noise, filtered)
    return filtered
