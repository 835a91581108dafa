"""Factors by which a laboratory multiplies many measurements at once, and how much each kind of them varies."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from netcourse.core.arrays import Bools, Floats, Ints
from netcourse.methods.linear.tuning import TUNING

_SIZES = np.append(0, np.geomspace(0.002, 1.5, 60))


class Nuisances(NamedTuple):
    """The standard deviation of the logarithm of each kind of factor."""

    course: float
    course_and_node: float
    replicate_and_node: float
    batch_and_node: float
    loading: float

    def of_means(self, replicates: float) -> float:
        """That of the gain per course and node, as the mean of so many replicates has it."""
        return float(np.sqrt(self.course_and_node**2 + self.replicate_and_node**2 / replicates))


NAMES = (
    "gain per course",
    "gain per course and node",
    "gain per replicate and node",
    "gain per batch and node",
    "loading per sample",
)
"""What users are told for each field of `Nuisances`."""


class Estimates(NamedTuple):
    """What the data says of some factors, if each in turn is freed from its prior.

    Attributes:
        values, variances: Each factor's estimate, and the variance of its error.
        freedom: How much each counts, since contrasts between replicates are not independent.
    """

    values: Floats
    variances: Floats
    freedom: Floats | Bools

    @classmethod
    def from_posterior(cls, means: Floats, learnt: Floats, size: float) -> Estimates:
        """Divide out a prior of standard deviation `size`, in whose units the posterior has the variance 1 - learnt."""
        learnt = learnt.clip(1e-12, 1)
        return cls(size * means / learnt, size**2 * (1 - learnt) / learnt + 1e-20, learnt > 1e-12)


class Factors(NamedTuple):
    """The posterior of some factors, in units of their prior spread.

    Attributes:
        covariance: If the shared parameters were known.
        slopes: How the means move with the shared parameters.
    """

    means: Floats
    covariance: Floats
    slopes: Floats


def pooled(parts: Sequence[Factors], root: Floats, size: float, known_variance: float = 0) -> Estimates:
    """Correlated factors as a number of independent ones that give the same score and Fisher information.

    Args:
        root: Its product with its transpose is the covariance of the shared parameters.
        size: The factors' prior spread.
        known_variance: The part of its square that has another source.
    """
    moved = np.vstack([part.slopes for part in parts]) @ root
    trace, squares = -np.sum(moved**2), np.sum((moved @ moved.T if len(moved) < len(root) else moved.T @ moved) ** 2)
    for part, own in zip(parts, np.split(moved, len(parts)), strict=True):
        learnt = np.eye(len(own)) - part.covariance
        trace, squares = trace + learnt.trace(), squares + np.sum(learnt**2) - 2 * np.sum(learnt @ own * own)
    if not (trace > 1e-6 and squares > 1e-14):
        return Estimates(np.zeros(1), np.ones(1), np.zeros(1))
    learnt_each = min(squares / trace, 1)
    count = trace / learnt_each
    typical = np.sqrt(sum(part.means @ part.means for part in parts) / count)
    values, variances, _ = Estimates.from_posterior(np.array([typical]), np.array([learnt_each]), size)
    return Estimates(values, variances + known_variance, np.array([count]))


def learn_size(estimates: Sequence[Estimates]) -> float:
    """The posterior mean of the factors' standard deviation, under a prior that is 0 or else log-normal."""
    if not any(part.freedom.any() for part in estimates):
        return 0.0
    slab = softmax(-(np.log(_SIZES[1:] / TUNING.nuisance_size) ** 2) / 2)
    evidence = np.log(np.append(TUNING.nuisance_absent, (1 - TUNING.nuisance_absent) * slab))
    values, variances, freedom = (np.concatenate(parts, axis=None) for parts in zip(*estimates, strict=True))
    total = variances + _SIZES[:, np.newaxis] ** 2
    evidence -= (np.log(total) + values**2 / total) @ freedom / 2
    return float(softmax(evidence) @ _SIZES)


class Loading:
    """Whitens errors that share one loading factor in each sample, in time that is linear in their number.

    With effects u, a sample's weighted errors have the covariance I + u uᵀ, whose inverse root is I - a u uᵀ.
    Arrays have a row a value, and the values of one sample stand together.
    """

    def __init__(self, effects: Floats, per_sample: Ints):
        counts = per_sample[per_sample > 0]
        self.effects, self._counts, self._first = effects, counts, np.cumsum(counts) - counts
        self.strength = np.add.reduceat(effects**2, self._first)
        self._root = np.sqrt(1 + self.strength)

    def estimate(self, whitened: Floats) -> Floats:
        """Each sample's factor, in units of its prior spread."""
        return np.asarray(np.add.reduceat(whitened.T * self.effects, self._first, axis=-1) / self._root).T

    def whiten(self, errors: Floats) -> Floats:
        """Whitening twice gives what is left of the errors once the factors are taken out."""
        shared = np.repeat(self.estimate(errors).T / (1 + self._root), self._counts, axis=-1)
        return np.asarray(errors - (shared * self.effects).T)

    @property
    def leverage(self) -> Floats:
        """Each value's, if the factors were all that is fitted."""
        return np.asarray(self.effects**2 / np.repeat(1 + self.strength, self._counts))
