"""DL-MRA with a likelihood: learnt noise and gains, fitted starts, a prior that learns sparsity, and misfit."""

from collections.abc import Callable, Collection
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from netcourse.core.arrays import Floats
from netcourse.core.courses import TimeCourses
from netcourse.core.errors import InputError
from netcourse.core.knowledge import EdgePrior, Pairs
from netcourse.core.network import Network
from netcourse.core.observation import check_measured, prepared
from netcourse.core.parallel import thread_map
from netcourse.core.wording import listed
from netcourse.methods.linear.observations import Observations, batch_membership
from netcourse.methods.linear.posterior import Posterior
from netcourse.methods.linear.problem import Layout
from netcourse.methods.linear.proportions import RECOGNISED, Model, as_proportions
from netcourse.methods.linear.samples import Samples, check_size
from netcourse.methods.linear.scales import (
    TAKEN_FOR_LOGARITHMS,
    Candidate,
    best_fit,
    candidates,
    in_data_units,
    promising,
)
from netcourse.methods.linear.shortlist import shortlist
from netcourse.methods.linear.states import conserved, transitions_win
from netcourse.methods.linear.summary import as_network
from netcourse.methods.linear.tuning import TUNING

if TYPE_CHECKING:
    import pandas as pd

MOST_NODES = 60
_MOST_DERIVATIVES = 2e8
_MOST_BATCH_GAINS = 1500


def infer(
    data: TimeCourses,
    rng: np.random.Generator,
    *,
    model: Model = "auto",
    regulators: Collection[str] | None = None,
    required: Pairs = (),
    forbidden: Pairs = (),
    likely: Pairs = (),
    prior: pd.DataFrame | None = None,
) -> Network:
    """Fit dx/dt = basal + stimulus + F x + effects u, with perturbed nodes as inputs.

    An edge's score is the probability that it exists, and it is called if that is over a half and its sign, should it
    exist, is 95 % sure.

    Args:
        model: "transitions" for proportions of states, or "open". "auto" takes transitions if the nodes sum to a
            constant and that model predicts the data as well.
        regulators: The only nodes that act on others.
        required, forbidden, likely: Edges, as (source, target) or (source, target, sign), that are known or expected.
        prior: A pathway map, with the columns `source`, `target` and perhaps `score` and `sign`.
    """
    _check(data)
    known = EdgePrior.of(data, regulators, required, forbidden, likely, prior)
    if model == "auto":
        return cell_states(data, rng, known) or open_system(data, rng, known)
    return transitions(data, rng, known, model) or open_system(data, rng, known)


def transitions(data: TimeCourses, rng: np.random.Generator, known: EdgePrior, model: Model) -> Network | None:
    """The fit of transitions between states, if `model` asks for it."""
    _check(data)
    if not (shares := as_proportions(Samples.of(data), model)):
        return None
    if _has_inhibition(known):
        raise InputError("A transition has no negative rate. Require no sign of -1, or set model to 'open'.")
    shares = conserved(data) or shares
    return as_network(_fit(prepared(shares.data), known, rng, shares.units), rng)


def accepts(data: TimeCourses) -> bool:
    """Whether the design is one that a linear model can describe, and small enough."""
    try:
        _check(data)
    except InputError:
        return False
    return True


def cell_states(data: TimeCourses, rng: np.random.Generator, prior: EdgePrior) -> Network | None:
    """The fit of transitions between states, if the nodes are shares of a whole and that model wins on the data."""
    if len(data.nodes) > TUNING.most_in_full or _has_inhibition(prior) or not accepts(data):
        return None
    if (shares := conserved(data)) is None or not transitions_win(shares):
        return None
    network = as_network(_fit(prepared(shares.data), prior, rng, shares.units), rng, [RECOGNISED])
    # Strong noise can hide a total that changes. It then takes a faultless fit to show that these are states.
    faulty = any(finding.severity == "warning" for finding in network.findings)
    return None if faulty and as_proportions(shares, "auto") is None else network


def open_system(data: TimeCourses, rng: np.random.Generator, prior: EdgePrior) -> Network:
    """The fit of a linear system, to the levels or to their logarithms, of data that `accepts` passes."""
    tried, seed = candidates(prepared(data)), rng.integers(2**63)

    def begun(each: Candidate) -> Posterior:
        return _fit(each.data.on_scale(each.scale), prior, np.random.default_rng(seed), until=TUNING.trial_rounds)

    kept = promising(tried, fits := thread_map(begun, tried))
    tried, fits = [tried[place] for place in kept], [fits[place] for place in kept]
    thread_map(Posterior.fit, fits)
    best = best_fit(tried, fits)
    scale = tried[best].data.scale
    network = as_network(fits[best], rng, [TAKEN_FOR_LOGARITHMS] * (scale != data.scale))
    return replace(in_data_units(network, tried[best]), data=replace(data, scale=scale))


def refit_like(network: Network) -> Callable[[TimeCourses, EdgePrior], Network]:
    """Fits the model of this network to other data, which is on its fitted scale."""

    def refit(data: TimeCourses, known: EdgePrior) -> Network:
        _check(data)
        rng = np.random.default_rng(0)
        fit = transitions(data, rng, known, network.diagnostics["model"]) or as_network(
            _fit(prepared(data), known, rng), rng
        )
        return replace(fit, data=data)

    return refit


def _has_inhibition(known: EdgePrior) -> bool:
    return bool((known.required & (known.sign < 0) & ~np.eye(len(known.nodes), dtype=bool)).any())


def _fit(
    data: TimeCourses, known: EdgePrior, rng: np.random.Generator, whole: Floats | None = None, until: float = np.inf
) -> Posterior:
    """With `whole`, each node's level if it made up the whole, the model is one of transitions."""
    samples, transitions = Samples.of(data), whole is not None
    samples = samples if whole is None else samples.in_units(whole / samples.units)
    observations, nodes = Observations(samples), samples.nodes
    allowed = np.ones((nodes, samples.columns), bool)
    allowed[:, :nodes] = known.allowed
    if nodes > TUNING.most_in_full:
        expected = (known.stated > 0) | (known.support > 0.5)
        allowed[:, :nodes] = shortlist(observations.samples, known.allowed, TUNING.shortlist) | expected
    posterior = Posterior(observations, Layout.of(allowed, transitions), transitions, known, rng)
    posterior.fit(until)
    return posterior


def _check(data: TimeCourses) -> None:
    """Refuse a design with something that a linear model would misread."""
    check_size(data, "dlmra-ml", MOST_NODES, _MOST_DERIVATIVES)
    if len(data.contexts) > 1:
        raise InputError(
            f"dlmra-ml fits one context, and the data has {listed(data.contexts)}. Use the method bayes, which fits "
            "them together, or give one at a time."
        )
    if drugs := [label for label in data.treatments if data.targets.get(label)]:
        raise InputError(f"dlmra-ml cannot fit a drug that blocks a node, as {drugs[0]} does. Use the method bayes.")
    samples = Samples.of(data)
    for label, doses in zip(data.treatments, samples.doses.T, strict=True):
        if ((doses > 0) & (doses < 1)).any():
            raise InputError(
                f"dlmra-ml takes one dose of each treatment, and {label} has several. Use the method bayes, which "
                "fits a dose-response curve, or give each dose a label of its own."
            )
    if (batches := batch_membership(samples).shape[2]) * samples.nodes > _MOST_BATCH_GAINS:
        most = _MOST_BATCH_GAINS // samples.nodes
        raise InputError(f"With {samples.nodes} nodes, dlmra-ml takes up to {most} batches, not {batches}. Use bayes.")
    check_measured(data)
