"""Priors that all targets share, and that are learnt from them. Times are in sampling steps and levels span 0 to 1."""

from dataclasses import dataclass, replace

import numpy as np

from netcourse.core.arrays import Bools, Floats
from netcourse.methods.kernels.sigmoid import SHARED
from netcourse.methods.sparse.search import CERTAIN

_CENTRE = np.log(0.4), 0, 1, 0  # of log rate, low, high and bias
SPREADS = {"low": (0.2, 0.02, 0.06, 0.4), "high": (0.4, 0.15, 0.8), "bias": (4, 1.5, 2.5, 6), "weight": (7, 3, 4.5, 10)}
"""The standard deviations among which the evidence chooses. A fit begins with the first."""

DOSE_WEIGHT = 4.0
_NOISE = 0.03, 0.1, 0.1, 2
_LEAST_NOISE_SPREAD = 1, 0.5, 0.7, 0.7
_REGULATORS = 1.5  # expected of a target
_DENSEST = 0.35
_HUB_EDGES = 0.15  # the edges that a regulator is credited with before any is seen; fewer lets hubs stand out more
DOSE_CHANCE = 0.2
_SELF_CHANCE = 1e-4


@dataclass(frozen=True, eq=False)
class Priors:
    """The inputs are the nodes, then the doses, and then each node's foreseen level, through which it acts on itself.

    Attributes:
        beliefs: What the user knows of each edge, as from `edge_beliefs`.
        centre, spread: As `Target` takes them.
        noise, noise_spread: The mean and sd of the noise law.
        chances: Shape (targets, nodes + doses): the probability that an input acts, where the user has no belief.
    """

    beliefs: Floats
    centre: Floats
    spread: Floats
    noise: Floats
    noise_spread: Floats
    chances: Floats

    @classmethod
    def vague(cls, beliefs: Floats, doses: int) -> "Priors":
        nodes = len(beliefs)
        low, high, bias, weight = (choices[0] for choices in SPREADS.values())
        spread = np.append([1, low, high, bias], np.repeat([weight, DOSE_WEIGHT, weight], [nodes, doses, nodes]))
        chances = np.tile(np.repeat([_density(_open(beliefs)), DOSE_CHANCE], [nodes, doses]), (nodes, 1))
        return cls(beliefs, np.array(_CENTRE), spread, np.log(_NOISE), np.full(4, 1.2), chances)

    def log_odds(self, target: int) -> Floats:
        """Of each input acting on a target."""
        nodes, stated = len(self.beliefs), self.beliefs[target]
        chances = np.append(self.chances[target], np.zeros(nodes))
        chances[:nodes] = np.where(np.isnan(stated), chances[:nodes], stated)
        # Every node decays, so a belief in its own edge only rules self-regulation in or out.
        chances[target], chances[target - nodes] = 0, _SELF_CHANCE * (stated[target] != 0)
        with np.errstate(divide="ignore"):
            return np.asarray(np.minimum(np.log(chances / (1 - chances)), CERTAIN))

    def spread_by(self, name: str, size: float) -> "Priors":
        """With another standard deviation for one of `SPREADS`."""
        nodes, spread = len(self.beliefs), self.spread.copy()
        spread[np.r_[SHARED : SHARED + nodes, -nodes:0] if name == "weight" else 1 + list(SPREADS).index(name)] = size
        return replace(self, spread=spread)

    def pooled(self, log_rates: Floats, noise: Floats) -> "Priors":
        """With rates and noise laws (nodes, 4) like those fitted."""
        rate_spread = np.sqrt((log_rates.var() * len(log_rates) + 0.5) / (len(log_rates) + 1))
        return replace(
            self,
            centre=np.append(np.median(log_rates), self.centre[1:SHARED]),
            spread=np.append(rate_spread, self.spread[1:]),
            noise=np.median(noise, axis=0),
            noise_spread=np.maximum(1.3 * noise.std(axis=0), _LEAST_NOISE_SPREAD),
        )

    def wired_like(self, inclusion: Floats) -> "Priors":
        """With each input about as likely to act on a target as it is on the others: a beta-binomial prior."""
        nodes, unknown = len(self.beliefs), _open(self.beliefs)
        edges, dosed = inclusion[:, :nodes] * unknown, inclusion[:, nodes:-nodes]
        credit = 3 * _REGULATORS
        density = min((edges.sum() + credit) / (unknown.sum() + credit / _density(unknown)), 0.5)
        credit = _HUB_EDGES + 5 / nodes
        hubs = (edges.sum(axis=0) - edges + credit) / (unknown.sum(axis=0) - unknown + credit / density)
        reach = (dosed.sum() + 1) / (dosed.size + 1 / DOSE_CHANCE)
        return replace(self, chances=np.hstack([hubs, np.full(dosed.shape, reach)]))


def _open(beliefs: Floats) -> Bools:
    """The edges between nodes that the user says nothing of."""
    return np.isnan(beliefs) & ~np.eye(len(beliefs), dtype=bool)


def _density(unknown: Bools) -> float:
    return float(min(_REGULATORS / max(unknown.any(axis=0).sum(), 1), _DENSEST))
