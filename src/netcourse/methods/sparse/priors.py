"""Priors on the parameters, learnt from all targets. Times are in sampling steps and levels span 0 to 1."""

from dataclasses import dataclass, replace

import numpy as np

from netcourse.core.arrays import Floats, Ints
from netcourse.methods.kernels.kalman import COUNTING
from netcourse.methods.kernels.sigmoid import BIAS, HIGH, LOG_RATE, LOW, SHARED
from netcourse.methods.sparse.inputs import Layout
from netcourse.methods.sparse.tuning import Tuning

_FIRST_NOISE_SPREAD = 1.2
_FIRST_OUTLIERS = 0.99, 0.008, 0.002
_OUTLIER_CREDIT = 30.0  # values' worth of evidence for those shares
_BESIDE_REPLICATES = 0.3  # of the usual noise: what is expected on top of the scatter that replicates show


@dataclass(frozen=True, eq=False)
class Priors:
    """What a target's parameters are expected to be.

    Attributes:
        centre, spread: As `Target` takes them.
        noise: The mean and sd of the noise law, shape (2, parts).
        outlier_shares: Of the values with usual, large and gross errors.
        size_shares: How common each size of each random effect is, or None until that is learnt.
    """

    layout: Layout
    centre: Floats
    spread: Floats
    noise: Floats
    outlier_shares: Floats
    size_shares: Floats | None = None

    @classmethod
    def vague(cls, layout: Layout, replicated: bool, tuning: Tuning) -> Priors:
        weights = np.full(layout.size, float(tuning.weight_spreads[0]))
        weights[layout.treatments] = tuning.treatment_spread
        shared = [1, tuning.low_spreads[0], tuning.high_spreads[0], tuning.bias_spreads[0], tuning.synergy_spread]
        noise = np.array([np.log(tuning.first_noise), np.full(len(tuning.first_noise), _FIRST_NOISE_SPREAD)])
        noise[0, : COUNTING + 1] += np.log(_BESIDE_REPLICATES) * replicated
        centre = np.array([np.log(tuning.first_rate), 0, 1, 0, 0])
        return cls(layout, centre, np.append(shared, weights), noise, np.array(_FIRST_OUTLIERS))

    def spread_choices(self, tuning: Tuning) -> list[tuple[Ints, tuple[float, ...]]]:
        """The places in `spread` that share a learnt standard deviation, each with the values to choose from."""
        weights = SHARED + np.delete(np.arange(self.layout.size), self.layout.treatments)
        places = np.array([LOW]), np.array([HIGH]), np.array([BIAS]), weights
        sizes = tuning.low_spreads, tuning.high_spreads, tuning.bias_spreads, tuning.weight_spreads
        return list(zip(places, sizes, strict=True))

    def with_spread(self, places: Ints, size: float) -> Priors:
        spread = self.spread.copy()
        spread[places] = size
        return replace(self, spread=spread)

    def pooled(self, log_rates: Floats, noise: Floats, outliers: Floats, tuning: Tuning) -> Priors:
        """With rates, noise laws (nodes, parts) and counts of outliers like those fitted."""
        centre, spread = self.centre.copy(), self.spread.copy()
        centre[LOG_RATE] = min(np.median(log_rates), np.log(tuning.fastest))
        spread[LOG_RATE] = np.sqrt((((log_rates - centre[LOG_RATE]) ** 2).sum() + 0.5) / (len(log_rates) + 1))
        spread[LOG_RATE] = min(spread[LOG_RATE], 1)
        noise = np.array([np.median(noise, axis=0), np.maximum(1.3 * noise.std(axis=0), tuning.least_noise_spread)])
        shares = (outliers + _OUTLIER_CREDIT * np.array(_FIRST_OUTLIERS)) / (outliers.sum() + _OUTLIER_CREDIT)
        return replace(self, centre=centre, spread=spread, noise=noise, outlier_shares=shares)
