"""Exhaustive tuning of paper B's methods, on stored fits of single courses.

Oracle tuning picks a setting on the networks that it is then scored on, as the paper does. Held-out tuning picks it on
other networks.
"""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from netcourse.core.arrays import Bools, Floats
from netcourse.evaluation.scores import score_calls
from netcourse.methods._pls import prune
from netcourse.methods._voting import votes_needed

VIPS = np.arange(21) / 10
QUANTILES = np.arange(50) / 50
QUORUMS = np.arange(1, 21) / 20
"""These reach every count of votes in a group of up to 20."""

_CELLS_AT_ONCE = 2**22


def f_score(called: Bools, exists: Bools) -> Floats:
    """What paper B maximises."""
    return score_calls(called, exists).f


def f_above_chance(called: Bools, exists: Bools) -> Floats:
    """F, less the mean F of as many calls made at random. Calling every pair gains nothing.

    >>> float(f_above_chance(np.ones((3, 3), bool), np.eye(3, k=-1, dtype=bool)))
    0.0
    """
    calls, every_pair = score_calls(called, exists), score_calls(np.ones_like(exists), exists)
    return calls.f - 2 * calls.predicted * every_pair.ppv / np.maximum(calls.predicted + every_pair.correct, 1)


class Setting(NamedTuple):
    """A position in `Candidates.options` and one in `QUORUMS`."""

    options: int
    quorum: int


class Candidates(NamedTuple):
    """What each course calls under each choice of a method's options.

    Attributes:
        called: Shape (options, networks, courses, targets, sources).
        voting: Where a course does not abstain, shape (networks, courses, targets, sources).
    """

    options: list[dict[str, float]]
    called: Bools
    voting: Bools

    def values(self, setting: Setting) -> dict[str, float]:
        """The keywords with which `netcourse.infer` makes the same calls."""
        return self.options[setting.options] | {"quorum": float(QUORUMS[setting.quorum])}

    def find(self, values: Mapping[str, float]) -> Setting:
        """The setting that is nearest to these keywords."""
        gaps = [sum(abs(value - values[name]) for name, value in options.items()) for options in self.options]
        return Setting(int(np.argmin(gaps)), int(np.abs(QUORUMS - values["quorum"]).argmin()))

    def first(self, courses: int) -> Candidates:
        """The first courses of each network alone."""
        return Candidates(self.options, self.called[:, :, :courses], self.voting[:, :courses])

    def consensus(self, setting: Setting, size: int) -> Bools:
        """The calls of each run of `size` courses, shape (networks, groups, targets, sources)."""
        needed = votes_needed(QUORUMS[setting.quorum], _tally(self.voting, size))
        return _tally(self.called[setting.options], size) >= needed

    def search(self, exists: Bools, size: int, merit: Callable[[Bools, Bools], Floats] = f_score) -> Floats:
        """The merit of every setting for each run of `size` courses, shape (options, quorums, networks, groups)."""
        _, distinct, inverse = np.unique(votes_needed(QUORUMS, size), return_index=True, return_inverse=True)
        voters = _tally(self.voting, size)
        needed = np.array([votes_needed(quorum, voters) for quorum in QUORUMS[distinct]], np.int16)
        parts = np.array_split(self.called, min(1 + self.called.size // _CELLS_AT_ONCE, len(self.called)))
        scores = [merit(_tally(part, size)[:, np.newaxis] >= needed, exists[:, np.newaxis]) for part in parts]
        return np.concatenate(scores)[:, inverse]


def projection_candidates(coefficient: Floats, importance: Floats) -> Candidates:
    """From the standardised weights and the scores of a PLS method, each of shape (networks, courses, nodes, nodes)."""
    options = [{"vip": vip, "quantile": quantile} for vip in VIPS.tolist() for quantile in QUANTILES.tolist()]
    called = np.concatenate([prune(coefficient, importance, vip, QUANTILES) for vip in VIPS])
    return Candidates(options, called, np.isfinite(importance))


def tsni_candidates(evidence: Floats, restk: int) -> Candidates:
    """From the scores of `tsni-integral` at its largest `restk`, which hold the calls under every smaller one."""
    caps = range(1, restk + 1)
    return Candidates([{"restk": k} for k in caps], np.array([evidence >= 1 / k for k in caps]), np.isfinite(evidence))


def oracle(f_scores: Floats) -> Setting:
    """The paper's choice: the greatest median F. The mean breaks ties."""
    median = np.median(f_scores, axis=(2, 3))
    return best(np.where(median == median.max(), f_scores.mean(axis=(2, 3)), -1))


def held_out(f_scores: Floats) -> list[Setting]:
    """For each network, the setting with the greatest mean F over all the others."""
    by_network = np.moveaxis(f_scores.mean(axis=3), 2, 0).copy()
    total = by_network.sum(axis=0)
    return [best((total - own).round(9)) for own in by_network]  # unrounded, `own` would decide between ties


def best(merit: Floats) -> Setting:
    """The first maximum of an array of shape (options, quorums)."""
    return Setting(*divmod(int(merit.argmax()), len(QUORUMS)))


def _tally(ballots: Bools, size: int) -> NDArray[np.int16]:
    """Sum each run of `size` courses, which are the third axis from the end. Those left over do not count."""
    *leading, courses, targets, sources = ballots.shape
    whole = ballots[..., : courses - courses % size, :, :]
    counts: NDArray[np.int16] = whole.reshape(*leading, -1, size, targets, sources).sum(axis=-3, dtype=np.int16)
    return counts
