"""Sparse rate laws that saturate: the dynamics that the method bayes fits."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations
from typing import Self

import numpy as np

from netcourse.core.arrays import Floats, Ints
from netcourse.core.design import dose_effect
from netcourse.core.dynamics import SHARED


def gate(bias: Floats, synergy: Floats, terms: Floats) -> tuple[Floats, Floats]:
    """σ(bias + Σ a + synergy Σ a a') of the terms a along the last axis, and that index's derivative by each term.

    The second sum is over pairs. With a positive synergy the terms act as in an AND gate.
    """
    total = terms.sum(axis=-1)
    index = bias + total + synergy * (total**2 - (terms**2).sum(axis=-1)) / 2
    return (1 + np.tanh(index / 2)) / 2, 1 + synergy[..., np.newaxis] * (total[..., np.newaxis] - terms)


@dataclass(frozen=True, eq=False)
class SigmoidDynamics:
    """dx/dt = decay (low + span gate(bias, synergy, weights z) + baseline + drive - x), a `Dynamics`.

    The inputs z are arcsinh((y - baseline - origin) / knee) - centre for each node, and then each treatment's
    `dose_effect`. Here y is the level that a node's targets see: x `under_fraction` of the activity that drugs and
    blocks leave, through a first-order delay that starts at its first value. A node sees its own x as it is.

    `rates` and `jacobians` are those of a model `in_context`, with no block, delay or drive. A stimulus that all
    experiments share cannot be told from basal production, so `stimulated` changes nothing.

    Attributes:
        decay, low, span, bias, synergy, initial: Shape (draws, nodes). A context starts at `initial` + its baseline.
        sources, weights: Shape (draws, nodes, terms): which input each term takes. Spare terms have the weight 0.
        origin, knee, centre: Shape (nodes,).
        lag: The mean of the delay, shape ().
        scope: Shaped as `sources`: -1 if a term acts in all contexts, or else the only context in which it acts.
        baseline: Shape (contexts, nodes).
        drive: A hidden input that experiments share, shape (contexts, knots, nodes). It is constant from each of
            `drive_times` (knots,) to the next, and the first and last values hold beyond them.
        half_dose, top_dose: Shape (treatments,), as `dose_effect` takes them.
        potency: Shape (treatments, nodes), as `activity_left` takes it.

    From `lag` on the fields have defaults that do nothing, in which an axis of length 1 stands for all.
    """

    decay: Floats
    low: Floats
    span: Floats
    bias: Floats
    synergy: Floats
    sources: Ints
    weights: Floats
    origin: Floats
    knee: Floats
    centre: Floats
    initial: Floats
    noise: Floats
    lag: Floats = field(default_factory=lambda: np.zeros(()))
    scope: Ints = field(default_factory=lambda: np.array(-1))
    baseline: Floats = field(default_factory=lambda: np.zeros((1, 1)), metadata=SHARED)
    drive_times: Floats = field(default_factory=lambda: np.zeros(1))
    drive: Floats = field(default_factory=lambda: np.zeros((1, 1, 1)), metadata=SHARED)
    half_dose: Floats = field(default_factory=lambda: np.zeros(1))
    top_dose: Floats = field(default_factory=lambda: np.ones(1))
    potency: Floats = field(default_factory=lambda: np.zeros((1, 1)), metadata=SHARED)

    def in_context(self, context: int | None) -> Self:
        """The model of one context, with its baseline taken into the other fields. None is an average context."""
        baseline, drive = (
            each.mean(axis=0) if context is None or len(each) == 1 else each[context]
            for each in (self.baseline, self.drive)
        )
        return replace(
            self,
            weights=np.where((self.scope < 0) | (self.scope == context), self.weights, 0),
            low=self.low + baseline,
            origin=self.origin + baseline,
            initial=self.initial + baseline,
            scope=np.array(-1),
            baseline=np.zeros((1, 1)),
            drive=drive[np.newaxis],
        )

    def effects(self, doses: Floats) -> Floats:
        """The `dose_effect` of doses (..., treatments)."""
        return dose_effect(doses, self.half_dose, self.top_dose)

    def rates(self, states: Floats, doses: Floats, stimulated: bool = True) -> Floats:
        return self.decay * (self.low + self.span * self._gate(states, self.effects(doses))[0] - states)

    def jacobians(self, states: Floats, doses: Floats | None = None) -> Floats:
        """Under doses (treatments,), or none."""
        draws, nodes = states.shape
        effects = np.zeros(max(self.sources.max() + 1 - nodes, 0)) if doses is None else self.effects(doses)
        active, gains = self._gate(states, effects)
        inputs = nodes + len(effects)
        slopes = (self.decay * self.span * active * (1 - active))[..., np.newaxis] * self.weights * gains
        rows = inputs * np.arange(draws * nodes).reshape(draws, nodes, 1)
        by_input = np.bincount((rows + self.sources).ravel(), slopes.ravel(), draws * nodes * inputs)
        bends = np.hypot(self.knee, states - self.origin)[:, np.newaxis]
        jacobians: Floats = by_input.reshape(draws, nodes, inputs)[..., :nodes] / bends
        jacobians[:, range(nodes), range(nodes)] -= self.decay
        return jacobians

    def effect_formulas(self, doses: Sequence[str]) -> list[str]:
        """`effects`, as SBML text."""
        halves, tops = (np.broadcast_to(each, len(doses)).tolist() for each in (self.half_dose, self.top_dose))
        return [
            f"({dose} / ({dose} + {half!r}) * {(top + half) / top!r})" if half else f"piecewise(1, {dose} > 0, 0)"
            for dose, half, top in zip(doses, halves, tops, strict=True)
        ]

    def formulas(
        self,
        states: Sequence[str],
        doses: Sequence[str],
        *,
        seen: Sequence[str] = (),
        baseline: Sequence[str] = (),
        drive: Sequence[str] = (),
        context: str = "0",
    ) -> list[str]:
        """The keywords are symbols for each node's y, baseline and drive, and for the context's position."""
        size, effects = len(states), self.effect_formulas(doses)
        seen, baseline, drive = seen or states, baseline or ["0"] * size, drive or ["0"] * size
        bends, scopes = np.array([self.origin, self.knee, self.centre]).T.tolist(), self.scope + 0 * self.sources

        def term(target: int, weight: float, source: int, scope: int) -> str:
            factor = repr(weight) if scope < 0 else f"piecewise({weight!r}, {context} == {scope}, 0)"
            if source >= size:
                return f"{factor} * {effects[source - size]}"
            level, (origin, knee, centre) = (states if source == target else seen)[source], bends[source]
            return f"{factor} * (arcsinh(({level} - {baseline[source]} - {origin!r}) / {knee!r}) - {centre!r})"

        constants = np.array([self.decay[0], self.low[0], self.span[0], self.bias[0], self.synergy[0]]).T.tolist()
        formulas = []
        for node, (decay, low, span, bias, synergy) in enumerate(constants):
            taken = zip(self.weights[0, node].tolist(), self.sources[0, node], scopes[0, node], strict=True)
            terms = [term(node, weight, source, scope) for weight, source, scope in taken if weight]
            index = " + ".join([repr(bias), *terms, *(f"{synergy!r} * {a} * {b}" for a, b in combinations(terms, 2))])
            aim = f"{low!r} + {span!r} / (1 + exp(-({index}))) + {baseline[node]} + {drive[node]}"
            formulas.append(f"{decay!r} * ({aim} - {states[node]})")
        return formulas

    def _gate(self, states: Floats, effects: Floats) -> tuple[Floats, Floats]:
        bent = np.arcsinh((states - self.origin) / self.knee) - self.centre
        inputs = np.hstack([bent, np.tile(effects, (len(states), 1))])
        taken = inputs[np.arange(len(states))[:, np.newaxis, np.newaxis], self.sources]
        return gate(self.bias, self.synergy, self.weights * taken)
