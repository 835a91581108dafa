"""The prior of `dlmra-ml`: mixtures whose shares are learnt, folded in by expectation propagation.

Each rate is exactly 0 or comes from one of a ladder of Gaussians, in units of its row's speed. Rates
of one kind (edges, decays, basal productions, stimuli, treatments' effects) share their mixture, so the data decides
how sparse the network is and how large its weights are.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import ndtr

from netcourse.core.arrays import Floats, Ints
from netcourse.methods.linear.problem import Layout

EDGE, DECAY, BASAL, STIMULUS, EFFECT, TRANSITION, LOG_STIMULUS = range(7)

_RUNGS = np.array([0.1, 0.25, 0.6, 1.5, 3.75, 9.0])
_SIZES = np.array([0.04, 0.16, 0.34, 0.28, 0.12, 0.06])
_MEANS = np.tile(np.concatenate([[0], _RUNGS, -_RUNGS]), (7, 1))
_SPREADS = 0.5 * np.abs(_MEANS)
_MEANS[DECAY, 1:], _SPREADS[DECAY, 1:] = np.outer([1, -1], [0.5, 1.2, 1.8, 2.3, 2.8, 3.5]).ravel(), 0.5
_DECAYS = np.array([0.03, 0.06, 0.2, 0.43, 0.22, 0.06])
_DAMPING = 0.6


def _shares(zero: float, positive: float, sizes: Floats = _SIZES) -> Floats:
    return np.concatenate([[zero], (1 - zero) * positive * sizes, (1 - zero) * (1 - positive) * sizes])


# The shares expected of each kind before the data, and how many rates' worth of evidence that is.
_EXPECTED = np.array(
    [
        _shares(0.35, 0.5),
        _shares(0, 0.02, _DECAYS),
        _shares(0.1, 0.9),
        _shares(0.2, 0.85),
        _shares(0.7, 0.5),
        _shares(0.2, 1),
        _shares(0.3, 0.5),
    ]
)
_CONFIDENCE = {"zero": 2.0, "sign": 4.0, "size": 8.0}


class Marginals(NamedTuple):
    """Each rate's posterior, a mixture of Gaussians of which the first is exactly 0. Shapes are (rates, components)."""

    chance: Floats
    means: Floats
    spreads: Floats

    @property
    def mean(self) -> Floats:
        return np.asarray((self.chance * self.means).sum(axis=1))

    @property
    def variance(self) -> Floats:
        return np.asarray((self.chance * ((self.means - self.mean[:, np.newaxis]) ** 2 + self.spreads**2)).sum(axis=1))

    @property
    def exists(self) -> Floats:
        """The probability that each rate is not 0."""
        return np.asarray(self.chance[:, 1:].sum(axis=1).clip(0, 1))

    @property
    def sure(self) -> Floats:
        """The probability of each rate's likelier sign."""
        positive = (self.chance[:, 1:] * ndtr(self.means[:, 1:] / self.spreads[:, 1:])).sum(axis=1)
        return np.asarray(np.maximum(positive, self.exists - positive))

    def draw(self, rng: np.random.Generator, count: int) -> Floats:
        """Draws of each rate on its own, shape (count, rates), with every component in its due share."""
        shares = (np.arange(count) + 0.5) / count
        which = np.array([np.searchsorted(row[:-1], shares) for row in self.chance.cumsum(axis=1)], int)
        which, rates = which.reshape(-1, count).T, np.arange(len(self.chance))
        return np.asarray(self.means[rates, which] + self.spreads[rates, which] * rng.standard_normal(which.shape))


