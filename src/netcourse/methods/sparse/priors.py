"""Priors on the parameters, learnt from all targets. Times are in sampling steps and levels span 0 to 1."""

from dataclasses import dataclass, replace

import numpy as np

from netcourse.core.arrays import Floats
from netcourse.methods.kernels.sigmoid import SHARED

SPREADS = {
    "low": (0.2, 0.004, 0.02, 0.06, 0.4),
    "high": (0.4, 0.15, 0.8),
    "bias": (4, 1.5, 2.5, 6),
    "weight": (7, 3, 4.5, 10),
}
"""The standard deviations among which the evidence chooses. A fit begins with the first."""

DOSE_WEIGHT = 4.0
_CENTRE = np.log(0.4), 0, 1, 0, 0  # of log rate, low, high, bias and synergy
_SYNERGY = 0.5
_NOISE = 0.03, 0.1, 0.1, 2
_LEAST_NOISE_SPREAD = 1, 0.5, 0.7, 0.7


@dataclass(frozen=True, eq=False)
class Priors:
    """What a target's parameters are expected to be.

    Attributes:
        centre, spread: As `Target` takes them, with the inputs in the order of `Wiring`.
        noise, noise_spread: The mean and sd of the noise law.
    """

    nodes: int
    centre: Floats
    spread: Floats
    noise: Floats
    noise_spread: Floats

    @classmethod
    def vague(cls, nodes: int, doses: int) -> Priors:
        low, high, bias, weight = (choices[0] for choices in SPREADS.values())
        weights = np.repeat([weight, DOSE_WEIGHT, weight], [nodes, doses, nodes])
        spread = np.append([1, low, high, bias, _SYNERGY], weights)
        return cls(nodes, np.array(_CENTRE), spread, np.log(_NOISE), np.full(len(_NOISE), 1.2))

    def spread_by(self, name: str, size: float) -> Priors:
        """With another standard deviation for one of `SPREADS`."""
        weights, spread = np.r_[SHARED : SHARED + self.nodes, -self.nodes : 0], self.spread.copy()
        spread[weights if name == "weight" else 1 + list(SPREADS).index(name)] = size
        return replace(self, spread=spread)

    def pooled(self, log_rates: Floats, noise: Floats) -> Priors:
        """With rates and noise laws (nodes, sizes) like those fitted."""
        rate_spread = np.sqrt((log_rates.var() * len(log_rates) + 0.5) / (len(log_rates) + 1))
        return replace(
            self,
            centre=np.append(np.median(log_rates), self.centre[1:SHARED]),
            spread=np.append(rate_spread, self.spread[1:]),
            noise=np.median(noise, axis=0),
            noise_spread=np.maximum(1.3 * noise.std(axis=0), _LEAST_NOISE_SPREAD),
        )
