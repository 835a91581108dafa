"""The default method: dlmra-ml if a linear model holds, lotka-volterra if that predicts best, and otherwise bayes."""

from collections.abc import Collection
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from netcourse.core.courses import TimeCourses
from netcourse.core.dynamics import noise_variance
from netcourse.core.errors import InputError
from netcourse.core.findings import UNSETTLED
from netcourse.core.knowledge import EdgePrior, Pairs
from netcourse.core.network import Network
from netcourse.core.observation import prepared, sums_to_constant
from netcourse.core.prediction.courses import ever_inhibited
from netcourse.core.prediction.validation import error_ratio, on_unseen
from netcourse.core.resampling import held_back
from netcourse.methods import bayes, dlmra_ml, lotka_volterra
from netcourse.methods._checks import checked
from netcourse.methods.linear.proportions import Model

if TYPE_CHECKING:
    import pandas as pd

_MOST_LINEAR_NODES = 20
_FEWEST_TO_COMPARE = 8  # times a course; with fewer, bayes cannot tell measurement noise from noise in the rates
_MOST_PREDICTED = 24  # withheld experiments
_CLEARLY_BETTER = 0.75  # on simulated gene networks, lotka-volterra often wins by less, and then finds wrong edges
_FASTEST_COMMUNITY = 2.3  # lotka-volterra would take what settles between two samples for many sure edges
_NOISIER = 2.0  # on simulated linear networks, few linear fits exceed this ratio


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
    checks: bool = True,
) -> Network:
    """Choose a method, and name it and the reason in the diagnostics "method" and "reason".

    Args:
        model: "transitions" for proportions of states, or "open". "auto" takes transitions if the nodes sum to a
            constant and that model predicts the data as well. Only "auto" considers lotka-volterra.
        regulators: The only nodes that act on others.
        required, forbidden, likely: Edges, as (source, target) or (source, target, sign), that are known or expected.
        prior: A pathway map, with the columns `source`, `target` and perhaps `score` and `sign`.
        checks: Whether to make the reality checks, and to lower the scores where they fail.
    """
    bayes.check_size(data, regulators)
    known = EdgePrior.of(data, regulators, required, forbidden, likely, prior)
    linear = dlmra_ml.cell_states(data, rng, known) if model == "auto" else None
    if model not in ("auto", "open"):
        linear = dlmra_ml.transitions(data, rng, known, model)
    if linear:
        reason = "the nodes are shares of a whole"
    elif reason := _against_design(data) or _against_fit(linear := dlmra_ml.open_system(data, rng, known), known):
        if model == "auto" and _is_community(data, known):
            reason = "growth in proportion to abundance predicts withheld experiments best"
            return _chosen(lotka_volterra.fit(data, rng, known, checks), "lotka-volterra", reason)
        return _chosen(bayes.fit(data, rng, known, checks), "bayes", reason)
    else:
        reason = "every node is perturbed and a linear model fits within the noise"
    assert linear is not None
    if checks:
        linear = checked(replace(linear, data=linear.data or data), known, dlmra_ml.refit_like(linear))
    return _chosen(linear, "dlmra-ml", reason)


def _against_design(data: TimeCourses) -> str:
    """Why a linear model is not worth trying, or nothing."""
    if not ever_inhibited(data).issuperset(data.nodes):
        return "not every node is perturbed"
    if len(data.nodes) > _MOST_LINEAR_NODES:
        return f"there are over {_MOST_LINEAR_NODES} nodes"
    return "" if dlmra_ml.accepts(data) else "a linear model cannot describe this design"


def _against_fit(linear: Network, known: EdgePrior) -> str:
    """Why a linear fit should not be believed, or nothing."""
    data, faults = linear.model.data, {finding for finding in linear.findings if finding.severity == "warning"}
    # An unknown total slows a fit down and counts as noise, and bayes makes less of it than a linear model does.
    closed = sums_to_constant(np.vstack([course.mean for course in data.courses]), data.scale == "log")
    if faults - ({UNSETTLED} if closed else set()):
        return "a linear model does not fit within the noise, or the data does not fix it"
    replicated = all(len(course.values) > 1 for course in data.courses)
    if closed or replicated or np.median([len(course.times) for course in data.courses]) < _FEWEST_TO_COMPARE:
        return ""
    # Without replicates, a linear fit can take its own misfit for noise. A saturating one then finds much less.
    saturating = bayes.rough_fit(prepared(data).on_scale(linear.fitted_scale), known)
    return "a linear model leaves far more unexplained" * (_noise(linear) > _NOISIER * _noise(saturating))


def _is_community(data: TimeCourses, known: EdgePrior) -> bool:
    """Whether lotka-volterra predicts every fifth experiment from the others far better than bayes or a naive guess."""
    if not (lotka_volterra.may_suit(data) and (splits := held_back(data, ()))):
        return False
    seen, unseen = splits[0]

    def error(fit: Network) -> float:
        return error_ratio(on_unseen(fit, unseen, _MOST_PREDICTED))

    try:
        community = error(lotka_volterra.fit(seen, np.random.default_rng(0), known, False))
        if not community < _CLEARLY_BETTER:
            return False
        other = bayes.rough_fit(prepared(seen), known)
    except InputError:  # such as a node that only the withheld experiments measured
        return False
    return other.diagnostics["rate_per_step"] <= _FASTEST_COMMUNITY and community < _CLEARLY_BETTER * error(other)


def _noise(network: Network) -> float:
    """The geometric mean of the standard deviations that a fit gives to the measurements, on its own scale."""
    levels = np.vstack([course.mean for course in network.model.fitted.courses])
    return float(np.exp(np.nanmean(np.log(noise_variance(network.model.dynamics.noise, levels))) / 2))


def _chosen(network: Network, method: str, reason: str) -> Network:
    choice = {"method": method, "reason": f"Used {method}, because {reason}."}
    return replace(network, diagnostics=choice | network.diagnostics)
