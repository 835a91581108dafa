"""Sparse, saturating rate laws for any design, averaged over each target's sets of regulators."""

from collections.abc import Collection
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from netcourse.core.courses import TimeCourses
from netcourse.core.errors import InputError, TooManyNodes
from netcourse.core.knowledge import EdgePrior, Pairs
from netcourse.core.network import Network
from netcourse.core.observation import check_measured, prepared
from netcourse.methods._checks import checked
from netcourse.methods.linear.scales import Candidate, in_data_units
from netcourse.methods.sparse.fitting import opened, opened_on_best_scale, run_briefly, run_rounds
from netcourse.methods.sparse.summary import as_network
from netcourse.methods.sparse.tuning import TUNING, Tuning

if TYPE_CHECKING:
    import pandas as pd

MOST_NODES = 5000
_MOST_PRODUCTS = 2e9  # of nodes, regulators and times
_MOST_VALUES = 5e6
_DRAWS = 100


def infer(
    data: TimeCourses,
    rng: np.random.Generator,
    *,
    regulators: Collection[str] | None = None,
    required: Pairs = (),
    forbidden: Pairs = (),
    likely: Pairs = (),
    prior: pd.DataFrame | None = None,
    checks: bool = True,
) -> Network:
    """Fit dx/dt = rate (goal - x) to each node, where the goal is a sigmoid of a few regulators and treatments.

    An edge's score is the probability that it exists, and it is called if that is over a half. Its weight is the
    derivative of the target's rate by the source, averaged over the sampled states and over the posterior.

    Args:
        regulators: The only nodes that act on others.
        required, forbidden, likely: Edges, as (source, target) or (source, target, sign), that are known or expected.
        prior: A pathway map, with the columns `source`, `target` and perhaps `score` and `sign`.
        checks: Whether to make the reality checks, and to lower the scores where they fail.
    """
    check_size(data, regulators)
    return fit(data, rng, EdgePrior.of(data, regulators, required, forbidden, likely, prior), checks)


def fit(
    data: TimeCourses, rng: np.random.Generator, known: EdgePrior, checks: bool, tuning: Tuning = TUNING
) -> Network:
    """`infer`, given the prior knowledge as one value."""
    check_measured(data)
    network = as_network(run_rounds(opened_on_best_scale(prepared(data), known, tuning)), _DRAWS, rng)
    if checks:
        refit = partial(rough_fit, tuning=tuning)
        network = checked(network, known, refit, partial(refit, predicts=False))
    scale = network.diagnostics["scale"]
    return replace(in_data_units(network, Candidate(data, scale)), data=data)


def rough_fit(data: TimeCourses, known: EdgePrior, tuning: Tuning = TUNING, predicts: bool = True) -> Network:
    """A fit in a few rounds and without draws, on the data's own scale."""
    return as_network(run_briefly(opened(data, known, tuning)), 0, np.random.default_rng(0), predicts)


def check_size(data: TimeCourses, regulators: Collection[str] | None) -> None:
    """Refuse data that would take hours."""
    nodes, times = len(data.nodes), sum(len(course.times) for course in data.courses)
    TooManyNodes.check("bayes", nodes, MOST_NODES)
    sources = nodes if regulators is None else max(len(regulators), 1)
    most_times = int(min(_MOST_PRODUCTS / sources, _MOST_VALUES) / nodes)
    if times > most_times:
        raise InputError(
            f"With {nodes} nodes and {sources} regulators, bayes takes up to {most_times} times over all experiments, "
            f"not {times}. Name fewer regulators, or keep fewer nodes."
        )
