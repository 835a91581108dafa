"""An edge's weight: the derivative of the target's rate by the source, averaged over the sampled states."""

from typing import NamedTuple

import numpy as np

from netcourse.core.arrays import Floats, Ints
from netcourse.core.parallel import thread_map
from netcourse.methods.kernels.sigmoid import HIGH, LOG_RATE, LOW, Candidates, screen
from netcourse.methods.sparse.draws import Drawn
from netcourse.methods.sparse.node import activity
from netcourse.methods.sparse.rounds import Round
from netcourse.methods.sparse.search import Laws

_ENDS = 0.025, 0.975
_REACH = 1.96
_MOST_BY_CONTEXT = 2e7  # weights in all contexts


class Weights(NamedTuple):
    """On the fitted scale, with a row a target and a column a source.

    Attributes:
        mean: Over the posterior.
        lower, upper: A 95 % interval that holds whether or not weak inputs are absent, and for other rate laws.
        by_context: The mean in each context, shape (contexts, targets, sources); empty if there is one or too many.
    """

    mean: Floats
    lower: Floats
    upper: Floats
    by_context: Floats


def edge_weights(state: Round, drawn: list[Drawn]) -> Weights:
    grid, contexts = state.grid, len(state.grid.data.contexts)
    contexts *= 1 < contexts <= _MOST_BY_CONTEXT / grid.nodes**2
    groups = np.vstack([np.ones(len(grid.times)), grid.context == np.arange(contexts)[:, np.newaxis]])
    summary = np.zeros((3 + contexts, grid.nodes, grid.nodes))
    candidates = Candidates.of(state.inputs, state.wiring.known.allowed.any(axis=0))

    def summarise(target: int) -> None:
        states = groups * (grid.seen[target] if grid.seen[target].any() else grid.sampled)
        states /= np.maximum(states.sum(axis=1, keepdims=True), 1)
        (estimate, posterior, widest), (mean, lower, upper) = drawn[target], summary[:3, target]
        lower[:], upper[:] = _if_added(state, target, estimate, states[0], candidates)
        sources, draws = _derivatives(state, target, widest, states[:1])
        lower[sources], upper[sources] = np.quantile(draws[:, 0], _ENDS, axis=0)
        sources, draws = _derivatives(state, target, posterior, states)
        mean[sources], summary[3:, target, sources] = draws[:, 0].mean(axis=0), draws[:, 1:].mean(axis=0)
        ends = np.zeros((2, grid.nodes))
        ends[:, sources] = np.quantile(draws[:, 0], _ENDS, axis=0)
        lower[:], upper[:] = np.min([lower, ends[0], mean], axis=0), np.max([upper, ends[1], mean], axis=0)

    thread_map(summarise, range(grid.nodes))
    summary[1:3] = _widened(state, summary[1], summary[2])
    # A required sign binds a term, whose slope synergy can still reverse in a few draws.
    summary[summary * state.wiring.known.sign * state.wiring.known.required < 0] = 0
    summary *= grid.units[:, np.newaxis] / grid.units / grid.time_unit
    return Weights(summary[0], summary[1], summary[2], summary[3:])


def _widened(state: Round, lower: Floats, upper: Floats) -> tuple[Floats, Floats]:
    """A slope depends on the shape of the rate law, which the posterior takes as given. Sure signs stay."""
    factor, rates = state.tuning.shape_factor, np.array([[node.rate] for node in state.nodes])
    absent = (state.inclusion[:, : len(rates)] < 0.5) & state.wiring.known.allowed & ~np.eye(len(rates), dtype=bool)
    unseen = state.tuning.unseen_weight * rates * (absent & (lower <= 0) & (upper >= 0))
    return np.minimum(lower * factor, lower / factor) - unseen, np.maximum(upper * factor, upper / factor) + unseen


def index_gains(laws: Laws, inputs: Floats) -> tuple[Floats, Floats]:
    """The rate's derivative by the sigmoid's index (laws, points), and the index's by each term's input."""
    active, by_input = activity(*laws, inputs)
    size = np.exp(laws.parameters[:, LOG_RATE]) * (laws.parameters[:, HIGH] - laws.parameters[:, LOW])
    return size[:, np.newaxis] * active * (1 - active), by_input


def _derivatives(state: Round, target: int, laws: Laws, states: Floats) -> tuple[Ints, Floats]:
    """The sources that occur, and each law's derivatives averaged by each row of `states`: (laws, rows, sources)."""
    gains, by_input = index_gains(laws, state.inputs)
    nodes, scope = np.where(laws.sets >= 0, state.layout.node_of[laws.sets], -1), state.layout.scope[laws.sets]
    by_term = gains[..., np.newaxis] * by_input * state.input_slopes[nodes].mT
    if (scope >= 0).any():
        by_term *= (scope[:, np.newaxis] < 0) | (scope[:, np.newaxis] == state.grid.context[:, np.newaxis])
    sources = np.union1d(nodes[nodes >= 0], [target])
    decay = np.outer(np.exp(laws.parameters[:, LOG_RATE]), sources == target)[:, np.newaxis]
    return sources, states @ by_term @ (nodes[..., np.newaxis] == sources) - decay


def _if_added(state: Round, target: int, estimate: Laws, states: Floats, candidates: Candidates) -> Floats:
    """The interval that each source would get if it alone were added to the law, shape (2, sources)."""
    found, screened = np.empty((3, len(candidates.inputs))), np.zeros((3, state.grid.nodes))
    screen(state.target(state.nodes[target]), estimate.sets[0], estimate.parameters[0], candidates, found)
    screened[:, candidates.inputs] = found
    effect = state.input_slopes @ (states * index_gains(estimate, state.inputs)[0][0])
    middle, reach = effect * screened[1], _REACH * np.abs(effect) * np.sqrt(screened[2])
    return np.where(state.wiring.known.allowed[target], [middle - reach, middle + reach], 0)
