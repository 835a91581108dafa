"""The prior on which inputs act on a target. It is learnt from all the other targets."""

from dataclasses import dataclass, replace
from functools import cached_property
from math import lgamma

import numpy as np
from scipy.special import logit

from netcourse.core.arrays import Bools, Floats
from netcourse.core.knowledge import EdgePrior
from netcourse.methods.kernels.neighbours import CERTAIN, Odds
from netcourse.methods.sparse.inputs import Layout
from netcourse.methods.sparse.tuning import Tuning


@dataclass(frozen=True, eq=False)
class Wiring:
    """Which inputs are expected to act.

    Attributes:
        drugs: Which treatments have stated targets.
        chances: Shape (targets, inputs): the probability that an input acts, where the user states none.
        trust: In the user's pathway map, as in `EdgePrior`.
        unregulated: Added to the log prior of a set that holds no other node.
    """

    known: EdgePrior
    layout: Layout
    drugs: Bools
    tuning: Tuning
    chances: Floats
    trust: float
    unregulated: float = 0.0

    @classmethod
    def vague(cls, known: EdgePrior, layout: Layout, drugs: Bools, tuning: Tuning) -> Wiring:
        chances = np.zeros((layout.nodes, layout.size))
        chances[:, : layout.nodes] = _first_density(known, tuning)
        chances[:, layout.treatments] = np.where(drugs, tuning.off_target_chance, tuning.treatment_chance)
        chances[:, layout.departures] = tuning.departure_chance
        return cls(known, layout, drugs, tuning, chances, known.learn_trust(np.full(known.stated.shape, np.nan)))

    @cached_property
    def backing(self) -> Floats:
        """What the map adds to each edge's log odds. It moves odds between edges, and adds none in all."""
        backing, unknown = self.trust * self.known.support, _open(self.known)
        return np.asarray(backing - np.log(np.exp(backing[unknown]).mean()) if backing[unknown].any() else backing)

    @cached_property
    def log_odds(self) -> Floats:
        """Shape (targets, inputs)."""
        layout, stated, nodes = self.layout, self.known.stated, np.arange(self.layout.nodes)
        log_odds = logit(self.chances)
        edges = np.where(np.isnan(stated), log_odds[:, nodes] + self.backing, logit(stated))
        edges[nodes, nodes] = -np.inf
        log_odds[:, nodes] = edges
        log_odds[:, layout.departures][np.tile(edges == -np.inf, layout.contexts)] = -np.inf
        # Every node decays, so a belief in its own edge only rules self-regulation in or out.
        log_odds[:, layout.own][nodes, nodes] = logit(self.tuning.self_chance * (stated.diagonal() != 0))
        return np.asarray(np.minimum(log_odds, CERTAIN))

    def odds(self, target: int) -> Odds:
        known, leaning = self.known, np.zeros(self.layout.size)
        gained = np.where(known.stated[target] > 0, logit(0.9), self.trust * known.support[target])
        leaning[: self.layout.nodes] = known.sign[target] * gained
        return Odds(self.log_odds[target].copy(), self.layout.nodes, float(self.unregulated), leaning)

    def signs(self, target: int) -> Floats:
        """The sign that each input's weight must have, or 0."""
        signs = np.zeros(self.layout.size)
        signs[: self.layout.nodes] = self.known.sign[target] * (self.known.stated[target] == 1)
        return signs

    def like(self, inclusion: Floats, unregulated_shares: Floats) -> Wiring:
        """Given each input's posterior probability, and that of each target having no regulator."""
        layout, tuning, nodes, unknown = self.layout, self.tuning, self.layout.nodes, _open(self.known)
        edges, credit = inclusion[:, :nodes] * unknown, 3 * tuning.regulators
        density = min((edges.sum() + credit) / (unknown.sum() + credit / _first_density(self.known, tuning)), 0.5)
        between = _by_hubs(edges, unknown, density, tuning)
        if nodes > tuning.small:  # in a smaller network nearly every pair is in some motif
            between = _by_motifs(between, edges, unknown, tuning.motif_credit)
        # A target with a stated regulator says nothing of how many have none.
        unstated = unregulated_shares[~(self.known.stated > 0).any(axis=1)]
        scale, unregulated = _hurdle(max((between * unknown).sum() / nodes, 1e-9), unstated, tuning.unregulated_credit)

        chances = np.zeros_like(self.chances)
        chances[:, :nodes] = np.minimum(scale * between, 0.9)
        for kind, expected in ((~self.drugs, tuning.treatment_chance), (self.drugs, tuning.off_target_chance)):
            treated = inclusion[:, layout.treatments][:, kind]
            chances[:, layout.treatments][:, kind] = (treated.sum() + 1) / (treated.size + 1 / expected)
        if layout.contexts:
            departs = inclusion[:, layout.departures].reshape(nodes, layout.contexts, nodes)
            chances[:, layout.departures] = _departure_chances(inclusion[:, :nodes], departs, tuning).reshape(nodes, -1)
        trust = self.trust
        if self.known.given:
            prior = np.where(unknown, self.log_odds[:, :nodes], np.nan)
            trust = self.known.learn_trust(logit(inclusion[:, :nodes].clip(1e-9, 1 - 1e-9)) - prior)
        return replace(self, chances=chances, trust=trust, unregulated=unregulated)


