"""Whether a source acts on its target, or only moves with it.

An edge is found because the source's past explains the target. It is tested against rivals that need no edge: the
source's path is replaced by what the target would show if the two merely changed together, shared a driver, acted the
other way, or each answered one stimulus in its own time. No rival feels a knockdown or a block of the source, so an
intervention speaks for the edge. How often each explanation holds is learnt from all edges.
"""

import numpy as np

from netcourse.core.arrays import Floats, Ints
from netcourse.core.parallel import thread_map
from netcourse.methods.kernels.sigmoid import SHARED
from netcourse.methods.sparse.grid import Grid
from netcourse.methods.sparse.node import Node
from netcourse.methods.sparse.rounds import Round
from netcourse.methods.sparse.search import Laws

EXPLANATIONS = "an edge", "moving together", "a shared driver", "the reverse edge", "one stimulus"

_TESTED = 0.02  # the probability from which an edge is tested
_MOST_TIMES = 64


def causal_chances(state: Round, inclusion: Floats) -> tuple[Floats, Floats]:
    """For each pair (targets, sources), the probability of an edge if it is linked; and each explanation's share."""
    tuning, known, size = state.tuning, state.wiring.known, state.grid.nodes
    undisturbed, separable = _without_interventions(state.grid, state.acting)
    plain, separable = (state.grid.delayed(paths, state.transfer.lag) for paths in (undisturbed, separable))
    rivals = [state.transfer.bent(paths) for paths in (plain, undisturbed, separable)]
    tested = inclusion[:, :size] > _TESTED
    found = thread_map(lambda node: _evidence(state, node, np.flatnonzero(tested[node.index]), *rivals), state.nodes)
    fitted = np.vstack(found)
    # Time order says little of a target that settles between two samples, whichever explanation happens to fit best.
    rates = np.array([node.rate for node in state.nodes])
    resolved = 1 / (1 + (rates[np.nonzero(tested)[0], np.newaxis] / tuning.fastest_resolved) ** 4)
    evidence = resolved * (fitted[:, 1:] - fitted[:, 1:2])
    evidence[:, 0] = fitted[:, 0] - fitted[:, 1] + np.log(0.2 + 0.8 * resolved[:, 0])
    likelihood = np.exp(evidence - evidence.max(axis=1, keepdims=True))

    others = len(EXPLANATIONS) - 1
    shares = expected = np.append(tuning.causal_share, np.full(others, (1 - tuning.causal_share) / others))
    for _ in range(30):
        posterior = likelihood * shares / (likelihood @ shares)[:, np.newaxis]
        counts = inclusion[:, :size][tested] @ posterior + tuning.causal_credit * expected
        shares = counts / counts.sum()
    odds = np.full((size, size), shares[0] / shares[1:].sum())
    odds[tested] = posterior[:, 0] / np.maximum(posterior[:, 1:].sum(axis=1), 1e-12)
    # A map that holds an edge and not its reverse speaks for its direction.
    backing = state.wiring.trust * (known.support - known.support.T).clip(0) + 2 * (known.stated > 0)
    return np.where(known.required, 1, 1 - 1 / (1 + odds * np.exp(backing))), shares


def _evidence(state: Round, node: Node, sources: Ints, plain: Floats, undisturbed: Floats, separable: Floats) -> Floats:
    """In the best rate law that holds each source: first as it was fitted, then by each explanation undisturbed."""
    grid, posterior = state.grid, state.posteriors[node.index]
    following = np.arange(len(grid.steps)) + (grid.steps > 0)
    evidence, target = np.zeros((len(sources), 1 + len(EXPLANATIONS))), state.target(node)
    for row, source in zip(evidence, sources.tolist(), strict=True):
        if not (ranks := np.nonzero(posterior.laws.sets == source)[0]).size:
            continue
        members, mode = posterior.laws.law(int(ranks[0]))
        path, place = undisturbed[source], members.index(source)
        middle, rise = (path[following] + path) / 2, path[following] - path
        # A first-order response trails its input by this share of a step's rise, so such a lead undoes it.
        own, theirs = (1 / -np.expm1(-n.rate * (grid.steps + 1e-9)) - 0.5 for n in (node, state.nodes[source]))
        leads = [middle + lead * rise for lead in (own, theirs, own + theirs)]
        inputs = np.vstack([state.inputs[list(members)], plain[source], *leads, separable[source]])
        places = [*members, *[source] * len(EXPLANATIONS)]
        spread = np.append(target.spread[:SHARED], target.spread[SHARED:][places])
        narrowed = target._replace(inputs=inputs, spread=spread, signs=np.zeros(len(inputs)))
        sets = [
            (*range(place), swapped, *range(place + 1, len(members)))
            for swapped in (place, *range(len(members), len(inputs)))
        ]
        row[:] = Laws.of([(each, mode) for each in sets]).fitted(narrowed)[1]
    return evidence


def _without_interventions(grid: Grid, paths: Floats) -> tuple[Floats, Floats]:
    """The paths with the usual course where a node was held, and those as one response with a size a course."""
    times = np.unique(grid.times)
    times = np.quantile(times, np.linspace(0, 1, _MOST_TIMES)) if len(times) > _MOST_TIMES else times
    first, last = np.flatnonzero(grid.starts), np.flatnonzero(grid.steps == 0)
    places = [np.interp(times, grid.times[a : b + 1], np.arange(a, b + 1)) for a, b in zip(first, last, strict=True)]
    table = _between(paths, np.array(places))  # shape (nodes, courses, times)
    free = ~grid.held[:, first, np.newaxis] + 1e-9
    table = np.where(free > 0.5, table, (table * free).sum(axis=1, keepdims=True) / free.sum(axis=1, keepdims=True))
    start = table[:, :, :1].mean(axis=1, keepdims=True)
    sizes, strengths, shapes = np.linalg.svd(table - start, full_matrices=False)
    separable = start + sizes[..., :1] * strengths[:, :1, np.newaxis] * shapes[:, :1]
    back = grid.course * len(times) + np.interp(grid.times, times, np.arange(len(times)))
    usual, separable = (_between(each.reshape(len(paths), -1), back) for each in (table, separable))
    return np.where(grid.held, usual, paths), separable


def _between(values: Floats, places: Floats) -> Floats:
    """Columns at fractional positions."""
    low = places.astype(int)
    return np.asarray(values[:, low] + (places - low) * (values[:, np.ceil(places).astype(int)] - values[:, low]))
