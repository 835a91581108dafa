"""What inhibiting a node may do beyond a model's edges, if no experiment inhibited it.

A fit learns a node's edges mostly from the experiments that perturb it, and it explains those whether or not it could
have predicted them. So neither its draws nor its left-out errors show what it misses about any other node. The
inhibitions that were tried do show it: how far they lowered the nodes that otherwise move with their targets, and how
much else they did. All values are in `Units`.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from netcourse.core.arrays import Bools, Floats
from netcourse.core.prediction.correction import TUNING, Evidence
from netcourse.core.prediction.courses import ever_inhibited, interpolated
from netcourse.core.prediction.likeness import Exposures


class Extrapolation(NamedTuple):
    """What to add to a prediction and to its variance, each of shape (times, nodes)."""

    shift: Floats
    variance: Floats


@dataclass(frozen=True, eq=False)
class Precedents:
    """The blocks and knockdowns of the measured courses."""

    evidence: Evidence
    exposures: Exposures

    def extrapolated(self, exposure: Floats, times: Floats, modelled: Floats) -> Extrapolation:
        """For an exposure (times, kinds). The shift fades as the `modelled` response nears a usual size."""
        novel = _shared_out(self.exposures.inhibited(exposure) * ~self._tried)
        if not (novel.any() and self._tried.any()):
            return Extrapolation(*np.zeros((2, *modelled.shape)))
        slope, variance, usual = (interpolated(times, self.evidence.times, each) for each in self._regression)
        strength = novel.sum(axis=1, keepdims=True) ** 2
        missing = max(1 - np.mean(modelled**2) / (np.mean(strength * usual) + 1e-12), 0)
        return Extrapolation(missing * slope * self._along(novel), strength * variance)

    @cached_property
    def _regression(self) -> tuple[Floats, Floats, Floats]:
        """At each time: the slope of the effects on `_along`, the variance about it, and their whole mean square."""
        inhibited, effects = _shared_out(self._inhibited), self._effects
        along, others = self._along(inhibited), self._inhibited == 0
        strength = (inhibited.sum(axis=2, keepdims=True) ** 2 * others).sum(axis=0)
        products, squares = ((others * along * each).sum(axis=(0, 2))[:, np.newaxis] for each in (effects, along))
        slope = np.minimum(products / (squares + 1e-12), 0)
        total = strength.sum(axis=1, keepdims=True) + 1e-12
        left, whole = ((others * each**2).sum(axis=0) for each in (effects - slope * along, effects))
        # A node that no inhibition has moved may still answer the next, so all nodes count for one more inhibition.
        weight = strength.max(axis=1, keepdims=True) / self._tried.sum() + 1e-12
        variance = (left + weight * left.sum(axis=1, keepdims=True) / total) / (strength + weight)
        return slope, variance, whole.sum(axis=1, keepdims=True) / total

    @cached_property
    def _effects(self) -> Floats:
        """What each course owes to its inhibitions, by a ridge regression on its context and its exposure."""
        traits, measured = self.evidence.traits, self.evidence.measured
        contexts = traits.context[:, np.newaxis] == np.unique(traits.context)
        effects = np.empty(measured.shape)
        for rows, _ in self.evidence.groups:
            exposure = traits.exposure[:, rows[0]]
            features = np.hstack([np.sqrt(TUNING.common) * contexts, exposure])
            used = features.any(axis=0)
            features, kept = features[:, used], np.append(0 * contexts[0], self.exposures.inhibiting)[used]
            solved = np.linalg.solve(features.T @ features + TUNING.effect_ridge * np.eye(len(kept)), features.T)
            effects[:, rows] = np.tensordot(features * kept, np.tensordot(solved, measured[:, rows], 1), 1)
        return effects

    def _along(self, inhibited: Floats) -> Floats:
        """How closely each node moves with the inhibited ones (..., nodes): r |r|, since a weak r is often chance."""
        total = np.zeros(inhibited.shape)
        for node in np.flatnonzero(inhibited.reshape(-1, len(self._tried)).any(axis=0)):
            free = self._within_contexts[~self._inhibited[..., node].any(axis=1)].reshape(-1, len(self._tried))
            free = free - free.sum(axis=0) / max(len(free), 1)
            sizes = np.linalg.norm(free, axis=0) + 1e-12
            correlation = free[:, node] @ free / sizes / sizes[node] * (np.arange(len(sizes)) != node)
            total += inhibited[..., [node]] * correlation * np.abs(correlation)
        return total

    @cached_property
    def _within_contexts(self) -> Floats:
        contexts, centred = self.evidence.traits.context, self.evidence.measured.copy()
        for context in np.unique(contexts):
            centred[contexts == context] -= centred[contexts == context].mean(axis=(0, 1))
        return centred

    @cached_property
    def _tried(self) -> Bools:
        return np.isin(self.exposures.data.nodes, list(ever_inhibited(self.exposures.data)))

    @cached_property
    def _inhibited(self) -> Floats:
        return self.exposures.inhibited(self.evidence.traits.exposure)


def _shared_out(inhibited: Floats) -> Floats:
    """Several targets at once count as one inhibition, as strong as the strongest."""
    return np.asarray(inhibited * inhibited.max(axis=-1, keepdims=True) / inhibited.sum(axis=-1)[..., None].clip(1e-12))
