"""Draws of every rate law from the posterior of a finished fit."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from netcourse.core.arrays import Bools
from netcourse.core.parallel import thread_map
from netcourse.methods.kernels.sigmoid import SHARED, Target, sample
from netcourse.methods.sparse.fitting import SparseFit
from netcourse.methods.sparse.search import MOST_INPUTS, Law, Laws, Members, Posterior

_STEPS_A_DRAW = 6
_PLAUSIBLE = 0.03  # the probability from which an input is in the widest law


class Drawn(NamedTuple):
    """One target's laws.

    Attributes:
        estimate: The mode of the law that holds the probable inputs.
        posterior: Draws of the set and its parameters.
        widest: Draws of the law that holds every plausible input. They allow for edges that are too weak to be found.
    """

    estimate: Laws
    posterior: Laws
    widest: Laws


def draw_laws(fit: SparseFit, draws: int, rng: np.random.Generator) -> list[Drawn]:
    """Sets of inputs are drawn from all the fit's rounds, and parameters under the last."""
    state, streams = fit.last, rng.spawn(len(fit.inclusion))

    def draw(index: int) -> Drawn:
        posteriors, inclusion = [each[index] for each in fit.rounds], fit.inclusion[index]
        target, stream = state.target(state.nodes[index]), streams[index]
        estimate = Laws.of([_nearest_law(posteriors[-1], inclusion > 0.5)]).fitted(target)[0]
        if not draws:
            return Drawn(estimate, estimate, estimate)
        least = max(_PLAUSIBLE, np.sort(inclusion)[-MOST_INPUTS - 1 :][0])
        widest = _nearest_law(posteriors[-1], inclusion > min(least, 0.5))
        posterior = _sampled(target, *_draw_sets(posteriors, draws, stream), stream)
        return Drawn(estimate, posterior.at(stream.permutation(draws)), _sampled(target, [widest], [draws], stream))

    return thread_map(draw, range(len(streams)))


def _sampled(target: Target, laws: list[Law], counts: list[int], rng: np.random.Generator) -> Laws:
    sets, modes = Laws.of(laws).fitted(target)[0]
    chains = []
    for members, mode, count in zip(sets, modes, counts, strict=True):
        steps, chain = _STEPS_A_DRAW * (count + 1), np.zeros((count + 1, len(mode)))
        sample(target, members, mode, rng.standard_normal((steps, len(mode))), rng.standard_exponential(steps), chain)
        chains.append(chain[1:])
    return Laws(np.repeat(sets, counts, axis=0), np.vstack(chains))


def _draw_sets(posteriors: Sequence[Posterior], draws: int, rng: np.random.Generator) -> tuple[list[Law], list[int]]:
    """The distinct sets among the draws, and how often each is drawn."""
    laws, counts = {}, Counter[Members]()
    for posterior, share in zip(posteriors, np.array_split(np.arange(draws), len(posteriors)), strict=True):
        # Evenly spaced quantiles make the counts as true to the probabilities as whole numbers can be.
        quantiles = (np.arange(len(share)) + rng.random()) / len(share)
        ranks = np.searchsorted(posterior.shares.cumsum()[:-1], quantiles)
        for rank, count in zip(*np.unique(ranks, return_counts=True), strict=True):
            members, laws[members] = posterior.laws.law(rank)
            counts[members] += int(count)
    return list(laws.items()), list(counts.values())


def _nearest_law(posterior: Posterior, chosen: Bools) -> Law:
    """The chosen inputs, with parameters from the best set that differs least from them."""
    members = tuple(np.flatnonzero(chosen).tolist())
    agreement = np.append(2 * chosen - 1, 0)[posterior.laws.sets].sum(axis=1)
    nearest, mode = posterior.laws.law(int(agreement.argmax()))
    weights = dict(zip(nearest, mode[SHARED:], strict=True))
    return members, np.append(mode[:SHARED], [weights.get(member, 0) for member in members])
