"""The default method: dlmra-ml where the design and the fit bear out a linear model, and bayes elsewhere."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any, cast

import numpy as np

from netcourse.core.courses import TimeCourses
from netcourse.core.dynamics import Dynamics, noise_variance
from netcourse.core.knowledge import EdgePrior, Pairs
from netcourse.core.network import Network
from netcourse.methods import bayes, dlmra_ml
from netcourse.methods.linear.proportions import Model

_MOST_LINEAR_NODES = 20
_FEWEST_TO_COMPARE = 8  # times a course; with fewer, bayes cannot tell measurement noise from noise in the rates
_NOISIER = 1.75  # on simulated linear networks, few linear fits exceed this ratio


def infer(
    data: TimeCourses,
    rng: np.random.Generator,
    *,
    model: Model = "auto",
    regulators: Collection[str] | None = None,
    required: Pairs = (),
    forbidden: Pairs = (),
    likely: Pairs = (),
) -> Network:
    """Choose a method, and name it and the reason in the diagnostics "method" and "reason".

    Args:
        model: "transitions" for proportions of states, or "open". "auto" sees whether the nodes sum to a constant.
        regulators: The only nodes that act on others.
        required, forbidden, likely: Edges, as (source, target), that are known or expected.
    """
    known: dict[str, Any] = {"regulators": regulators, "required": required, "forbidden": forbidden, "likely": likely}
    small = len(data.nodes) <= _MOST_LINEAR_NODES
    if model not in ("auto", "open"):
        return _chosen(dlmra_ml.infer(data, rng, model=model, **known), "dlmra-ml", "the nodes are shares of a whole")
    if model == "auto" and (states := dlmra_ml.cell_states(data, rng, EdgePrior.of(data, **known))):
        return _chosen(states, "dlmra-ml", "the nodes are shares of a whole")
    if not {node for course in data.courses for node in course.perturbed}.issuperset(data.nodes):
        return _chosen(bayes.infer(data, rng, **known), "bayes", "not every node is perturbed")
    if not small:
        return _chosen(bayes.infer(data, rng, **known), "bayes", f"there are over {_MOST_LINEAR_NODES} nodes")
    if not dlmra_ml.accepts(data):
        return _chosen(bayes.infer(data, rng, **known), "bayes", "a linear model cannot describe this design")
    linear = dlmra_ml.infer(data, rng, model="open", **known)
    if any(finding.severity == "warning" for finding in linear.findings):
        reason = "a linear model does not fit within the noise, or the data does not fix it"
        return _chosen(bayes.infer(data, rng, **known), "bayes", reason)
    # Without replicates, a linear fit can take its own misfit for noise. A saturating one then finds much less.
    if np.median([len(course.times) for course in data.courses]) >= _FEWEST_TO_COMPARE:
        saturating = bayes.infer(data, rng, **known)
        if _noise(linear, data) > _NOISIER * _noise(saturating, data):
            return _chosen(saturating, "bayes", "a linear model leaves far more unexplained")
    return _chosen(linear, "dlmra-ml", "every node is perturbed and a linear model fits within the noise")


def _noise(network: Network, data: TimeCourses) -> float:
    """The geometric mean of the standard deviations that a fit gives to the measurements."""
    data = network.data or data
    fitted = data.on_scale(network.fitted_scale)
    levels = np.vstack([course.mean for course in fitted.courses])
    spread = np.sqrt(noise_variance(cast(Dynamics, network.dynamics).noise, levels))
    spread = fitted.converted(levels + spread, data.scale) - fitted.converted(levels, data.scale)
    return float(np.exp(np.nanmean(np.log(spread))))


def _chosen(network: Network, method: str, reason: str) -> Network:
    choice = {"method": method, "reason": f"Used {method}, because {reason}."}
    return replace(network, diagnostics=choice | network.diagnostics)
