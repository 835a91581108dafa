"""From a fit to the probability of each edge, and to that of each pair being linked at all."""

from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit

from netcourse.core.arrays import Floats
from netcourse.methods.sparse.association import chance_of_edge, chance_of_link, correlations
from netcourse.methods.sparse.fitting import SparseFit


class Scores(NamedTuple):
    """Matrices with a row a target and a column a source.

    Attributes:
        reliance: How far the dynamics, and not association, rank the pairs that are not called: from 0 to 1.
    """

    edge: Floats
    linked: Floats
    reliance: float


def edge_scores(fit: SparseFit) -> Scores:
    """An edge must explain its target and beat the rival explanations. Association never makes or unmakes a call."""
    state, (causal, share) = fit.last, fit.direction
    known, tuning, between = state.wiring.known, state.tuning, ~np.eye(state.grid.nodes, dtype=bool)
    dynamic, allowed = expit(logit(fit.explaining) - tuning.overconfidence) * causal, known.allowed & between
    regulated = (dynamic * between > 0.5).any(axis=1).mean()
    reliance = float(min(regulated / tuning.telling, 1) * np.interp(share, tuning.telling_shares, [0, 1]))

    strength = correlations(state.grid)
    trust = min(known.learn_trust(tuning.association_slope * (strength - strength.mean())), tuning.most_trust)
    backing = trust * known.support + tuning.most_trust * (known.stated > 0)
    associated = chance_of_edge(strength, backing, allowed, tuning)
    blend = expit(reliance * logit(dynamic.clip(1e-12, 0.5)) + (1 - reliance) * logit(associated.clip(1e-12)))
    # In a small network, the prior chances of the two directions would add up to a link by themselves.
    prior = state.wiring.chances[:, : state.grid.nodes]
    gained = (fit.explaining - prior).clip(0) / (1 - prior)
    linked = np.max([1 - (1 - gained) * (1 - gained.T), fit.explaining, fit.explaining.T], axis=0)
    edge = np.where(dynamic > 0.5, dynamic, blend) * allowed

    linked += (1 - linked) * (1 - reliance) * strength * chance_of_link(state.grid, strength)
    edge = np.where(known.required, 1, edge)
    return Scores(edge, np.maximum(linked, np.maximum(edge, edge.T)) * between, reliance)
