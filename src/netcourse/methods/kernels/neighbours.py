"""Visits the neighbours of a target's best sets of inputs, as in shotgun stochastic search (Hans, Dobra and West 2007).

A neighbour has one input more or less. Here the best set is visited next, so the search needs no random numbers.
"""

from typing import NamedTuple

import numpy as np

from netcourse.core.arrays import Floats, Ints
from netcourse.core.compiled import kernel
from netcourse.methods.kernels.sigmoid import SHARED, Candidates, Target, fit_set, screen

CERTAIN = 1e3
"""Prior log odds that stand for a required input."""

MOST_ADDED = 8
"""Of the screened inputs, so many are fitted in a visit at most."""

NEGLIGIBLE = 9.0
"""In log posterior, below the best set."""

_ALWAYS_ADDED = 2
_PROMISING = 6.0  # in log posterior by the screen, below the best set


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


class Tried(NamedTuple):
    """Room for all that a search finds.

    Attributes:
        sets, modes, scores: A row a set, whose members rise and are padded with -1, and its log posterior.
        visited: The row of each visit, or -1.
        passed_over: For each visit, the log posterior with each candidate that was not fitted.
    """

    sets: Ints
    modes: Floats
    scores: Floats
    visited: Ints
    passed_over: Floats


@kernel
def explore(target: Target, candidates: Candidates, odds: Odds, seeds: int, tried: Tried) -> int:
    """Fit the first rows of `tried`, and visit the best sets in turn. Returns the number of rows that are filled."""
    sets, modes, scores, visited, passed_over = tried
    inputs, number, width = candidates.inputs, len(candidates.inputs), sets.shape[1]
    screened, done = np.empty((3, number)), np.zeros(len(sets), np.bool_)
    count, top = int(np.int64(0)), -np.inf  # a literal would be compiled for by itself
    for row in range(seeds):
        count += _fit_if_new(target, odds, tried, row, count, top)
        top = max(top, scores[count - 1])
    for visit in range(len(visited)):
        best, size = int(np.int64(-1)), 0
        for row in range(count):
            if not done[row] and scores[row] >= top - NEGLIGIBLE and (best < 0 or scores[row] > scores[best]):
                best = row
        if best < 0:
            break
        visited[visit], done[best], members, gains = best, True, sets[best], passed_over[visit]
        while members[size] >= 0:
            size += 1
        for k in range(size):
            if odds.each[members[k]] < CERTAIN:
                count += _fit_if_new(target, odds, tried, _toggle(tried, best, members[k], 0.0, count), count, top)
                top = max(top, scores[count - 1])
        if size + 1 == width:
            continue
        screen(target, members, modes[best], candidates, screened)
        k, first = 0, odds.unregulated * _lacks(odds, members)
        for j in range(number):
            while 0 <= members[k] < inputs[j]:
                k += 1
            gain = screened[0, j] + odds.each[inputs[j]] - first * (inputs[j] < odds.nodes)
            gains[j] = -np.inf if members[k] == inputs[j] else gain
        for added in range(min(MOST_ADDED, number)):
            j = int(np.int64(0))
            for other in range(number):
                j = other if gains[other] > gains[j] else j
            if gains[j] == -np.inf or (added >= _ALWAYS_ADDED and scores[best] + gains[j] < top - _PROMISING):
                break
            row = _toggle(tried, best, inputs[j], screened[1, j], count)
            count += _fit_if_new(target, odds, tried, row, count, top)
            top, gains[j] = max(top, scores[count - 1]), -np.inf
        for j in range(number):
            gains[j] = scores[best] + min(gains[j], 0.0)
        for j in range(inputs[-1] + 1 if number else 0, len(odds.each) if scores[best] > top - 1 else 0):
            if odds.each[j] > -np.inf:
                count += _fit_if_new(target, odds, tried, _toggle(tried, best, j, 0.0, count), count, top)
                top = max(top, scores[count - 1])
    return count


@kernel
def _lacks(odds: Odds, members: Ints) -> bool:
    """Whether a set holds no other node. Sets rise, so their first member tells."""
    return bool(members[0] < 0 or members[0] >= odds.nodes)


@kernel
def _toggle(tried: Tried, source: int, member: int, weight: float, row: int) -> int:
    """Write into `row` the set of the row `source` without this member or, if it lacks it, with it."""
    sets, modes, place, waiting = tried.sets, tried.modes, 0, True
    for i in range(SHARED):
        modes[row, i] = modes[source, i]
    for k in range(sets.shape[1]):
        sets[row, k], modes[row, SHARED + k] = -1, 0.0
    for k in range(sets.shape[1]):
        own = sets[source, k]
        if waiting and (own >= member or own < 0):
            waiting = False
            if own != member:
                sets[row, place], modes[row, SHARED + place], place = member, weight, place + 1
        if own >= 0 and own != member:
            sets[row, place], modes[row, SHARED + place], place = own, modes[source, SHARED + k], place + 1
    return row


@kernel
def _fit_if_new(target: Target, odds: Odds, tried: Tried, row: int, count: int, top: float) -> int:
    """Move a row to follow the `count` fitted ones, and fit it, unless it is among them. Returns the rows gained."""
    sets, modes, width = tried.sets, tried.modes, tried.sets.shape[1]
    for other in range(count):
        k = 0
        while k < width and sets[other, k] == sets[row, k]:
            k += 1
        if k == width:
            return 0
    for i in range(SHARED + width):
        modes[count, i] = modes[row, i]
    score = odds.unregulated * _lacks(odds, sets[row])
    for k in range(width):
        sets[count, k] = member = sets[row, k]
        score += odds.each[member] if member >= 0 and odds.each[member] < CERTAIN else 0.0
    score += fit_set(target, sets[count], modes[count], top - NEGLIGIBLE - score)
    for k in range(width):
        if sets[count, k] >= 0 and odds.leaning[sets[count, k]] * modes[count, SHARED + k] < 0:
            score -= abs(odds.leaning[sets[count, k]])
    tried.scores[count] = score
    return 1
