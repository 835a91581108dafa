"""Whether a source acts on its target, or only moves with it.

An edge is found because the source's past explains the target. It is tested against rivals that need no edge: the
source's path is replaced by what the target would show if the two merely changed together, shared a driver, acted the
other way, or each answered one stimulus in its own time. No rival feels a knockdown or a block of the source, so an
intervention speaks for the edge. How often each explanation holds is learnt from all pairs.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit, logsumexp, softmax

from netcourse.core.arrays import Floats, Ints
from netcourse.core.parallel import thread_map
from netcourse.methods.sparse.grid import Grid
from netcourse.methods.sparse.node import Node
from netcourse.methods.sparse.rounds import Round
from netcourse.methods.sparse.search import Laws, narrowed
from netcourse.methods.sparse.tuning import Tuning

_EXPLANATIONS = "an edge", "moving together", "a shared driver", "the reverse edge", "one stimulus"
_SLIGHT = 0.05  # smaller odds against an edge would only disturb the order of the sure ones
_TESTED = 0.02  # the probability from which an edge is tested
_TEMPER = 0.75  # pairs share nodes, and so are not independent evidence
_MOST_TIMES = 64


class Direction(NamedTuple):
    """What the rivals leave of the edges.

    Attributes:
        causal: For each pair (targets, sources), the probability of an edge if the source explains the target.
        share: The same before the evidence on any one pair.
    """

    causal: Floats
    share: float


def direction(state: Round, explaining: Floats) -> Direction:
    """Given the probability that each source explains each target."""
    tuning, known, size = state.tuning, state.wiring.known, state.grid.nodes
    undisturbed, stimulated = _without_interventions(state.grid, state.acting)
    plain, stimulated = (state.grid.delayed(paths, state.transfer.lag) for paths in (undisturbed, stimulated))
    rivals = [state.transfer.bent(paths) for paths in (plain, undisturbed, stimulated)]
    tested = explaining > _TESTED
    found = thread_map(lambda node: _evidence(state, node, np.flatnonzero(tested[node.index]), *rivals), state.nodes)
    fitted, unperturbed, *together, stimulus = np.vstack(found).T

    # Time order says little of a target that settles between two samples, whichever explanation happens to fit best.
    log_rates = np.log([node.rate for node in state.nodes])
    log_rates += tuning.rate_pooling * (np.median(log_rates) - log_rates)
    too_fast = ((np.exp(log_rates) / tuning.fastest_resolved) ** tuning.sharpness - _SLIGHT).clip(
        0, tuning.unresolved_odds
    )
    resolved, intervention = 1 / (1 + too_fast[np.nonzero(tested)[0]]), fitted - unperturbed
    for_together = logsumexp(together, axis=0, b=1 / len(together)) - unperturbed - tuning.together_cost
    # The edge was chosen for its fit, and so has a head start over a rival that is nearly the same.
    for_stimulus = stimulus - unperturbed + tuning.stimulus_lead * (len(state.grid.data.courses) > 1)
    causal = np.empty((size, size))
    causal[~tested], causal[tested] = share, _ = _against_rivals(
        resolved * np.array([for_together, for_stimulus]) - intervention, explaining[tested], tuning
    )
    against = np.repeat(too_fast[:, np.newaxis], size, axis=1)
    against[tested] *= np.exp(-intervention.clip(0))
    # A map that holds an edge and not its reverse speaks for its direction.
    backing = state.wiring.trust * (known.support - known.support.T).clip(0) + 2 * (known.stated > 0)
    causal = np.where(known.required, 1, expit(logit(causal / (1 + against)) + backing))
    return Direction(causal, share / (1 + float(np.median(too_fast))))


def _against_rivals(evidence: Floats, weights: Floats, tuning: Tuning) -> tuple[float, Floats]:
    """The expected share of edges, and each pair's probability of being one, averaged over the rivals' shares.

    Args:
        evidence: The log Bayes factors of moving together and of one stimulus over an edge, shape (2, pairs).
        weights: The probability that each pair is linked.
    """
    together, stimulus = (each.ravel() for each in np.meshgrid(*[tuning.rival_shares] * 2, indexing="ij"))
    shares = np.array([(1 - together) * (1 - stimulus), together * (1 - stimulus / 2), stimulus * (1 - together / 2)])
    joint = np.vstack([np.zeros_like(weights), evidence])[..., np.newaxis] + np.log(shares)[:, np.newaxis]
    total, prior = logsumexp(joint, axis=0), np.outer(tuning.together_chances, tuning.stimulus_chances).ravel()
    posterior = softmax(np.log(prior) + _TEMPER * weights @ total)
    return float(shares[0] @ posterior), np.minimum(np.exp(joint[0] - total) @ posterior, 1)


def _evidence(
    state: Round, node: Node, sources: Ints, plain: Floats, undisturbed: Floats, stimulated: Floats
) -> Floats:
    """In the best rate law that holds each source: first as it was fitted, then by each explanation undisturbed."""
    grid, posterior = state.grid, state.posteriors[node.index]
    evidence, target = np.zeros((len(sources), 1 + len(_EXPLANATIONS))), state.target(node)
    held, scope = state.layout.source_of[posterior.laws.sets], state.layout.scope
    for row, source in zip(evidence, sources.tolist(), strict=True):
        if not (ranks := np.nonzero(held == source)[0]).size:
            continue
        (members, mode), path = posterior.laws.law(int(ranks[0])), undisturbed[source]
        places = np.flatnonzero(held[ranks[0]] == source)
        scopes = scope[np.array(members)[places], np.newaxis]
        middle, rise = (path[grid.following] + path) / 2, path[grid.following] - path
        # A first-order response trails its input by this share of a step's rise, so such a lead undoes it.
        own, theirs = (1 / -np.expm1(-n.rate * (grid.steps + 1e-9)) - 0.5 for n in (node, state.nodes[source]))
        leads = [middle + lead * rise for lead in (own, theirs, own + theirs)]
        problem = narrowed(target, state.inputs[list(members)], np.array(members))
        problem.signs[:] = 0  # a required sign binds the edge, not its rivals
        law = Laws.of([(tuple(range(len(members))), mode)])
        row[0] = law.fitted(problem)[1][0]
        for column, rival in enumerate([plain[source], *leads, stimulated[source]], 1):
            problem.inputs[places] = rival * ((scopes < 0) | (scopes == grid.context))
            row[column] = law.fitted(problem)[1][0]
    return evidence


def _without_interventions(grid: Grid, paths: Floats) -> tuple[Floats, Floats]:
    """The paths with the usual course where a node was held, and those as responses to one stimulus."""
    times = np.unique(grid.times)
    times = np.quantile(times, np.linspace(0, 1, _MOST_TIMES)) if len(times) > _MOST_TIMES else times
    first, last = np.flatnonzero(grid.starts), np.flatnonzero(grid.steps == 0)
    places = [np.interp(times, grid.times[a : b + 1], np.arange(a, b + 1)) for a, b in zip(first, last, strict=True)]
    table = _between(paths, np.array(places))  # shape (nodes, courses, times)
    free = ~grid.held[:, first, np.newaxis] + 1e-9
    table = np.where(free > 0.5, table, (table * free).sum(axis=1, keepdims=True) / free.sum(axis=1, keepdims=True))
    start = table[:, :, :1].mean(axis=1, keepdims=True)
    responses = table - start
    sizes = np.linalg.eigh(np.tensordot(responses, responses, ((0, 2), (0, 2))))[1][:, -1:]
    stimulated = start + sizes * (sizes.T @ responses)
    back = grid.course * len(times) + np.interp(grid.times, times, np.arange(len(times)))
    usual, stimulated = (_between(each.reshape(len(paths), -1), back) for each in (table, stimulated))
    return np.where(grid.held, usual, paths), stimulated


def _between(values: Floats, places: Floats) -> Floats:
    """Columns at fractional positions."""
    low = places.astype(int)
    return np.asarray(values[:, low] + (places - low) * (values[:, np.ceil(places).astype(int)] - values[:, low]))