@dataclass
class Prior:
    """The mixtures, and the Gaussian exp(shift × rate - precision × rate² / 2) that stands in for each.

    Attributes:
        beliefs: The stated probability that each rate is not 0, or NaN.
        counts: Each rate's latest posterior shares, from which the others learn theirs.
    """

    kinds: Ints
    beliefs: Floats
    precision: Floats
    shift: Floats
    counts: Floats

    @classmethod
    def of(cls, layout: Layout, beliefs: Floats, transitions: bool, logs: bool) -> Prior:
        """For the layout's parameters, then the basal productions. Proportions and log ratios have none of those."""
        nodes = layout.shape[0]
        table, stated = np.full(layout.shape, EFFECT), np.full(layout.shape, np.nan)
        table[:, :nodes] = np.where(np.eye(nodes), DECAY, TRANSITION if transitions else EDGE)
        table[:, nodes], stated[:, :nodes] = LOG_STIMULUS if logs else STIMULUS, beliefs
        basal = 0 if transitions or logs else nodes
        kinds = np.append(table.flat[layout.entry], np.full(basal, BASAL))
        beliefs = np.where(kinds == DECAY, np.nan, np.append(stated.flat[layout.entry], np.full(basal, np.nan)))
        expected = _EXPECTED[kinds]
        moments = Marginals(expected, _MEANS[kinds], _SPREADS[kinds])
        return cls(kinds, beliefs, 1 / moments.variance, moments.mean / moments.variance, 0 * expected)

    def _learnt_shares(self) -> Floats:
        """Each rate's shares given all others of its kind. Being 0, the sign and the size are learnt apart."""
        members = (self.kinds == np.arange(len(_EXPECTED))[:, np.newaxis]) & np.isnan(self.beliefs)
        others = np.maximum((members @ self.counts)[self.kinds] - members.any(axis=0)[:, np.newaxis] * self.counts, 0)
        expected = _EXPECTED[self.kinds]
        zero = (others[:, 0] + _CONFIDENCE["zero"] * expected[:, 0]) / (others.sum(axis=1) + _CONFIDENCE["zero"])
        # A stated belief can raise an edge's odds, but a dense network has already raised them.
        zero = np.fmin(zero, 1 - self.beliefs)
        seen = others[:, 1:].reshape(len(zero), 2, -1)
        usual = (expected[:, 1:] / (1 - expected[:, :1])).reshape(seen.shape)
        signs = (seen + _CONFIDENCE["sign"] * usual).sum(axis=2, keepdims=True)
        sizes = (seen + _CONFIDENCE["size"] * usual).sum(axis=1, keepdims=True)
        slab = (signs * sizes).reshape(len(zero), -1)
        return np.column_stack([zero, (1 - zero)[:, np.newaxis] * slab / slab.sum(axis=1, keepdims=True)])

    def update(self, mean: Floats, variance: Floats) -> tuple[Marginals, Floats]:
        """Refit the stand-ins, given the Gaussian posterior under the present ones.

        Returns each rate's posterior under its mixture, and the precision with which the data and the other
        rates' priors alone fix it.
        """
        known = np.maximum(1 / variance - self.precision, 1e-6 / variance)[:, np.newaxis]
        pull = (mean / variance - self.shift)[:, np.newaxis]
        centres, spreads = _MEANS[self.kinds], _SPREADS[self.kinds] ** 2
        narrowing = 1 + known * spreads
        evidence = (pull**2 * spreads + 2 * pull * centres - known * centres**2) / narrowing - np.log(narrowing)
        # Far from zero the terms above are huge and nearly equal, so they are taken about the data's own estimate.
        direct = -known * (pull / known - centres) ** 2 / narrowing - np.log(narrowing)
        evidence = np.where(known > 1, direct, evidence) / 2
        evidence[_EXPECTED[self.kinds] == 0] = -np.inf
        evidence[self.beliefs == 1, 0] = -np.inf
        likelihood = np.exp(evidence - evidence.max(axis=1, keepdims=True))
        for _ in range(3):
            chance = (self._learnt_shares() + 1e-300) * likelihood
            self.counts = chance / chance.sum(axis=1, keepdims=True)
        marginals = Marginals(self.counts, (centres + pull * spreads) / narrowing, np.sqrt(spreads / narrowing))

        known, pull = known[:, 0], pull[:, 0]
        weakest = 0.1
        precision = np.clip(1 / (marginals.variance + 1e-300) - known, weakest, 1e3 * (known + 1))
        # Damping the variances, not the precisions, lets a rate that was taken for 0 come back.
        total = 1 / (_DAMPING / (known + precision) + (1 - _DAMPING) * variance)
        shift = (_DAMPING * marginals.mean + (1 - _DAMPING) * mean) * total - pull
        self.precision, self.shift = np.maximum(total - known, weakest), shift
        return marginals, known
