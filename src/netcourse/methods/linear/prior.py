"""The prior of `dlmra-ml`: mixtures whose shares are learnt, folded in by expectation propagation (Minka 2001).

Each rate is exactly 0 or comes from one of several Gaussians, in units of its row's speed. Rates
of one kind (edges, decays, basal productions, stimuli, treatments' effects) share their mixture, so the data decides
how sparse the network is and how large its weights are.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.special import expit, log_ndtr, logit, ndtr

from netcourse.core.arrays import Bools, Floats, Ints
from netcourse.core.knowledge import EdgePrior
from netcourse.methods.linear.problem import Layout
from netcourse.methods.linear.tuning import TUNING

EDGE, DECAY, BASAL, STIMULUS, EFFECT, TRANSITION, LOG_STIMULUS = range(7)

_MEANS = np.tile(np.append(0, np.outer([1, -1], TUNING.ratio_sizes)), (7, 1))
_SPREADS = 0.5 * np.abs(_MEANS)
_MEANS[DECAY, 1:], _SPREADS[DECAY, 1:] = np.outer([1, -1], TUNING.decay_sizes).ravel(), 0.5
_SIGNS = np.sign(_MEANS[EDGE])


def _shares(zero: float, positive: float, sizes: tuple[float, ...] = TUNING.ratio_shares) -> Floats:
    return np.append(zero, (1 - zero) * np.outer([positive, 1 - positive], sizes))


# The shares expected of each kind before the data.
_EXPECTED = np.array(
    [
        _shares(0.35, 0.5),
        _shares(0, 0.02, TUNING.decay_shares),
        _shares(0.1, 0.9),
        _shares(0.2, 0.85),
        _shares(0.7, 0.5),
        _shares(0.2, 1),
        _shares(0.3, 0.5),
    ]
)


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
        place: Where each rate stands in the flattened matrices of `known`, or -1 if it is no edge between two nodes.
        expected: The shares of each rate's components before the data.
        trust: How far the pathway map is believed, as `EdgePrior.learn_trust` gives it.
        counts: Each rate's latest posterior shares, from which the others learn theirs.
    """

    kinds: Ints
    known: EdgePrior
    place: Ints
    expected: Floats
    precision: Floats
    shift: Floats
    counts: Floats
    trust: float = 0.0

    @classmethod
    def of(cls, layout: Layout, known: EdgePrior, transitions: bool, logs: bool) -> Prior:
        """For the layout's parameters, then the basal productions. Proportions and log ratios have none of those."""
        nodes = layout.shape[0]
        table, places = np.full(layout.shape, EFFECT), np.full(layout.shape, -1)
        table[:, :nodes] = np.where(np.eye(nodes), DECAY, TRANSITION if transitions else EDGE)
        table[:, nodes] = LOG_STIMULUS if logs else STIMULUS
        places[:, :nodes] = np.where(np.eye(nodes), -1, np.arange(nodes**2).reshape(nodes, nodes))
        basal = 0 if transitions or logs else nodes
        kinds = np.append(table.flat[layout.entry], np.full(basal, BASAL))
        place = np.append(places.flat[layout.entry], np.full(basal, -1))
        expected = _EXPECTED[kinds]
        expected[kinds == EDGE] = _shares(
            np.clip(1 - TUNING.regulators / max(nodes - 1, 1), *TUNING.absent_shares), 0.5
        )
        moments = Marginals(expected, _MEANS[kinds], _SPREADS[kinds])
        return cls(kinds, known, place, expected, 1 / moments.variance, moments.mean / moments.variance, 0 * expected)

    def of_rates(self, matrix: Floats, otherwise: float = 0) -> Floats:
        """Each rate's entry in a matrix of edges."""
        return np.where(self.place >= 0, matrix.flat[self.place], otherwise)

    @cached_property
    def required_sign(self) -> Floats:
        """The sign to which each rate is bound, or 0."""
        return self.of_rates(self.known.sign * self.known.required)

    def with_required_signs(self, draws: Floats) -> Floats:
        """A Gaussian reaches past 0, so draws of a rate whose sign is required are reflected there, in place."""
        bound = np.flatnonzero(self.required_sign)
        draws[:, bound] = self.required_sign[bound] * np.abs(draws[:, bound])
        return draws

    @cached_property
    def _stated(self) -> Floats:
        return self.of_rates(self.known.stated, np.nan)

    @cached_property
    def _agrees(self) -> Bools:
        """Which components (rates, components) are not 0, and not of the sign opposite to the expected one."""
        return np.asarray((_SIGNS != 0) & (np.outer(self.of_rates(self.known.sign), _SIGNS) >= 0))

    def _with_map(self, shares: Floats, likelihood: Floats) -> Floats:
        """Learn the trust in the map, and move odds to the edges that it supports, at the same overall density."""
        support, edges = self.of_rates(self.known.support), (self.place >= 0) & np.isnan(self._stated)
        expected = shares * self._agrees + 1e-300
        factors = np.full(self.known.support.shape, np.nan)
        evidence = (expected * likelihood).sum(axis=1) / expected.sum(axis=1)
        factors.flat[self.place[edges]] = (np.log(evidence + 1e-300) - np.log(likelihood[:, 0] + 1e-300))[edges]
        self.trust = self.known.learn_trust(factors)
        raised = shares * np.exp(self.trust * support[:, np.newaxis] * self._agrees)
        log_odds, density = np.log(raised[edges, 1:].sum(axis=1) / raised[edges, 0]), 1 - shares[edges, 0].mean()
        offset = 0.0
        for _ in range(10):
            offset += logit(expit(log_odds - offset).mean()) - logit(density)
        raised[edges, 0] *= np.exp(offset)
        return np.asarray(raised)

    def _learnt_shares(self) -> Floats:
        """Each rate's shares given all others of its kind. Being 0, the sign and the size are learnt apart."""
        members = self.kinds == np.arange(len(_EXPECTED))[:, np.newaxis]
        others = np.maximum((members @ self.counts)[self.kinds] - self.counts, 0)
        expected = self.expected
        # Many weak estimates could otherwise talk each other into a network with no edges.
        weight = np.clip(others.sum(axis=1) / 4, *TUNING.density_weights)
        zero = (others[:, 0] + weight * expected[:, 0]) / (others.sum(axis=1) + weight)
        # A stated belief can raise an edge's odds, but a dense network has already raised them.
        zero = np.fmin(zero, 1 - self._stated)
        seen = others[:, 1:].reshape(len(zero), 2, -1)
        usual = (expected[:, 1:] / (1 - expected[:, :1])).reshape(seen.shape)
        signs = (seen + TUNING.sign_weight * usual).sum(axis=2, keepdims=True)
        sizes = (seen + TUNING.size_weight * usual).sum(axis=1, keepdims=True)
        slab = (signs * sizes).reshape(len(zero), -1)
        slab[(self._stated > 0)[:, np.newaxis] & ~self._agrees[:, 1:]] /= TUNING.likely_sign_odds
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
        evidence[self.expected == 0] = -np.inf
        evidence[self._stated == 1, 0] = -np.inf
        means, variances = (centres + pull * spreads) / narrowing, spreads / narrowing
        if (bound := self.required_sign != 0).any():
            cut = _truncated(means[bound, 1:], variances[bound, 1:], self.required_sign[bound, np.newaxis])
            means[bound, 1:], variances[bound, 1:], log_mass = cut
            evidence[bound, 1:] += np.where(self._agrees[bound, 1:], log_mass, -np.inf)
        likelihood = np.exp(evidence - evidence.max(axis=1, keepdims=True))
        for _ in range(3):
            shares = self._learnt_shares()
            if self.of_rates(self.known.support).any():
                shares = self._with_map(shares, likelihood)
            chance = (shares + 1e-300) * likelihood
            self.counts = chance / chance.sum(axis=1, keepdims=True)
        marginals = Marginals(self.counts, means, np.sqrt(variances))

        known, pull = known[:, 0], pull[:, 0]
        weakest = 0.1
        precision = np.clip(1 / (marginals.variance + 1e-300) - known, weakest, 1e3 * (known + 1))
        # Damping the variances, not the precisions, lets a rate that was taken for 0 come back.
        total = 1 / (TUNING.damping / (known + precision) + (1 - TUNING.damping) * variance)
        shift = (TUNING.damping * marginals.mean + (1 - TUNING.damping) * mean) * total - pull
        self.precision, self.shift = np.maximum(total - known, weakest), shift
        return marginals, known


def _truncated(means: Floats, variances: Floats, signs: Floats) -> tuple[Floats, Floats, Floats]:
    """The mean and variance of Gaussians that are cut to one sign, and the logarithm of the mass that is left."""
    spreads = np.sqrt(variances)
    room = signs * means / spreads
    near = room.clip(-100)  # further out, the terms below cancel to rounding error
    hazard = np.exp(-(near**2) / 2 - log_ndtr(near)) / np.sqrt(2 * np.pi)
    return signs * spreads * (near + hazard), variances * (1 - hazard * (near + hazard)), log_ndtr(room)
