"""Lean on the measured courses where a model misses them.

    prediction = shrinkage × model + a regression of what that leaves in like experiments + carry × the first miss

The regression is a Gaussian process over experiments, at each time and for each node. Its covariance adds up the terms
of `likeness`. Their sizes, the shrinkage and the carry are those that best predict each course from the others, which
takes no refit (Rasmussen and Williams 2006, section 5.4.2). Arrays have the shape (courses, times, nodes).
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from netcourse.core.arrays import Bools, Floats
from netcourse.core.prediction.courses import interpolated
from netcourse.core.prediction.likeness import TERMS, Traits, alike_times, covariance_terms


@dataclass(frozen=True)
class Tuning:
    """`benchmarks.measured` scores these. Variances are relative to that of a course's own part.

    Attributes:
        common: The variance of the part that all courses share: so wide that the data alone set it.
        sizes: The variances that are tried for each other term.
        node_weight, pooled_weight: How far a course's worth of error, in one node and in all, favours a covariance.
        pooling: A node's shrinkage and carry lean on those of all nodes as if on this many courses.
        panel_contexts, panel_ridge: The fewest contexts of a `Panel`, and how many its prior of no slope counts for.
        effect_ridge: How many courses the prior of no effect counts for, when `Precedents` tells interventions apart.
    """

    common: float = 1e3
    sizes: tuple[float, ...] = (0, 0.1, 0.3, 1, 3, 10, 30, 100)
    sweeps: int = 2
    node_weight: float = 0.5
    pooled_weight: float = 1.0
    pooling: float = 20.0
    most_covariances: int = 12
    most_searched: int = 300
    panel_contexts: int = 10
    panel_ridge: float = 20.0
    effect_ridge: float = 0.1


TUNING = Tuning()


@dataclass(frozen=True, eq=False)
class Evidence:
    """The measured courses beside the model's, at common `times`, with no gaps.

    Attributes:
        scored: Which values were measured, and were not given to the model.
    """

    times: Floats
    measured: Floats
    modelled: Floats
    scored: Bools
    traits: Traits

    @cached_property
    def groups(self) -> list[tuple[list[int], Floats]]:
        """Times that share their covariance, with its terms."""
        return [(rows, covariance_terms(self.traits, self.traits, rows[0])) for rows in alike_times(self.traits)]

    def sample(self, most: int) -> Evidence:
        """At most so many courses, in whole contexts as far as they go. An inverse takes the cube of their number."""
        if len(self.measured) <= most:
            return self
        shuffled = np.random.default_rng(0).permutation(len(self.measured))
        rows = shuffled[np.argsort(self.traits.context[shuffled], kind="stable")[:most]]
        traits = Traits._make(each[rows] for each in self.traits)
        return Evidence(self.times, self.measured[rows], self.modelled[rows], self.scored[rows], traits)

    def precisions(self, sizes: Floats) -> list[Floats]:
        """The inverse covariance in each of the `groups`."""
        own = np.eye(len(self.measured)) + TUNING.common
        return [np.linalg.inv(own + np.tensordot(sizes, terms, 1)).astype(float) for _, terms in self.groups]

    def left_out(self, precisions: list[Floats]) -> tuple[Floats, Floats, Floats]:
        """What the other courses leave of each one's measured and modelled values, and the variance of that."""
        measured, modelled = np.empty((2, *self.measured.shape))
        variance = np.empty((*self.measured.shape[:2], 1))
        for (rows, _), precision in zip(self.groups, precisions, strict=True):
            weights = precision / precision.diagonal()[:, np.newaxis]
            measured[:, rows] = np.tensordot(weights, self.measured[:, rows], 1)
            modelled[:, rows] = np.tensordot(weights, self.modelled[:, rows], 1)
            variance[:, rows] = 1 / precision.diagonal()[:, np.newaxis, np.newaxis]
        return measured, modelled, variance


class _Regression(NamedTuple):
    shrinkage: Floats
    carry: Floats
    errors: Floats


