"""Alternates between each target's rate laws, the nodes' hidden paths, and what all targets share."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import batched, chain

import numpy as np

from netcourse.core.arrays import Floats, Ints
from netcourse.core.knowledge import EdgePrior
from netcourse.core.parallel import thread_map
from netcourse.methods.kernels.neighbours import CERTAIN
from netcourse.methods.kernels.sigmoid import LOG_RATE, Candidates, Target
from netcourse.methods.sparse.climbing import climbed
from netcourse.methods.sparse.effects import (
    BASELINE,
    BATCH_GAIN,
    COURSE_GAIN,
    SIZES,
    learn_size_shares,
    possible_effects,
)
from netcourse.methods.sparse.grid import Grid
from netcourse.methods.sparse.hints import Hint, gather_hints, sharpen
from netcourse.methods.sparse.inputs import Layout, Setting, Transfer
from netcourse.methods.sparse.loading import unloaded
from netcourse.methods.sparse.node import Node
from netcourse.methods.sparse.priors import Priors
from netcourse.methods.sparse.search import Laws, Posterior, search
from netcourse.methods.sparse.tuning import Tuning
from netcourse.methods.sparse.wiring import Wiring

_NAMED = BASELINE, BATCH_GAIN
_SHARES = 32  # of the nodes, for the threads; each needs a copy of the inputs


@dataclass(frozen=True, eq=False)
class Round:
    """The state of a fit between two rounds.

    Attributes:
        power: Tempers the likelihood.
        loading: The standard deviations of the parts of the loading factor.
        hints: What targets tell of their regulators. Only the search uses them, so that none is counted twice.
    """

    grid: Grid
    nodes: list[Node]
    priors: Priors
    wiring: Wiring
    transfer: Transfer
    tuning: Tuning
    power: float
    loading: Floats = field(default_factory=lambda: np.zeros(3))
    hints: list[Hint] = field(default_factory=list)

    @classmethod
    def first(cls, grid: Grid, known: EdgePrior, tuning: Tuning) -> Round:
        """Each node smoothed by itself, under the treatments and its required regulators."""
        layout, transfer, effects = Layout.of(grid), Transfer.first(grid, tuning), possible_effects(grid)
        priors = Priors.vague(layout, bool(grid.replicate_noise.any()), tuning)
        nodes = [Node.unfitted(grid, effects, index, priors) for index in range(grid.nodes)]
        sizes = tuning.first_gain * np.array([effect.name == COURSE_GAIN for effect in effects])
        nodes = [replace(node, sizes=sizes) for node in nodes]
        wiring = Wiring.vague(known, layout, transfer.potency.any(axis=1), tuning)
        state = cls(grid, nodes, priors, wiring, transfer, tuning, tuning.power_for(grid.samples, 1))
        # A design that names contexts or batches gives reason to expect their effects from the start.
        state = state.expecting(_NAMED).searched(visits=3, regulated=False)
        return state.searched(visits=3, regulated=False) if state.disturbed else state

    def expecting(self, names: Iterable[str] | None = None) -> Round:
        """From now on it learns the sizes of these random effects, or of all."""
        effects = self.nodes[0].effects
        shares = np.full((len(effects), len(SIZES)), 0.2 / (len(SIZES) - 1))
        shares[:, 0] = 0.8
        if names is not None:
            shares[[effect.name not in names for effect in effects], 1:] = 0
        elif self.priors.size_shares is not None:
            shares = np.where(self.priors.size_shares[:, -1:] > 0, self.priors.size_shares, shares)
        return replace(self, priors=replace(self.priors, size_shares=shares))

    def without_effects(self) -> Round:
        """With only the random effects that the design names."""
        kept = np.array([effect.name in _NAMED for effect in self.nodes[0].effects], bool)
        nodes = [replace(node, sizes=node.sizes * kept) for node in self.nodes]
        return replace(self, nodes=nodes).expecting(_NAMED)

    @property
    def disturbed(self) -> bool:
        """Whether the measurements were corrected so much that the nodes should be smoothed again."""
        return bool(self.priors.outlier_shares[-1] > 0.004 or any(n.sizes.any() or n.loading.any() for n in self.nodes))

    @property
    def typical_rate(self) -> float:
        return float(np.median([node.rate for node in self.nodes]))

    @property
    def too_fast(self) -> bool:
        """Whether the nodes settle so long before the next sample that no further round would show a direction."""
        return bool(self.typical_rate > 2 * self.tuning.fastest_resolved and self.grid.intervened.mean() < 1 / 3)

    @property
    def layout(self) -> Layout:
        return self.priors.layout

    @cached_property
    def paths(self) -> Floats:
        return np.array([node.path for node in self.nodes])

    @cached_property
    def acting(self) -> Floats:
        """The paths, with the share of each sample's residual that the targets feel."""
        if not self.transfer.passed_on:
            return self.paths
        return self.paths + self.transfer.passed_on * np.array([node.residual for node in self.nodes])

    @cached_property
    def seen(self) -> Floats:
        """What each node's targets see of it during each step."""
        return self.transfer.seen(self.acting)

    @cached_property
    def inputs(self) -> Floats:
        """Shape (inputs, points). A node acts on itself by its forecast, since its path holds later measurements."""
        transfer, forecasts = self.transfer, np.array([node.forecast for node in self.nodes])
        return transfer.stacked(self.layout, transfer.bent(self.seen), transfer.effects, transfer.bent(forecasts))

    @cached_property
    def input_slopes(self) -> Floats:
        return self.transfer.slopes(self.seen)

    @cached_property
    def posteriors(self) -> list[Posterior]:
        return [node.posterior for node in self.nodes if node.posterior]

    @cached_property
    def inclusion(self) -> Floats:
        """The probability that each input acts on each target, shape (targets, inputs)."""
        return np.array([posterior.inclusion for posterior in self.posteriors])

    def target(self, node: Node, inputs: Floats | None = None) -> Target:
        inputs = self.inputs if inputs is None else inputs
        return node.target(inputs, self.priors, self.wiring.signs(node.index), self.power)

    def searched(self, visits: int, regulated: bool = True) -> Round:
        """After a search of each target's rate laws, and a new look at its noise, its path and the loading."""
        layout, transfer, tuning = self.layout, self.transfer, self.tuning
        sharpened, apart = sharpen(self.nodes, self.hints)
        view = replace(self, nodes=sharpened)
        errors = np.array([node.variance for node in sharpened]) * view.input_slopes**2
        variances = transfer.stacked(layout, errors, 0 * transfer.effects, errors)
        possible = (self.wiring.log_odds > -np.inf).any(axis=0) & (regulated | (layout.node_of < 0))
        candidates = Candidates.of(view.inputs, possible[: layout.own.start])
        targets, sources = np.array([hint[:2] for hint in self.hints], int).reshape(-1, 2).T
        if transfer.passed_on:
            apart += transfer.passed_on * (np.array([n.residual + n.path for n in self.nodes])[sources] - apart)
        apart = transfer.bent(transfer.seen(apart, sources), sources)

        def update_all(nodes: Sequence[Node]) -> list[Node]:
            inputs, updated = view.inputs.copy(), []
            for node in nodes:
                own = np.flatnonzero(targets == node.index)
                inputs[sources[own]] = apart[own]
                updated.append(update(node, inputs))
                inputs[sources[own]] = view.inputs[sources[own]]
            return updated

        def update(node: Node, inputs: Floats) -> Node:
            odds = self.wiring.odds(node.index)
            required = tuple(np.flatnonzero(odds.each >= CERTAIN).tolist())
            if not regulated:
                odds.each[(layout.node_of >= 0) & (odds.each < CERTAIN)] = -np.inf
            start = np.append(self.priors.centre, np.zeros(len(required)))
            start[LOG_RATE] = np.log(node.rate)
            seeds = [*([node.posterior.leading] if node.posterior else []), Laws.of([(required, start)])]
            posterior = search(self.target(node, inputs), candidates, odds, seeds, visits)
            return node.updated(posterior, inputs, variances, self.priors, tuning)

        shares = thread_map(update_all, list(batched(self.nodes, 1 + len(self.nodes) // _SHARES, strict=False)))
        nodes, loading = unloaded(list(chain(*shares)), self.loading, regulated, tuning)
        state = replace(self, nodes=nodes, priors=self._pooled(nodes), loading=loading)
        if not regulated:
            # Without its regulators a node looks slow, since it keeps its distance from the mean. That is not pooled.
            return replace(state, priors=replace(state.priors, centre=self.priors.centre, spread=self.priors.spread))
        wiring = self.wiring.like(state.inclusion, np.array([each.unregulated for each in state.posteriors]))
        hints = gather_hints(nodes, state.inputs, state.input_slopes, transfer.lag, tuning.hint_trust)
        power = tuning.power_for(self.grid.samples, float(np.median([node.gain for node in nodes])))
        return replace(state, wiring=wiring, hints=hints, power=power)

    def _pooled(self, nodes: list[Node]) -> Priors:
        rates, noise = np.array([node.rate for node in nodes]), np.array([node.noise for node in nodes])
        priors = self.priors.pooled(np.log(rates), noise, np.sum([n.outliers for n in nodes], axis=0), self.tuning)
        if priors.size_shares is None:
            return priors
        shares = learn_size_shares(np.array([node.size_evidence for node in nodes]), self.tuning.absent_credit)
        return replace(priors, size_shares=np.where(priors.size_shares[:, -1:] > 0, shares, priors.size_shares))

    def reshaped(self) -> Round:
        """With the lag, the knee, the drugs and the prior spreads under which the best rate laws have most evidence."""
        consulted = self.nodes[:: 1 + len(self.nodes) // self.tuning.consulted]
        problems = [(self.target(node), node.posterior.laws.at(slice(1))) for node in consulted if node.posterior]
        tuning = self.tuning

        def best(setting: Setting, transfer: Transfer, problems: list[tuple[Target, Laws]] = problems) -> Transfer:
            def evidence(value: float) -> float:
                inputs = replace(self, transfer=setting.applied(transfer, value)).inputs
                return sum(law.fitted(target._replace(inputs=inputs))[1][0] for target, law in problems)

            return setting.applied(transfer, climbed(setting.values, setting.now, evidence))

        # A smoothed path holds a trace of the node's own regulators, which would flatter it as their input.
        edges = self.inclusion[:, : self.grid.nodes]
        mutual = ((edges > 0.3) & (edges.T > 0.3)).any(axis=1)
        one_way = [problem for node, problem in zip(consulted, problems, strict=True) if not mutual[node.index]]
        transfer = self.transfer
        for setting in self.transfer.settings(tuning):
            transfer = best(setting, transfer, one_way if setting.name == "passed_on" else problems)
        state = replace(self, transfer=transfer)
        problems = [(target._replace(inputs=state.inputs), law) for target, law in problems]

        def best_spread(priors: Priors, places: Ints, sizes: Iterable[float]) -> Priors:
            def evidence(size: float) -> float:
                spread = priors.with_spread(places, size).spread
                return sum(law.fitted(target._replace(spread=spread))[1][0] for target, law in problems)

            return priors.with_spread(places, climbed(sizes, priors.spread[places[0]], evidence))

        priors = state.priors
        for places, sizes in priors.spread_choices(tuning):
            priors = best_spread(priors, places, sizes)
        return replace(state, priors=priors)
