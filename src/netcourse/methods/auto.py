"""The default method: dlmra-ml where the design and the fit bear out a linear model, and bayes elsewhere."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any

import numpy as np

from netcourse.core.courses import TimeCourses
from netcourse.core.knowledge import Pairs
from netcourse.core.network import Network
from netcourse.methods import bayes, dlmra_ml
from netcourse.methods.linear.proportions import Model, as_proportions
from netcourse.methods.linear.samples import Samples

_MOST_LINEAR_NODES = 20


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
    if (small or model != "auto") and as_proportions(Samples.of(data), model):
        return _chosen(dlmra_ml.infer(data, rng, model=model, **known), "dlmra-ml", "the nodes are shares of a whole")
    if not {node for course in data.courses for node in course.perturbed}.issuperset(data.nodes):
        reason = "not every node is perturbed"
    elif not small:
        reason = f"there are over {_MOST_LINEAR_NODES} nodes"
    else:
        linear = dlmra_ml.infer(data, rng, model="open", **known)
        if not linear.diagnostics["warnings"]:
            return _chosen(linear, "dlmra-ml", "every node is perturbed and a linear model fits within the noise")
        reason = "a linear model does not fit within the noise, or the data does not fix it"
    return _chosen(bayes.infer(data, rng, **known), "bayes", reason)


def _chosen(network: Network, method: str, reason: str) -> Network:
    choice = {"method": method, "reason": f"Used {method}, because {reason}."}
    return replace(network, diagnostics=choice | network.diagnostics)
