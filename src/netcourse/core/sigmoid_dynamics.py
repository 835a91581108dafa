"""Sparse rate laws that saturate: the dynamics that the method bayes fits."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from netcourse.core.arrays import Floats, Ints


def logistic(index: Floats) -> Floats:
    """1 / (1 + exp(-index)), without overflow."""
    return np.asarray((1 + np.tanh(index / 2)) / 2)


@dataclass(frozen=True, eq=False)
class SigmoidDynamics:
    """dx/dt = decay (low + span σ(bias + Σ weights z) - x), a `Dynamics`.

    The inputs z are arcsinh((x - origin) / knee) for each node, and then the doses. A stimulus that all experiments
    share cannot be told from basal production, so `stimulated` changes nothing.

    Attributes:
        decay, low, span, bias, initial: Shape (draws, nodes).
        sources, weights: Shape (draws, nodes, terms): which input each term takes. Spare terms have the weight 0.
        origin, knee: Shape (nodes,).
    """

    decay: Floats
    low: Floats
    span: Floats
    bias: Floats
    sources: Ints
    weights: Floats
    origin: Floats
    knee: Floats
    initial: Floats
    noise: Floats

    def rates(self, states: Floats, doses: Floats, stimulated: bool = True) -> Floats:
        return self.decay * (self.low + self.span * self._activity(states, doses) - states)

    def jacobians(self, states: Floats) -> Floats:
        """Without any treatment."""
        draws, nodes = states.shape
        inputs = max(nodes, self.sources.max() + 1)
        active = self._activity(states, np.zeros(inputs - nodes))
        slopes = (self.decay * self.span * active * (1 - active))[..., np.newaxis] * self.weights
        rows = inputs * np.arange(draws * nodes).reshape(draws, nodes, 1)
        by_input = np.bincount((rows + self.sources).ravel(), slopes.ravel(), draws * nodes * inputs)
        bends = np.hypot(self.knee, states - self.origin)[:, np.newaxis]
        jacobians: Floats = by_input.reshape(draws, nodes, inputs)[..., :nodes] / bends
        jacobians[:, range(nodes), range(nodes)] -= self.decay
        return jacobians

    def formulas(self, states: Sequence[str], doses: Sequence[str]) -> list[str]:
        bends = zip(states, self.origin.tolist(), self.knee.tolist(), strict=True)
        inputs = [*(f"arcsinh(({state} - {origin!r}) / {knee!r})" for state, origin, knee in bends), *doses]
        formulas = []
        for node, state in enumerate(states):
            decay, low, span, bias = (float(field[0, node]) for field in (self.decay, self.low, self.span, self.bias))
            terms = zip(self.weights[0, node].tolist(), self.sources[0, node], strict=True)
            index = " + ".join([repr(bias), *(f"{weight!r} * {inputs[source]}" for weight, source in terms if weight)])
            formulas.append(f"{decay!r} * ({low!r} + {span!r} / (1 + exp(-({index}))) - {state})")
        return formulas

    def _activity(self, states: Floats, doses: Floats) -> Floats:
        inputs = np.hstack([np.arcsinh((states - self.origin) / self.knee), np.tile(doses, (len(states), 1))])
        taken = inputs[np.arange(len(states))[:, np.newaxis, np.newaxis], self.sources]
        return logistic(self.bias + (self.weights * taken).sum(axis=2))
