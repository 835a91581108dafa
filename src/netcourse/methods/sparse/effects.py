"""Random effects: what moves a node besides its regulators. Each has a size that is learnt, and that can be 0."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from netcourse.core.arrays import Bools, Floats, Ints
from netcourse.methods.kernels.whitening import Whitener
from netcourse.methods.sparse.grid import Grid

SIZES = np.array([0, 0.01, 0.02, 0.04, 0.08, 0.16, 0.32, 0.64])
"""The standard deviations that an effect can have."""

COURSE_GAIN, HIDDEN_INPUT, BATCH_GAIN = "gain of a course", "hidden input to a course", "gain of a batch"
BASELINE, SHARED_IN_CONTEXT = "baseline of a context", "course shared within a context"
SHARED_BY_ALL = "course shared by all experiments"

_MOST_WAVES = 8
_ROUGHNESS = 0.75  # the power by which a wave's size falls with its frequency; Brownian motion has 1


class Effect(NamedTuple):
    """Each of its patterns has a coefficient in each group of points.

    Attributes:
        patterns: Shape (patterns, points).
        edges: The first point of each group, and then the number of points.
        form: What the patterns are multiplied by for a node: its "level", its "response" to a step, or nothing.
        real: Whether it changes the node itself, and so reaches the node's targets. Otherwise it is only measured.
    """

    name: str
    patterns: Floats
    edges: Ints
    form: str = ""
    real: bool = False


def possible_effects(grid: Grid) -> list[Effect]:
    """The effects that the design can show, from the narrowest to the widest, as a `Whitener` needs them."""
    points, elapsed = len(grid.times), grid.elapsed
    courses, contexts = (np.searchsorted(ids, np.arange(ids[-1] + 2)) for ids in (grid.course, grid.context))
    whole, ones = np.array([0, points]), np.ones((1, points))
    knots = np.unique(grid.times[grid.sampled])
    # Experiments are sampled most densely where they change fastest, so time is measured by rank.
    rank = np.interp(grid.times, knots, np.linspace(0, 1, len(knots)))
    frequency = np.arange(min(len(knots) - 1, _MOST_WAVES))[:, np.newaxis] + 0.5
    waves = np.sin(np.pi * frequency * rank) / (2 * frequency) ** _ROUGHNESS
    drift = np.cos(np.pi * elapsed / np.maximum(elapsed[grid.steps == 0][grid.course], 1e-9))
    several_courses, several_contexts = len(courses) > 2, len(contexts) > 2
    effects = [
        (several_courses, Effect(COURSE_GAIN, ones, courses, "level")),
        (several_courses, Effect(HIDDEN_INPUT, np.vstack([ones, drift]), courses, "response", True)),
        (several_contexts, Effect(BASELINE, ones, contexts)),
        (2 < len(contexts) < len(courses), Effect(SHARED_IN_CONTEXT, waves, contexts, real=True)),
        (several_courses, Effect(SHARED_BY_ALL, waves, whole, real=True)),
        (len(grid.batches) > 0, Effect(BATCH_GAIN, grid.batches, whole, "level")),
    ]
    return [effect for possible, effect in effects if possible]


@dataclass(frozen=True, eq=False)
class NodeEffects:
    """The effects as they show in one node's measurements, which are the rows of its errors."""

    grid: Grid
    effects: list[Effect]
    node: int
    _spans: dict[bytes, Ints] = field(default_factory=dict)

    def patterns(self, path: Floats, rate: float) -> Floats:
        """Those of all effects, shape (patterns, points)."""
        grid = self.grid
        level = grid.gain_pattern(self.node, path) * (grid.units[self.node] * np.log(2) if grid.log else 1)
        forms: dict[str, Floats | float] = {"": 1, "level": level, "response": -np.expm1(-rate * grid.elapsed)}
        return np.concatenate([np.empty((0, len(path))), *(each.patterns * forms[each.form] for each in self.effects)])

    @cached_property
    def kinds(self) -> Ints:
        """The position in `effects` of each of the `patterns`."""
        return np.array([kind for kind, effect in enumerate(self.effects) for _ in effect.patterns], int)

    @cached_property
    def _rows_before(self) -> Ints:
        return np.append(0, np.cumsum(self.grid.seen[self.node]))

    def stacked(self, patterns: Floats, sizes: Floats) -> tuple[Floats, Whitener]:
        """The patterns times their sizes, and a whitener for `evaluate` to fill. Effects of size 0 are left out."""
        factors = sizes[self.kinds]
        present = factors > 0
        if (key := present.tobytes()) not in self._spans:
            edges = [self._rows_before[effect.edges] for effect in self.layers(sizes > 0)]
            spans = [np.column_stack([0 * own[1:] + layer, own[:-1], own[1:]]) for layer, own in enumerate(edges)]
            self._spans[key] = np.concatenate([np.empty((0, 3), np.int64), *spans])
        scaled = patterns[present] * factors[present, np.newaxis]
        return scaled, Whitener(np.empty((len(scaled), self._rows_before[-1])), self._spans[key])

    def layers(self, present: Bools) -> list[Effect]:
        """The effect that each of the `stacked` patterns belongs to."""
        return [self.effects[kind] for kind in self.kinds[present[self.kinds]]]

    def fitted(self, scaled: Floats, sizes: Floats, scores: Floats) -> dict[str, Floats]:
        """Each effect's posterior mean at each point, from the log likelihood's slope by each layer in each row."""
        totals: dict[str, Floats] = {}
        running = np.hstack([np.zeros((len(scores), 1)), scores.cumsum(axis=1)])
        for effect, pattern, own in zip(self.layers(sizes > 0), scaled, running, strict=True):
            ends = own[self._rows_before[effect.edges]]
            coefficients = (ends[1:] - ends[:-1]).repeat(effect.edges[1:] - effect.edges[:-1])
            totals[effect.name] = totals.get(effect.name, 0) + coefficients * pattern
        return totals


def learn_size_shares(evidence: Floats, absent_credit: float) -> Floats:
    """How common each of `SIZES` is for each effect, from the nodes' log evidence (nodes, effects, sizes), by EM."""
    likelihood = np.exp(evidence - evidence.max(axis=2, keepdims=True))
    credit = np.append(absent_credit, np.full(len(SIZES) - 1, 0.02))
    shares = np.tile(credit + 0.3, (evidence.shape[1], 1))
    # Neighbouring sizes lend to each other, since a few nodes cannot fix the shares of all.
    lending, rungs = np.eye(len(SIZES)), np.arange(1, len(SIZES))
    lending[1:] = (lending[(rungs - 1).clip(1)] + 2 * lending[1:] + lending[(rungs + 1).clip(max=rungs[-1])]) / 4
    for _ in range(20):
        posterior = likelihood * shares
        counts = (posterior / posterior.sum(axis=2, keepdims=True)).sum(axis=0) @ lending
        shares = (counts + credit) / (len(evidence) + credit.sum())
    return shares
