"""The posterior over one target's sets of inputs."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from netcourse.core.arrays import Floats, Ints
from netcourse.methods.kernels.neighbours import CERTAIN, MOST_ADDED, Odds, Tried, explore
from netcourse.methods.kernels.sigmoid import SHARED, Candidates, Target, fit_set

MOST_INPUTS = 10
"""The most inputs that a target has beside its required ones."""

_MOST_LEADING = 30
_LEADING_SHARE = 0.99

type Members = tuple[int, ...]
type Law = tuple[Members, Floats]
"""A set of inputs in rising order, and parameters for it."""


class Laws(NamedTuple):
    """Rate laws of one target, a row each. Sets are padded with -1, and their weights with 0."""

    sets: Ints
    parameters: Floats

    @classmethod
    def of(cls, laws: Sequence[Law]) -> Laws:
        width = max(len(members) for members, _ in laws) + 1
        sets, parameters = np.full((len(laws), width), -1), np.zeros((len(laws), SHARED + width))
        for row, (members, mode) in enumerate(laws):
            sets[row, : len(members)], parameters[row, : len(mode)] = members, mode
        return cls(sets, parameters)

    def at(self, rows: slice | Ints) -> Laws:
        """These rows, with no more padding than they need."""
        width = max(int((self.sets[rows] >= 0).any(axis=0).sum()), 1)
        return Laws(self.sets[rows, :width].copy(), self.parameters[rows, : SHARED + width].copy())

    def law(self, row: int) -> Law:
        members = tuple(member for member in self.sets[row].tolist() if member >= 0)
        return members, self.parameters[row, : SHARED + len(members)]

    def fitted(self, target: Target) -> tuple[Laws, Floats]:
        """At their modes, and their log evidence."""
        modes = self.parameters.copy()
        evidence = [fit_set(target, members, mode, -np.inf) for members, mode in zip(self.sets, modes, strict=True)]
        return Laws(self.sets, modes), np.array(evidence)


def narrowed(target: Target, inputs: Floats, places: Ints) -> Target:
    """With only these inputs, each under the prior of the original input at its place."""
    spread = np.append(target.spread[:SHARED], target.spread[SHARED:][places])
    return target._replace(inputs=inputs, spread=spread, signs=target.signs[places])


class Posterior(NamedTuple):
    """Laws at their modes, in falling order of their `shares` of the probability.

    Attributes:
        leading: The first laws, which hold nearly all of it.
        inclusion: The probability that each input acts.
        unregulated: The probability that no other node does.
        explored: The probability of the sets whose neighbours were all visited.
    """

    laws: Laws
    leading: Laws
    shares: Floats
    inclusion: Floats
    unregulated: float
    explored: float


def search(target: Target, candidates: Candidates, odds: Odds, seeds: Iterable[Laws], visits: int) -> Posterior:
    """Fit the seeds, and then up to `visits` times the neighbours of the best set that has not been visited.

    Args:
        candidates: They are screened, and only the most promising are fitted. An allowed input that follows the last
            of them is fitted with the best sets.
        seeds: Each must hold the required inputs.
    """
    inputs, width = candidates.inputs, MOST_INPUTS + 1 + np.count_nonzero(odds.each >= CERTAIN)
    later = np.count_nonzero(odds.each[inputs.max(initial=-1) + 1 :] > -np.inf)
    rows = 2 + _MOST_LEADING + visits * (width + MOST_ADDED + later)
    sets, modes, scores, count = np.full((rows, width), -1), np.zeros((rows, SHARED + width)), np.empty(rows), 0
    for own, start in seeds:
        place, count = slice(count, count + len(own)), count + len(own)
        sets[place, : own.shape[1]], modes[place, : start.shape[1]] = own, start
    visited, passed_over = np.full(visits, -1), np.full((visits, len(inputs)), -np.inf)
    count = explore(target, candidates, odds, count, Tried(sets, modes, scores, visited, passed_over))

    visited, top = visited[visited >= 0], scores[:count].max()
    shares, others = np.exp(scores[:count] - top), np.exp(passed_over[: len(visited)] - top)
    lacking = (sets[:count, 0] < 0) | (sets[:count, 0] >= odds.nodes)
    unregulated = shares @ lacking + lacking[visited] @ others[:, inputs >= odds.nodes].sum(axis=1)
    weights = shares + np.bincount(visited, others.sum(axis=1), count)
    inclusion = np.bincount(sets[:count].ravel() + 1, np.repeat(weights, width), len(odds.each) + 1)[1:]
    inclusion[inputs] += others.sum(axis=0)
    total, explored = weights.sum(), float(shares[visited].sum() / shares.sum())

    order = np.argsort(-shares, kind="stable")
    laws, shares = Laws(sets, modes).at(order), shares[order] / shares.sum()
    leading = laws.at(slice(min(np.searchsorted(shares.cumsum(), _LEADING_SHARE) + 1, _MOST_LEADING)))
    return Posterior(laws, leading, shares, np.minimum(inclusion / total, 1), unregulated / total, explored)
