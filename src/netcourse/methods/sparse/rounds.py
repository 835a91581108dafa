"""Alternates between each target's rate laws, the nodes' hidden paths, and what all targets share."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from netcourse.core.arrays import Floats
from netcourse.core.parallel import thread_map
from netcourse.methods.kernels.sigmoid import SHARED, Target
from netcourse.methods.sparse.grid import Grid
from netcourse.methods.sparse.hints import Hint, gather_hints, sharpen
from netcourse.methods.sparse.node import Node
from netcourse.methods.sparse.priors import SPREADS, Priors
from netcourse.methods.sparse.search import CERTAIN, Found, Law, fit_laws, search
from netcourse.methods.sparse.wiring import Wiring

_LAGS = 0, 0.25, 0.5, 0.8, 1.2, 2, 3, 4.5  # in sampling steps
_KNEES = 0.15, 0.3, 0.6, 3
_STRAIGHT = 10.0
_FIRST_LAG, _FIRST_KNEE = 0.8, 0.6
_MOST_CONSULTED = 150


@dataclass(frozen=True, eq=False)
class Fit:
    """The state between two rounds.

    Attributes:
        doses: Shape (doses, points): the stated treatments, and then any hidden ones.
        lag: The mean delay with which regulators act, as when a transcript acts through its protein.
        knee: An amount x acts as arcsinh(x / knee): linearly below the knee, and by its logarithm above.
        hints: What targets tell of their regulators. Only the search uses them, so that none is counted twice.
    """

    grid: Grid
    nodes: list[Node]
    priors: Priors
    wiring: Wiring
    doses: Floats
    lag: float = _FIRST_LAG
    knee: float = _FIRST_KNEE
    hints: list[Hint] = field(default_factory=list)

    @classmethod
    def begin(cls, grid: Grid, beliefs: Floats, doses: Floats) -> Fit:
        """Each node smoothed by itself, under the treatments and its required regulators."""
        priors = Priors.vague(len(beliefs), len(doses))
        nodes = [Node.unfitted(grid, index, priors) for index in range(len(beliefs))]
        return cls(grid, nodes, priors, Wiring.vague(beliefs, len(doses)), doses).searched(visits=3, regulated=False)

    @cached_property
    def knees(self) -> Floats:
        return np.where(self.grid.from_zero, self.knee, _STRAIGHT)

    @cached_property
    def levels(self) -> Floats:
        """What regulators are seen to be during each step, shape (2, nodes, points): by others, and by themselves.

        A node's smoothed path holds its later measurements, so it would seem to predict them.
        """
        paths = np.array([node.path for node in self.nodes])
        return np.array([self.grid.delayed(paths, self.lag), [node.foreseen for node in self.nodes]])

    @cached_property
    def inputs(self) -> Floats:
        """Shape (inputs, points), in the order of `Wiring`. A node's input is centred and rises by 1 over its range."""
        by_others, by_themselves = _bent(self.levels, self.knees)
        return np.ascontiguousarray(np.vstack([by_others, self.doses, by_themselves]))

    @cached_property
    def input_slopes(self) -> Floats:
        """The derivative of each node's input by its level, shape (nodes, points)."""
        knees = self.knees[:, np.newaxis]
        return np.asarray(1 / (np.hypot(knees, self.levels[0]) * np.arcsinh(1 / knees)))

    def _input_variances(self) -> Floats:
        variances = np.array([node.variance for node in self.nodes]) * self.input_slopes**2
        return np.vstack([variances, np.zeros(self.doses.shape), variances])

    @cached_property
    def founds(self) -> list[Found]:
        return [node.found for node in self.nodes if node.found]

    @cached_property
    def inclusion(self) -> Floats:
        """The probability that each input acts on each target, shape (targets, inputs)."""
        return np.array([found.inclusion for found in self.founds])

    def searched(self, visits: int, regulated: bool = True) -> Fit:
        """After a search of each target's rate laws, and a new look at its noise and path."""
        priors, size = self.priors, len(self.nodes)
        sharpened, apart = sharpen(self.nodes, self.hints)
        view = replace(self, nodes=sharpened)
        candidates, variances = view.inputs[:-size].T.copy(), view._input_variances()
        targets, sources = np.array([hint[:2] for hint in self.hints], int).reshape(-1, 2).T
        apart = _bent(self.grid.delayed(apart, self.lag), self.knees[sources])

        def update(node: Node) -> Node:
            inputs, own = view.inputs.copy(), targets == node.index
            inputs[sources[own]] = apart[own]
            odds = self.wiring.odds(node.index)
            log_odds = odds.each
            required = tuple(np.flatnonzero(log_odds >= CERTAIN).tolist())
            if not regulated:
                log_odds[:size][log_odds[:size] < CERTAIN] = log_odds[-size:] = -np.inf
            bare = np.concatenate([[np.log(node.rate)], priors.centre[1:SHARED], np.zeros(len(required))])
            seeds = [(required, bare), *node.best_laws()]
            found = search(node.target(inputs, priors), candidates, odds, seeds, visits)
            return node.updated(found, inputs, variances, priors)

        nodes = thread_map(update, self.nodes)
        priors = priors.pooled(np.log([node.rate for node in nodes]), np.array([node.noise for node in nodes]))
        fit = replace(self, nodes=nodes, priors=priors)
        if not regulated:
            return fit
        wiring = self.wiring.like(fit.inclusion, np.array([found.bare for found in fit.founds]))
        return replace(fit, wiring=wiring, hints=gather_hints(nodes, fit.inputs, fit.input_slopes, self.lag))

    def consulted(self) -> list[tuple[Target, Law]]:
        """Enough targets to settle what all of them share, each with its best rate law."""
        nodes = self.nodes[:: 1 + len(self.nodes) // _MOST_CONSULTED]
        return [(node.target(self.inputs, self.priors), node.found.law(0)) for node in nodes if node.found]

    def reshaped(self) -> Fit:
        """With the lag, then the knee, then each prior spread under which the best rate laws have the most evidence."""
        problems = self.consulted()

        def evidence(**changes: Any) -> float:
            return sum(fit_laws(target._replace(**changes), [law])[2][0] for target, law in problems)

        fit = max((replace(self, lag=lag) for lag in _LAGS), key=lambda fit: evidence(inputs=fit.inputs))
        fit = max((replace(fit, knee=knee) for knee in _KNEES), key=lambda fit: evidence(inputs=fit.inputs))
        priors = fit.priors
        for name, sizes in SPREADS.items():
            choices = [priors.spread_by(name, size) for size in sizes]
            priors = max(choices, key=lambda priors: evidence(inputs=fit.inputs, spread=priors.spread))
        return replace(fit, priors=priors)


def _bent(levels: Floats, knees: Floats) -> Floats:
    """Levels (..., nodes, points) as inputs."""
    bent = np.arcsinh(levels / knees[:, np.newaxis]) / np.arcsinh(1 / knees[:, np.newaxis])
    return np.asarray(bent - bent.mean(axis=-1, keepdims=True))
