"""Draws of every rate law from a finished fit, as dynamics and as weights in the data's units."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from netcourse.core.arrays import Bools, Floats, Ints
from netcourse.core.parallel import thread_map
from netcourse.core.sigmoid_dynamics import SigmoidDynamics
from netcourse.methods.kernels.sigmoid import SHARED, sample
from netcourse.methods.sparse.node import activity
from netcourse.methods.sparse.rounds import Fit
from netcourse.methods.sparse.search import Found, Law, fit_laws

_DRAWS = 100
_STEPS_A_DRAW = 6


class Laws(NamedTuple):
    """One target's rate laws: first the point estimate and then the draws. Sets are padded with -1."""

    sets: Ints
    parameters: Floats


def draw_laws(fits: Sequence[Fit], chosen: Bools, rng: np.random.Generator) -> list[Laws]:
    """Sets of inputs are drawn from all the `fits`, and parameters under the last, with no lag: dynamics have none.

    The point estimate has the inputs that are `chosen`, shape (targets, inputs).
    """
    fit = replace(fits[-1], lag=0)
    inputs, streams = fit.inputs, rng.spawn(len(chosen))

    def draw(index: int) -> Laws:
        founds, stream = [each.founds[index] for each in fits], streams[index]
        laws, counts = _draw_sets(founds, stream)
        target = fit.nodes[index].target(inputs, fit.priors)
        sets, modes, _ = fit_laws(target, [_nearest_law(founds[-1], chosen[index]), *laws])
        drawn = [modes[:1]]
        for members, mode, count in zip(sets[1:], modes[1:], counts, strict=True):
            steps = _STEPS_A_DRAW * (count + 1)
            chain = np.zeros((count + 1, len(mode)))
            normals, thresholds = stream.standard_normal((steps, len(mode))), stream.standard_exponential(steps)
            sample(target, members, mode, normals, thresholds, chain)
            drawn.append(chain[1:])
        order = np.append(0, 1 + stream.permutation(_DRAWS))
        return Laws(np.repeat(sets, [1, *counts], axis=0)[order], np.vstack(drawn)[order])

    return thread_map(draw, range(len(chosen)))


def mean_jacobians(fit: Fit, laws: list[Laws]) -> Floats:
    """d rate / dx averaged over the sampled states: the mean, 2.5 % and 97.5 % points, shape (3, targets, sources)."""
    grid, size = fit.grid, len(laws)
    fit = replace(fit, lag=0)
    slopes, node_of = fit.input_slopes, _input_nodes(fit)
    summary = np.zeros((3, size, size))
    for target, (sets, parameters) in enumerate(laws):
        sets, parameters = sets[1:], parameters[1:]
        states = grid.counts[target] > 0 if grid.counts[target].any() else grid.sampled
        rate, (active, by_input) = np.exp(parameters[:, 0]), activity(sets, parameters, fit.inputs)
        gains = (rate * (parameters[:, 2] - parameters[:, 1]))[:, np.newaxis] * active * (1 - active) * states
        nodes = np.where(sets >= 0, node_of[sets], -1)
        sources = np.union1d(nodes[nodes >= 0], [target])
        by_term = np.einsum("dp,dpt,dtp->dt", gains, by_input, slopes[nodes]) / states.sum()
        draws = np.einsum("dt,dts->ds", by_term, nodes[..., np.newaxis] == sources) - np.outer(rate, sources == target)
        summary[:, target, sources] = draws.mean(axis=0), *np.quantile(draws, [0.025, 0.975], axis=0)
    return summary * grid.units[:, np.newaxis] / grid.units / grid.time_unit


def as_dynamics(fit: Fit, laws: list[Laws], rng: np.random.Generator) -> SigmoidDynamics:
    """The laws in the data's units, without the hidden inputs."""
    fit = replace(fit, lag=0)
    grid, size, terms = fit.grid, len(laws), max(law.sets.shape[1] for law in laws)
    sets, parameters = np.zeros((1 + _DRAWS, size, terms), np.int64), np.zeros((1 + _DRAWS, size, SHARED + terms))
    for index, law in enumerate(laws):
        sets[:, index, : law.sets.shape[1]] = np.maximum(law.sets, 0)
        parameters[:, index, : law.parameters.shape[1]] = law.parameters
    node_of, stated = _input_nodes(fit)[sets], sets < size + len(grid.doses)
    is_node = node_of >= 0
    weights = parameters[..., SHARED:] * np.where(is_node, 1 / np.arcsinh(1 / fit.knees)[node_of], stated)
    log_rate, low, high, bias, synergy = parameters[..., :SHARED].transpose(2, 0, 1)
    additive, proportional, *_ = np.exp([node.noise for node in fit.nodes]).T
    return SigmoidDynamics(
        decay=np.exp(log_rate) / grid.time_unit,
        low=grid.origin + grid.units * low,
        span=grid.units * (high - low),
        bias=bias,
        synergy=synergy,
        sources=np.where(is_node, node_of, sets * stated),
        weights=weights,
        origin=grid.origin,
        knee=fit.knees * grid.units,
        centre=np.arcsinh(fit.levels[0] / fit.knees[:, np.newaxis]).mean(axis=1),
        initial=grid.origin + grid.units * _initial_levels(fit, rng),
        noise=np.array([additive * grid.units, proportional * grid.from_zero]),
    )


def _draw_sets(founds: list[Found], rng: np.random.Generator) -> tuple[list[Law], list[int]]:
    """The distinct sets among the draws, and how often each is drawn."""
    laws, counts = {}, dict[tuple[int, ...], int]()
    for found, share in zip(founds, np.array_split(np.arange(_DRAWS), len(founds)), strict=True):
        # Evenly spaced quantiles make the counts as true to the probabilities as whole numbers can be.
        quantiles = (np.arange(len(share)) + rng.random()) / len(share)
        ranks = np.searchsorted(found.shares.cumsum()[:-1], quantiles)
        for rank, count in zip(*np.unique(ranks, return_counts=True), strict=True):
            members, laws[members] = found.law(rank)
            counts[members] = counts.get(members, 0) + int(count)
    return list(laws.items()), list(counts.values())


def _nearest_law(found: Found, chosen: Bools) -> Law:
    """The chosen inputs, with parameters from the best set that differs least from them."""
    members = tuple(np.flatnonzero(chosen).tolist())
    agreement = np.append(2 * chosen - 1, 0)[found.sets].sum(axis=1)
    nearest, mode = found.law(int(agreement.argmax()))
    weights = dict(zip(nearest, mode[SHARED:], strict=True))
    return members, np.append(mode[:SHARED], [weights.get(member, 0) for member in members])


def _input_nodes(fit: Fit) -> Ints:
    """The node behind each input, or -1 for a dose."""
    nodes = np.arange(len(fit.nodes))
    return np.concatenate([nodes, np.full(len(fit.doses), -1), nodes])


def _initial_levels(fit: Fit, rng: np.random.Generator) -> Floats:
    """The mean start of the least perturbed courses, give or take its measurement error."""
    grid = fit.grid
    starts = np.flatnonzero(grid.starts)
    rank = grid.held[:, starts].sum(axis=0) + (grid.times[starts] > grid.times.min()) / 2
    starts = starts[rank == rank.min()]
    levels = np.array([node.path[starts].mean() for node in fit.nodes])
    additive, proportional, *_ = np.exp([node.noise for node in fit.nodes]).T
    errors = np.hypot(additive, proportional * levels * grid.from_zero) / np.sqrt(grid.counts[:, starts].sum(1).clip(1))
    return np.vstack([levels, levels + errors * rng.standard_normal((_DRAWS, len(levels)))])
