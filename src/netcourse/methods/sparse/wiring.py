"""The prior on which inputs act on a target. It is learnt from all the other targets."""

from dataclasses import dataclass
from math import lgamma

import numpy as np

from netcourse.core.arrays import Bools, Floats
from netcourse.methods.sparse.search import CERTAIN, Odds

DOSE_CHANCE = 0.2
_SELF_CHANCE = 1e-4
_REGULATORS = 1.5  # expected of a target
_DENSEST = 0.35
_HUB_CREDITS = 0.15, 0.3, 0.6, 1.2, 2.5, 5  # edges that a regulator is credited with; fewer lets hubs stand out more
_HUB_BELIEF = 20.0  # the log evidence that it takes to raise the credit by a factor of e
_SMALL_CREDIT = 2.5  # over the nodes: a small network has few pairs, so one edge must not make a hub
_MOTIF_CREDIT = 3.0  # edges' worth of evidence that a motif makes no difference
_FEWEST_FOR_MOTIFS = 30  # nodes; in a smaller network nearly every pair is in some motif
_BARE_CREDIT = 10.0  # targets' worth of evidence that having no regulator is as common as chance makes it


@dataclass(frozen=True, eq=False)
class Wiring:
    """The inputs are the nodes, then the doses, and then each node's foreseen level, through which it acts on itself.

    Attributes:
        beliefs: What the user knows of each edge, as `EdgePrior.stated`.
        chances: Shape (targets, nodes + doses): the probability that an input acts, where the user has no belief.
        bare: Added to the log prior of a set that holds no other node.
    """

    beliefs: Floats
    chances: Floats
    bare: float = 0.0

    @classmethod
    def vague(cls, beliefs: Floats, doses: int) -> Wiring:
        nodes = len(beliefs)
        return cls(beliefs, np.tile(np.repeat([_first_density(beliefs), DOSE_CHANCE], [nodes, doses]), (nodes, 1)))

    def odds(self, target: int) -> Odds:
        nodes, stated = len(self.beliefs), self.beliefs[target]
        chances = np.append(self.chances[target], np.zeros(nodes))
        chances[:nodes] = np.where(np.isnan(stated), chances[:nodes], stated)
        # Every node decays, so a belief in its own edge only rules self-regulation in or out.
        chances[target], chances[target - nodes] = 0, _SELF_CHANCE * (stated[target] != 0)
        with np.errstate(divide="ignore"):
            return Odds(np.minimum(np.log(chances / (1 - chances)), CERTAIN), nodes, self.bare)

    def like(self, inclusion: Floats, bare_shares: Floats) -> Wiring:
        """Given each input's posterior probability, and that of each target having no regulator."""
        nodes, unknown = len(self.beliefs), _open(self.beliefs)
        edges, dosed = inclusion[:, :nodes] * unknown, inclusion[:, nodes:-nodes]
        credit = 3 * _REGULATORS
        density = min((edges.sum() + credit) / (unknown.sum() + credit / _first_density(self.beliefs)), 0.5)
        chances = _by_hubs(edges, unknown, density)
        if nodes > _FEWEST_FOR_MOTIFS:
            chances = _by_motifs(chances, edges, unknown)
        # A target with a stated regulator says nothing of how many have none.
        unstated = ~(self.beliefs > 0).any(axis=1)
        scale, bare = _hurdle(max((chances * unknown).sum() / nodes, 1e-9), bare_shares[unstated])
        reach = (dosed.sum() + 1) / (dosed.size + 1 / DOSE_CHANCE)
        return Wiring(self.beliefs, np.hstack([np.minimum(scale * chances, 0.9), np.full(dosed.shape, reach)]), bare)


def _open(beliefs: Floats) -> Bools:
    """The edges between nodes that the user says nothing of."""
    return np.isnan(beliefs) & ~np.eye(len(beliefs), dtype=bool)


def _first_density(beliefs: Floats) -> float:
    return float(min(_REGULATORS / max(int(_open(beliefs).any(axis=0).sum()), 1), _DENSEST))


def _by_hubs(edges: Floats, unknown: Bools, density: float) -> Floats:
    """A source is about as likely to act on a target as it is on the others: a beta-binomial prior."""
    found, pairs = edges.sum(axis=0), unknown.sum(axis=0)

    def evidence(credit: float) -> float:
        absent = credit / density - credit
        each = (_log_beta(credit + k, absent + n - k) for k, n in zip(found.tolist(), pairs.tolist(), strict=True))
        return sum(each) - len(found) * _log_beta(credit, absent) - _HUB_BELIEF * float(np.log(credit))

    credit = max(_HUB_CREDITS, key=evidence) + _SMALL_CREDIT / len(edges)
    return np.asarray((found - edges + credit) / (pairs - unknown + credit / density))


def _log_beta(a: float, b: float) -> float:
    return lgamma(a) + lgamma(b) - lgamma(a + b)


def _by_motifs(chances: Floats, edges: Floats, unknown: Bools) -> Floats:
    """Raise the odds of the pairs that would close a loop of two or three nodes, as far as such pairs are edges."""
    called = (edges > 0.5).astype(np.float32)
    chains = called @ called
    for motif in (called.T, chains, chains.T, called @ called.T, called.T @ called):
        closing = (motif > 0) & unknown
        before = chances[closing]
        factor = (edges[closing].sum() + _MOTIF_CREDIT) / (before.sum() + _MOTIF_CREDIT)
        chances[closing] = before * factor / (1 + before * (factor - 1))
    return chances


def _hurdle(regulators: float, bare_shares: Floats) -> tuple[float, float]:
    """Learn apart whether a target has a regulator and how many: a factor on the chances, and `Wiring.bare`.

    Where most targets show one, the others are likely to have one too, and their weak candidates count for more.
    """
    bare = (bare_shares.sum() + _BARE_CREDIT * np.exp(-regulators)) / (len(bare_shares) + _BARE_CREDIT)
    bare = min(bare, 0.999)
    # The rate of a Poisson law that has this mean once its zeros are left out.
    rate = mean = max(regulators / (1 - bare), 1.1)
    for _ in range(50):
        rate = -mean * np.expm1(-rate)
    return float(rate / regulators), float(np.log(bare / (1 - bare) * np.expm1(rate)))
