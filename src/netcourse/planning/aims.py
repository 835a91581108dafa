"""What a design aims at: which weights count, and how much."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from netcourse.core.arrays import Bools, Floats
from netcourse.core.errors import InputError, unknown
from netcourse.core.network import Network
from netcourse.planning.comparison import difference_probability

AIMS = {
    "weights": "the weights",
    "edges": "the edges that are in doubt",
    "direction": "the weights that tell the direction",
    "difference": "the differences between the contexts",
}
"""Each aim, with what its error is the error of."""

_MOST_EDGES, _EDGES_OF_MANY, _MOST_DOUBLED = 900, 500, 300
_LEAST_RELEVANCE = 0.01  # a pilot may be wrong even where it is sure


class Aim(NamedTuple):
    """Matrices have the shape (targets, sources).

    Attributes:
        edges: The weights that are taken to be unknown. A large network has only its likeliest and those aimed at.
        relevance: How much it counts to remove a share of each weight's variance. If None, the variances are summed.
        contrast: The two contexts, if the aim is the differences between their weights.
        confounded: Whether something unmeasured may mimic each edge, wherever its source is left alone.
    """

    edges: Bools
    relevance: Floats | None = None
    contrast: tuple[str, ...] = ()
    confounded: bool = False

    @property
    def doubled(self) -> bool:
        """Whether each edge has a second unknown: its difference between the contexts, or what mimics it."""
        return bool(self.contrast) or self.confounded


def aim_of(network: Network, aim: str, pair: Sequence[str] | None, contexts: Sequence[str] | None) -> Aim:
    """The `Aim` that the arguments of `design` describe."""
    if aim not in AIMS:
        raise unknown("aim", aim, AIMS)
    if pair is not None and aim != "direction":
        raise InputError("A pair of nodes belongs to the aim 'direction'.")
    probability, between = _edge_probability(network), ~np.eye(len(network.names), dtype=bool)
    relevance, contrast = None, tuple[str, ...]()
    if aim == "edges":
        relevance = (probability * (1 - probability) + _LEAST_RELEVANCE) * between
    elif aim == "direction":
        relevance = _direction_relevance(network, probability, pair) * between
    elif aim == "difference":
        contrast = tuple(contexts or network.model.data.contexts)
        if len(contrast) != 2:
            raise InputError(f"The aim 'difference' needs two contexts, not {len(contrast)}. Name them.")
        differs = np.nan_to_num(difference_probability(network, *contrast))
        relevance = (differs * (1 - differs) + _LEAST_RELEVANCE * (1 + 10 * probability)) * between
    every = Aim(np.ones_like(between), relevance, contrast, confounded=aim == "direction")
    most = _MOST_DOUBLED if every.doubled else _MOST_EDGES if between.size <= _MOST_EDGES else _EDGES_OF_MANY
    merit = np.where(between, probability + (0 if relevance is None else relevance / relevance.max()), np.inf)
    edges = np.argsort(np.argsort(-merit, axis=None, kind="stable")).reshape(merit.shape) < most
    return every._replace(edges=edges)


def _edge_probability(network: Network) -> Floats:
    """The scores if they are probabilities. Otherwise the calls, a little short of certain."""
    if ((network.score >= 0) & (network.score <= 1) | np.eye(len(network.names), dtype=bool)).all():
        return np.nan_to_num(network.score).clip(0, 1)
    return np.where(network.called, 0.8, 0.2)


def _direction_relevance(network: Network, probability: Floats, pair: Sequence[str] | None) -> Floats:
    """Both edges of the given pair, or else of every pair, as far as it is linked with no edge to show for it."""
    if pair is None:
        likelier = np.maximum(probability, probability.T)
        linked = (
            1 - (1 - probability) * (1 - probability.T) if network.linked is None else np.nan_to_num(network.linked)
        )
        return np.asarray(linked * (1 - likelier + _LEAST_RELEVANCE) + _LEAST_RELEVANCE**2)
    if len(set(pair)) != 2 or len(pair) != 2:
        raise InputError(f"A pair is two different nodes, not {', '.join(pair)}.")
    first, second = map(network.model.data.index, pair)
    relevance = np.zeros(probability.shape)
    relevance[first, second] = relevance[second, first] = 1
    return relevance