def _open(known: EdgePrior) -> Bools:
    """The edges between nodes whose probability the user does not state."""
    return np.isnan(known.stated) & ~np.eye(len(known.stated), dtype=bool)


def _first_density(known: EdgePrior, tuning: Tuning) -> float:
    return float(min(tuning.regulators / max(int(_open(known).any(axis=0).sum()), 1), tuning.densest))


def _by_hubs(edges: Floats, unknown: Bools, density: float, tuning: Tuning) -> Floats:
    """A source is about as likely to act on a target as it is on the others: a beta-binomial prior."""
    found, pairs = edges.sum(axis=0), unknown.sum(axis=0)

    def evidence(credit: float) -> float:
        absent = credit / density - credit
        each = (_log_beta(credit + k, absent + n - k) for k, n in zip(found.tolist(), pairs.tolist(), strict=True))
        return sum(each) - len(found) * _log_beta(credit, absent) - tuning.hub_belief * float(np.log(credit))

    credit = max(tuning.hub_credits, key=evidence) + tuning.small_credit / len(edges)
    return np.asarray((found - edges + credit) / (pairs - unknown + credit / density))


def _departure_chances(shared: Floats, departs: Floats, tuning: Tuning) -> Floats:
    """An edge is likelier to depart in a context if it is shared, and still more if it departs in another.

    Args:
        departs: Shape (targets, contexts, sources).
    """
    elsewhere = np.minimum(departs.sum(axis=1, keepdims=True) - departs, 1)
    odds = 1 + tuning.shared_odds * shared[:, np.newaxis] + tuning.departed_odds * elsewhere
    credit = tuning.departure_credit
    return np.minimum(odds * (departs.sum() + credit) / (odds.sum() + credit / tuning.departure_chance), 0.5)


def _log_beta(a: float, b: float) -> float:
    return lgamma(a) + lgamma(b) - lgamma(a + b)


def _by_motifs(chances: Floats, edges: Floats, unknown: Bools, credit: float) -> Floats:
    """Raise the odds of the pairs that would close a loop of two or three nodes, as far as such pairs are edges."""
    called = (edges > 0.5).astype(np.float32)
    chains = called @ called
    for motif in (called.T, chains, chains.T, called @ called.T, called.T @ called):
        closing = (motif > 0) & unknown
        before = chances[closing]
        factor = (edges[closing].sum() + credit) / (before.sum() + credit)
        chances[closing] = before * factor / (1 + before * (factor - 1))
    return chances


def _hurdle(regulators: float, shares: Floats, credit: float) -> tuple[float, float]:
    """Learn apart whether a target has a regulator and how many: a factor on the chances, and `Wiring.unregulated`.

    Where most targets show one, the others are likely to have one too, and their weak candidates count for more.
    """
    none = (shares.sum() + credit * np.exp(-regulators)) / (len(shares) + credit)
    none = min(none, 0.999)
    # The rate of a Poisson law that has this mean once its zeros are left out.
    rate = mean = max(regulators / (1 - none), 1.1)
    for _ in range(50):
        rate = -mean * np.expm1(-rate)
    return float(rate / regulators), float(np.log(none / (1 - none) * np.expm1(rate)))
