"""Exhaustive tuning of paper B's methods, on stored fits of single courses.

Oracle tuning picks a setting on the networks that it is then scored on, as the paper does. Held-out tuning picks it on
other networks.
"""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from netcourse.core.arrays import Bools, Floats
from netcourse.evaluation.scores import candidates
from netcourse.methods._pls import prune
from netcourse.methods._voting import votes_needed

VIPS = np.arange(21) / 10
QUANTILES = np.arange(50) / 50
QUORUMS = np.arange(1, 21) / 20
"""These reach every count of votes in a group of up to 20."""


def f_score(predicted: Floats, correct: Floats, edges: Floats, pairs: int) -> Floats:
    """What paper B maximises, from the numbers of calls, of true calls and of true edges."""
    return 2 * correct / np.maximum(predicted + edges, 1)


def f_above_chance(predicted: Floats, correct: Floats, edges: Floats, pairs: int) -> Floats:
    """F, less the mean F of as many calls made at random. Calling every pair gains nothing.

    >>> float(f_above_chance(predicted=6, correct=2, edges=2, pairs=6))
    0.0
    """
    return f_score(predicted, correct - predicted * edges / pairs, edges, pairs)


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

    def part(self, networks: slice = slice(None), courses: slice = slice(None)) -> Candidates:
        """These networks and courses alone."""
        return Candidates(self.options, self.called[:, networks, courses], self.voting[networks, courses])

    def consensus(self, setting: Setting, size: int) -> Bools:
        """The calls of each run of `size` courses, shape (networks, groups, targets, sources)."""
        needed = votes_needed(QUORUMS[setting.quorum], _tally(self.voting, size))
        return _tally(self.called[setting.options], size) >= needed

    def search(
        self, exists: Bools, size: int, merit: Callable[[Floats, Floats, Floats, int], Floats] = f_score
    ) -> Floats:
        """The merit of every setting for each run of `size` courses, shape (options, quorums, networks, groups)."""
        from netcourse.evaluation._vote_counts import count_calls  # Numba is slow to load, and only a search needs it

        _, distinct, inverse = np.unique(votes_needed(QUORUMS, size), return_index=True, return_inverse=True)
        voters, scored = _tally(self.voting, size), candidates(exists.shape[-1])
        needed = np.array([np.where(scored, votes_needed(q, voters), size + 1) for q in QUORUMS[distinct]], np.int16)
        predicted, correct = count_calls(_by_pair(self.called), _by_pair(needed), _by_pair(exists), size)
        edges = (exists & scored).sum(axis=(1, 2), dtype=float)[:, np.newaxis]
        return merit(predicted, correct, edges, int(scored.sum()))[:, inverse]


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
    ranked = np.sort(f_scores.reshape(*f_scores.shape[:2], -1))  # far quicker than np.median on many short rows
    middles = ranked[..., (ranked.shape[2] - 1) // 2] + ranked[..., ranked.shape[2] // 2]
    return best(np.where(middles == middles.max(), f_scores.mean(axis=(2, 3)), -1))


def held_out(f_scores: Floats) -> list[Setting]:
    """For each network, the setting with the greatest mean F over all the others."""
    by_network = np.moveaxis(f_scores.mean(axis=3), 2, 0).copy()
    total = by_network.sum(axis=0)
    return [best((total - own).round(9)) for own in by_network]  # unrounded, `own` would decide between ties


def best(merit: Floats) -> Setting:
    """The first maximum of an array of shape (options, quorums)."""
    return Setting(*divmod(int(merit.argmax()), len(QUORUMS)))


def _by_pair(matrices: NDArray[Any]) -> NDArray[Any]:
    return np.ascontiguousarray(matrices).reshape(*matrices.shape[:-2], -1)


def _tally(ballots: Bools, size: int) -> NDArray[np.int16]:
    """Sum each run of `size` courses, which are the third axis from the end. Those left over do not count."""
    *leading, courses, targets, sources = ballots.shape
    whole = ballots[..., : courses - courses % size, :, :]
    counts: NDArray[np.int16] = whole.reshape(*leading, -1, size, targets, sources).sum(axis=-3, dtype=np.int16)
    return counts
