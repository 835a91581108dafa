"""Whether an edge is the same in all contexts.

The search can describe one difference in many ways, as a shared weight and departures from it, and so spreads the
evidence thin. Here each probable edge is fitted again under accounts that exclude each other: one weight for all
contexts, a weight in only some of them, or two weights for two groups. How many edges differ is learnt from all.
"""

from collections.abc import Iterator
from itertools import product
from math import comb
from typing import NamedTuple

import numpy as np
from scipy.special import logsumexp, softmax

from netcourse.core.arrays import Floats, Ints
from netcourse.core.network import ContextEdges
from netcourse.core.parallel import thread_map
from netcourse.methods.kernels.sigmoid import SHARED
from netcourse.methods.sparse.fitting import SparseFit
from netcourse.methods.sparse.rounds import Round
from netcourse.methods.sparse.search import Laws, narrowed
from netcourse.methods.sparse.weights import index_gains

_TESTED = 0.3  # the probability from which an edge is tested
_MOST_ENUMERATED = 6  # contexts; more are grouped in the order of their weights
_CLEAR = 2 / 3  # of its largest weight; a flaw of the rate law can change an edge by less


class Accounts(NamedTuple):
    """A row for each account of one edge. The first gives all contexts one weight.

    Attributes:
        groups: Shape (accounts, contexts): which of the weights 1 and 2 each context has, or 0 for none.
        weights: The same shape, as derivatives on the grid.
        evidence: Logarithms, with each account's prior share among those that differ.
    """

    groups: Ints
    weights: Floats
    evidence: Floats


def context_edges(fit: SparseFit, score: Floats, weight: Floats) -> ContextEdges:
    """Given the score of each edge, and its weight in each context under the search's own laws."""
    state, contexts, tuning = fit.last, fit.last.layout.contexts, fit.last.tuning
    if not contexts:
        return ContextEdges(weight, score + 0 * weight, np.full((1, 1, *score.shape), np.nan))
    edges = np.argwhere(fit.explaining * ~np.eye(len(score), dtype=bool) > _TESTED)
    found = thread_map(lambda edge: _accounts(state, *edge), edges.tolist())
    leads = np.array([logsumexp(each.evidence[1:]) - each.evidence[0] for each in found])
    chances = np.array(tuning.differing_shares)
    likelihood = np.logaddexp(np.log1p(-chances), np.log(chances) + leads[:, np.newaxis])
    chance = softmax(score[*edges.T] @ likelihood) @ chances

    exists = np.minimum(score, fit.explaining * fit.direction.causal) * ~np.eye(len(score), dtype=bool)
    differs = chance * exists * ~np.eye(contexts, dtype=bool)[..., np.newaxis, np.newaxis]
    weight, within, units = weight.copy(), score + 0 * weight, state.grid.units
    for (target, source), (groups, weights, evidence) in zip(edges.tolist(), found, strict=True):
        shares = softmax(evidence + np.log(np.where(np.arange(len(evidence)), chance, 1 - chance)))
        apart = np.abs(weights[:, :, np.newaxis] - weights[:, np.newaxis])
        clear = np.maximum(_CLEAR * np.abs(weights).max(axis=1), tuning.least_difference * state.nodes[target].rate)
        unlike = np.minimum(apart.T / clear, 1)
        unlike *= (groups[:, :, np.newaxis] != groups[:, np.newaxis]).T
        differs[..., target, source] = exists[target, source] * (unlike @ shares)
        within[:, target, source] *= shares @ (groups > 0)
        scale = fit.explaining[target, source] * units[target] / units[source] / state.grid.time_unit
        weight[:, target, source] = scale * shares @ weights
    return ContextEdges(weight, within, differs)


def _accounts(state: Round, target: int, source: int) -> Accounts:
    """In the target's best law that holds the source, with all its other terms as they are."""
    grid, layout, laws = state.grid, state.layout, state.posteriors[target].laws
    contexts, problem = layout.contexts, state.target(state.nodes[target])
    members, mode = laws.law(int((layout.source_of[laws.sets] == source).any(axis=1).argmax()))
    kept, start = np.array(members, int), mode[SHARED:]
    own = layout.source_of[kept] == source
    acts = (layout.scope[kept[own]] < 0) | (layout.scope[kept[own]] == np.arange(contexts)[:, np.newaxis])
    kept, states = kept[~own], (grid.context == np.arange(contexts)[:, np.newaxis]) * grid.sampled
    slopes = states * state.input_slopes[source] / states.sum(axis=1, keepdims=True)

    def fitted(groups: Ints, shared: Floats, first: Floats) -> tuple[float, Floats, Floats]:
        """The log evidence, the mode, and the derivative in each context. `first` is each context's first weight."""
        within = groups == np.arange(1, groups.max() + 1)[:, np.newaxis]
        inputs = np.vstack([state.inputs[kept], state.inputs[source] * within[:, grid.context]])
        places = np.append(kept, np.full(len(within), source))
        law = Laws.of([(tuple(range(len(places))), np.append(shared, within @ first / within.sum(axis=1)))])
        law, (evidence,) = law.fitted(narrowed(problem, inputs, places))
        gains, by_input = index_gains(law, inputs)
        by_group = slopes @ (gains[0, :, np.newaxis] * by_input[0, :, len(kept) : len(places)])
        return evidence, law.parameters[0, :-1], (by_group * within.T).sum(axis=1)

    free = fitted(np.arange(1, contexts + 1), np.append(mode[:SHARED], start[~own]), acts @ start[own])[1]
    shared, each = free[:-contexts], free[-contexts:]
    groups, priors = zip(*_groupings(each, state.tuning.absent_share), strict=True)
    evidence, _, weights = zip(*(fitted(grouping, shared, each) for grouping in groups), strict=True)
    return Accounts(np.array(groups), np.array(weights), np.array(evidence) + np.log(priors))


def _groupings(weights: Floats, absent_share: float) -> Iterator[tuple[Ints, float]]:
    """Each with its prior share. Every size of a group is equally likely."""
    count = len(weights)
    yield np.ones(count, int), 1
    if count <= _MOST_ENUMERATED:
        parts = np.array([(0, *rest) for rest in product((0, 1), repeat=count - 1)][1:])
    else:
        parts = (weights.argsort().argsort() >= np.arange(1, count)[:, np.newaxis]).astype(int)
    for part in parts:
        share = 1 / (count - 1) / comb(count, int(part.sum()))
        yield part, absent_share * share
        yield 1 - part, absent_share * share
        yield 1 + part, 2 * (1 - absent_share) * share
