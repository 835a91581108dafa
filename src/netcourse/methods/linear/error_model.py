"""Why the data misses the fit of `dlmra-ml`: noise, correlated errors, or shifts between experiments."""

from dataclasses import dataclass, replace

import numpy as np

from netcourse.core.arrays import Bools, Floats
from netcourse.core.dynamics import noise_variance
from netcourse.core.noise_law import LEAST_NOISE, learn_noise
from netcourse.methods.linear.samples import Samples
from netcourse.methods.linear.tuning import TUNING


@dataclass(frozen=True)
class ErrorModel:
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
    def of(
        cls, samples: Samples, errors: Floats, leverage: Floats, uncertainty: Floats | float, seen: Bools
    ) -> ErrorModel:
        """From the errors of the means and their leverages, shape (rows, nodes), as far as they are `seen`.

        The misfit is a generous guess.
        """
        levels = np.hypot(samples.bridged - errors, uncertainty)
        errors = errors * seen
        freedom = seen * samples.fitted * (1 - leverage) * np.minimum(samples.counts, 1)
        squares = samples.counts * errors**2 + seen * samples.scatter
        noise = learn_noise(levels, squares, freedom + seen * samples.repeats, not samples.log)

        standard = errors * np.sqrt(samples.counts / noise_variance(noise, levels))
        total, count = (terms.sum(axis=0) + TUNING.white_noise_weight for terms in (standard**2, freedom))
        products = standard[1:] * standard[:-1]
        products[samples.first[1:-1] - 1] = 0
        correlation = np.clip(products.sum(axis=0) / total - 0.5 / np.sqrt(count), 0, 0.9)
        # Errors that follow one another count as fewer, by the factor for a first-order autoregression.
        inflation = np.maximum(total / count, 1) * (1 + correlation) / (1 - correlation)
        return cls(samples, levels, noise, inflation, 0.3 * np.hypot(*noise))

    def with_misfit(self, squares: Floats, freedom: Floats) -> ErrorModel:
        """Learn the misfit from each node's squared shifts and their degrees of freedom (MacKay's update)."""
        common = (squares.sum() + np.mean((TUNING.usual_misfit * self.size) ** 2)) / (freedom.sum() + 1)
        return replace(self, misfit=np.sqrt((squares + common) / (freedom + 1)).clip(LEAST_NOISE / 10, 0.5))

    @property
    def size(self) -> Floats:
        """Each node's noise at its typical level, as a share of that level."""
        return np.asarray(np.hypot(*self.noise))

    @property
    def variance(self) -> Floats:
        """Of one measurement, with the inflation, shape (rows, nodes)."""
        return np.asarray(noise_variance(self.noise, self.levels) * self.inflation)

    @property
    def weights(self) -> Floats:
        """One over each mean's standard error, shape (rows, nodes)."""
        return np.sqrt(self.samples.counts / self.variance)