@dataclass(frozen=True, eq=False)
class Correction:
    """A fitted regression. Each node averages over a few covariances.

    Attributes:
        sizes, shares: The covariances, shape (covariances, terms), and their weights (covariances, nodes).
        precisions: For each group of times, shape (covariances, courses, courses).
        shrinkage: The share of the model's own response that is kept, shape (nodes,).
        carry: The share of the miss at the first sample that lasts, shape (times, nodes).
        errors, variances: Of each course when predicted from the others; the variance is relative.
    """

    evidence: Evidence
    sizes: Floats
    shares: Floats
    precisions: list[Floats]
    shrinkage: Floats
    carry: Floats
    errors: Floats
    variances: Floats

    @property
    def error_ratio(self) -> float:
        """The root mean square of the `errors`, over that of the model alone."""
        scored, missed = self.evidence.scored, self.evidence.measured - self.evidence.modelled
        return float(np.linalg.norm(self.errors[scored]) / (np.linalg.norm(missed[scored]) + 1e-12))

    @cached_property
    def residuals(self) -> Floats:
        """What the shrunken model leaves."""
        return self.evidence.measured - self.shrinkage * self.evidence.modelled

    def predict(self, traits: Traits, times: Floats, modelled: Floats) -> tuple[Floats, Floats]:
        """The levels of a few experiments (experiments, times, nodes) before the carry, and their relative covariance.

        That has the shape (experiments, experiments, times, nodes), and leaves out each one's own part, which is 1.
        """
        evidence, size = self.evidence, len(self.shrinkage)
        by_time = self.residuals.swapaxes(0, 1).reshape(len(evidence.times), -1)
        residuals = interpolated(times, evidence.times, by_time).reshape(len(times), -1, size)
        later = np.searchsorted(evidence.times, times).clip(max=len(evidence.times) - 1)
        levels, covariance = self.shrinkage * modelled, np.empty((len(modelled), *modelled.shape))
        for (rows, _), precisions in zip(evidence.groups, self.precisions, strict=True):
            known = evidence.traits._replace(exposure=evidence.traits.exposure[:, rows[:1]])
            for alike in alike_times(traits):
                if not len(at := np.array(alike)[np.isin(later[alike], rows)]):
                    continue
                asked = traits._replace(exposure=traits.exposure[:, at[:1]])
                cross, prior = (
                    TUNING.common + np.tensordot(self.sizes, covariance_terms(asked, other, 0), 1)
                    for other in (known, asked)
                )
                weights = cross @ precisions
                levels[:, at] += np.einsum("ecn,tcn->etn", weights.transpose(1, 2, 0) @ self.shares, residuals[at])
                covariance[:, :, at] = ((prior - weights @ cross.mT).transpose(1, 2, 0) @ self.shares)[:, :, None]
        return levels, covariance


def fit_correction(evidence: Evidence) -> Correction:
    """Search the sizes one term at a time, and then weigh the covariances that were tried for each node."""
    losses = dict(_search(evidence.sample(TUNING.most_searched)))
    sizes, loss = np.array(list(losses)), np.array(list(losses.values()))
    merit = -len(evidence.measured) * (TUNING.node_weight * loss + TUNING.pooled_weight * loss.mean(axis=1)[:, None])
    shares = np.exp(merit - merit.max(axis=0))
    kept = np.argsort(-(shares / shares.sum(axis=0)).sum(axis=1), kind="stable")[: TUNING.most_covariances]
    shares = np.exp(merit[kept] - merit[kept].max(axis=0))
    shares /= shares.sum(axis=0)

    precisions = [evidence.precisions(each) for each in sizes[kept]]
    measured, modelled, variances = mixed = np.zeros((3, *evidence.measured.shape))
    for share, each in zip(shares, precisions, strict=True):
        for total, part in zip(mixed, evidence.left_out(each), strict=True):
            total += share * part
    by_group = [np.array(group) for group in zip(*precisions, strict=True)]
    return Correction(evidence, sizes[kept], shares, by_group, *_regress(evidence, measured, modelled), variances)


def _search(evidence: Evidence) -> Iterator[tuple[tuple[float, ...], Floats]]:
    """Each covariance that is tried, with each node's log mean squared error under it."""
    varying = [term for term in range(len(TERMS)) if any(np.ptp(terms[term]) > 1e-9 for _, terms in evidence.groups)]
    best = tuple(float(term in varying) for term in range(len(TERMS)))
    tried = {best: _loss(evidence, best)}
    for term in varying * TUNING.sweeps if len(evidence.measured) > 2 else ():
        for size in TUNING.sizes:
            if (sizes := (*best[:term], size, *best[term + 1 :])) not in tried:
                tried[sizes] = _loss(evidence, sizes)
        best = min(tried, key=lambda sizes: tried[sizes].mean())
    yield from tried.items()


def _loss(evidence: Evidence, sizes: tuple[float, ...]) -> Floats:
    errors = _regress(evidence, *evidence.left_out(evidence.precisions(np.array(sizes)))[:2]).errors
    squares = (errors**2 * evidence.scored).sum(axis=(0, 1)) / evidence.scored.sum(axis=(0, 1)).clip(1)
    return np.asarray(np.log(squares + 1e-12))


def _regress(evidence: Evidence, measured: Floats, modelled: Floats) -> _Regression:
    """The shrinkage and the carry by least squares, in turn, from what the other courses leave."""
    scored, carry = evidence.scored, np.zeros(measured.shape[1:])
    for _ in range(2 if (from_start := bool(evidence.traits.start.shape[1])) else 1):
        left, model = (scored * (each - carry * each[:, :1]) for each in (measured, modelled))
        shrinkage = _slopes(np.einsum("ctn,ctn->n", left, model), np.einsum("ctn,ctn->n", model, model), len(scored))
        errors = measured - shrinkage * modelled
        if from_start:
            first = scored * errors[:, :1]
            carry = _slopes(
                np.einsum("ctn,ctn->tn", errors, first), np.einsum("ctn,ctn->tn", first, first), len(scored)
            )
            carry[0] = 1
            errors = errors - carry * errors[:, :1]
    return _Regression(shrinkage, carry, errors)


def _slopes(products: Floats, squares: Floats, courses: int) -> Floats:
    """Each node's slope, from 0 to 1, drawn toward that of all nodes, which are on the last axis."""
    typical = squares.mean(axis=-1, keepdims=True) + 1e-12
    pooled, weight = products.mean(axis=-1, keepdims=True) / typical, TUNING.pooling / courses * typical
    return np.asarray(np.clip((products + weight * pooled) / (squares + weight), 0, 1))
