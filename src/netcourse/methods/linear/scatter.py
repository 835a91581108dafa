"""Why the data misses the fit of `dlmra-ml`: noise, correlated errors, or shifts between experiments."""

from dataclasses import dataclass, replace

import numpy as np

from netcourse.core.arrays import Floats
from netcourse.core.dynamics import noise_variance
from netcourse.methods.linear.noise import LEAST_NOISE, learn_noise
from netcourse.methods.linear.samples import Samples

_USUAL_MISFIT = 0.1  # as a share of the noise: what is assumed where the design cannot show any
_CAUTION = 4.0  # degrees of freedom with which "white noise of the expected size" enters each node's estimates


@dataclass(frozen=True)
class Scatter:
    """What has been learnt about the errors.

    Attributes:
        levels: The size of each fitted level, widened by its uncertainty, so that none near 0 is taken for exact.
        noise: The law of one measurement's noise, shape (2, nodes).
        inflation: By how much each node's lack of fit, and the correlation of its errors, raise that variance.
        misfit: The standard deviation of each node's shifts in production, over its speed.
    """

    samples: Samples
    levels: Floats
    noise: Floats
    inflation: Floats
    misfit: Floats

    @classmethod
    def of(cls, samples: Samples, errors: Floats, leverage: Floats, uncertainty: Floats | float) -> Scatter:
        """From the errors of the means and their leverages, shape (rows, nodes). The misfit is a generous guess."""
        levels = np.hypot(samples.bridged - errors, uncertainty)
        freedom, repeats = samples.fitted * (1 - leverage), np.maximum(samples.counts - 1, 0)
        squares = samples.counts * errors**2 + samples.scatter
        noise = learn_noise(levels, squares, freedom + repeats, samples.data.scale == "linear")

        standard = errors * np.sqrt(samples.counts / noise_variance(noise, levels))
        total, count = (standard**2).sum(axis=0) + _CAUTION, freedom.sum(axis=0) + _CAUTION
        products = standard[1:] * standard[:-1]
        products[samples.first[1:-1] - 1] = 0
        correlation = np.clip(products.sum(axis=0) / total - 0.5 / np.sqrt(count), 0, 0.9)
        # Errors that follow one another count as fewer, by the factor for a first-order autoregression.
        inflation = np.maximum(total / count, 1) * (1 + correlation) / (1 - correlation)
        return cls(samples, levels, noise, inflation, 0.3 * np.hypot(*noise))

    def with_misfit(self, squares: Floats, freedom: Floats) -> Scatter:
        """Learn the misfit from each node's squared shifts and their degrees of freedom (MacKay's update)."""
        common = (squares.sum() + np.mean((_USUAL_MISFIT * self.size) ** 2)) / (freedom.sum() + 1)
        return replace(self, misfit=np.sqrt((squares + common) / (freedom + 1)).clip(LEAST_NOISE / 10, 0.5))

    @property
    def size(self) -> Floats:
        """Each node's noise at its typical level, as a share of that level."""
        return np.asarray(np.hypot(*self.noise))

    @property
    def weights(self) -> Floats:
        """One over each mean's standard error, shape (rows, nodes)."""
        return np.sqrt(self.samples.counts / (noise_variance(self.noise, self.levels) * self.inflation))
