"""The posterior over one target's sets of inputs, found by visiting the neighbours of the best sets."""

from typing import NamedTuple

import numpy as np

from netcourse.core.arrays import Bools, Floats, Ints
from netcourse.methods.kernels.sigmoid import SHARED, Target, fit_sets, screen

MOST_INPUTS = 10
"""The most inputs that a target has beside its required ones."""

CERTAIN = 1e3
"""Prior log odds that stand for a required input."""

_FITTED_ADDITIONS = 8
_NEGLIGIBLE = 9.0  # in log posterior, below the best set

Members = tuple[int, ...]
Law = tuple[Members, Floats]
"""A set of inputs in rising order, and parameters for it."""


class Odds(NamedTuple):
    """The prior over a target's sets of inputs.

    Attributes:
        each: Each input's log odds; -inf rules it out.
        nodes: How many of the first inputs are other nodes.
        unregulated: Added to the log prior of a set that holds none of those.
        leaning: The sign that is expected of each input's weight, times the log odds that the other sign loses.
    """

    each: Floats
    nodes: int
    unregulated: float
    leaning: Floats

    def lacks_nodes(self, members: Members) -> bool:
        return not members or members[0] >= self.nodes

    def lack_nodes(self, sets: Ints) -> Bools:
        """Sets rise, so their first member tells."""
        return np.asarray((sets[:, 0] < 0) | (sets[:, 0] >= self.nodes))


class Posterior(NamedTuple):
    """Sets in falling order of probability, padded with -1, and their parameters at the mode.

    Attributes:
        inclusion: The probability that each input acts.
        unregulated: The probability that no other node does.
        explored: The probability of the sets whose neighbours were all visited.
    """

    sets: Ints
    modes: Floats
    shares: Floats
    inclusion: Floats
    unregulated: float
    explored: float

    def law(self, rank: int) -> Law:
        members = tuple(member for member in self.sets[rank].tolist() if member >= 0)
        return members, self.modes[rank, : SHARED + len(members)]


def fit_laws(target: Target, laws: list[Law]) -> tuple[Ints, Floats, Floats]:
    """The padded sets, their modes and their log evidence."""
    sets, modes = _padded(laws)
    evidence = np.empty(len(laws))
    fit_sets(target, sets, modes, evidence)
    return sets, modes, evidence


def search(target: Target, candidates: Floats, odds: Odds, seeds: list[Law], visits: int) -> Posterior:
    """Fit the seeds, and then up to `visits` times the neighbours of the best set that has not been visited.

    Args:
        candidates: The first inputs with the shape (points, inputs). They are screened, and only the most promising
            are fitted. Any later input that is allowed is always fitted.
        seeds: Each must hold the required inputs.
    """
    number, log_odds = candidates.shape[1], odds.each
    required = log_odds >= CERTAIN
    most, unscreened = MOST_INPUTS + required.sum(), (number + np.flatnonzero(log_odds[number:] > -np.inf)).tolist()
    prior = np.append(np.where(required, 0, log_odds), 0)
    leans, screened = odds.leaning.any(), np.empty((3, number))
    modes: dict[Members, Floats] = {}
    scores: dict[Members, float] = {}
    waiting: dict[Members, float] = {}
    passed_over = []  # the log posterior of each visited set with each input that was screened and not fitted

    def fit(laws: list[Law]) -> None:
        if laws:
            sets, fitted, evidence = fit_laws(target, laws)
            posterior = evidence + prior[sets].sum(axis=1) + odds.unregulated * odds.lack_nodes(sets)
            if leans:
                posterior += np.minimum(odds.leaning[sets] * np.sign(fitted[:, SHARED:]), 0).sum(axis=1)
            for (members, _), mode, score in zip(laws, fitted, posterior.tolist(), strict=True):
                if score >= scores.get(members, -np.inf):
                    modes[members], scores[members], waiting[members] = mode[: SHARED + len(members)], score, score

    fit(seeds)
    for _ in range(visits):
        members = max(waiting, key=waiting.__getitem__, default=None)
        if members is None or scores[members] < max(scores.values()) - _NEGLIGIBLE:
            break
        del waiting[members]
        mode = modes[members].tolist()
        laws = [
            (members[:k] + members[k + 1 :], mode[: SHARED + k] + mode[SHARED + k + 1 :])
            for k, member in enumerate(members)
            if not required[member]
        ]
        if len(members) < most:
            screen(target, np.array(members, np.int64), modes[members], candidates, screened)
            gains, weights = screened[0] + prior[:number], screened[1]
            gains[[member for member in members if member < number]] = -np.inf
            best = np.argsort(-gains)[:_FITTED_ADDITIONS]
            for added in best[gains[best] > -np.inf].tolist() + [j for j in unscreened if j not in members]:
                k = sum(member < added for member in members)
                start = [*mode[: SHARED + k], weights[added] if added < number else 0, *mode[SHARED + k :]]
                laws.append(((*members[:k], added, *members[k:]), start))
            gains[best] = -np.inf
            gains[: odds.nodes] -= odds.unregulated * odds.lacks_nodes(members)
            passed_over.append((members, scores[members] + np.minimum(gains, 0)))
        fit([law for law in laws if law[0] not in scores])

    order = sorted(scores, key=scores.__getitem__, reverse=True)
    top = scores[order[0]]
    shares = np.exp(np.array([scores[members] for members in order]) - top)
    sets, fitted = _padded([(members, modes[members]) for members in order])
    inclusion = np.bincount(sets.ravel() + 1, np.repeat(shares, sets.shape[1]), len(log_odds) + 1)[1:]
    total, unregulated = shares.sum(), shares @ odds.lack_nodes(sets)
    for members, others in passed_over:
        extra = np.exp(others - top)
        inclusion[:number] += extra
        inclusion[list(members)] += extra.sum()
        total += extra.sum()
        unregulated += extra[odds.nodes :].sum() * odds.lacks_nodes(members)
    explored = 1 - np.exp(np.array(list(waiting.values())) - top).sum() / shares.sum()
    return Posterior(
        sets, fitted, shares / shares.sum(), np.minimum(inclusion / total, 1), unregulated / total, float(explored)
    )


def _padded(laws: list[Law]) -> tuple[Ints, Floats]:
    width = max(len(members) for members, _ in laws) + 1
    sets = np.array([members + (-1,) * (width - len(members)) for members, _ in laws], np.int64)
    modes = np.zeros((len(laws), SHARED + width))
    for row, (_, mode) in zip(modes, laws, strict=True):
        row[: len(mode)] = mode
    return sets, modes
