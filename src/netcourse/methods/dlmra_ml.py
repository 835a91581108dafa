"""DL-MRA with a likelihood: learnt noise, fitted starts, a prior that learns sparsity, and room for misfit."""

from collections.abc import Collection
from typing import Any

import numpy as np

from netcourse.core.arrays import Floats
from netcourse.core.courses import TimeCourses
from netcourse.core.dynamics import LinearDynamics
from netcourse.core.knowledge import Pairs, edge_beliefs
from netcourse.core.network import Network
from netcourse.methods.linear.experiment import STARTS
from netcourse.methods.linear.posterior import Posterior
from netcourse.methods.linear.problem import Layout
from netcourse.methods.linear.proportions import RECOGNISED, Model, as_proportions
from netcourse.methods.linear.samples import Samples, check_measured, check_size

MOST_NODES = 60
_MOST_DERIVATIVES = 2e8
_DRAWS = 200
_SURE = 0.95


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
    """Fit dx/dt = basal + stimulus + F x + effects u, with perturbed nodes as inputs.

    An edge's score is the probability that it exists, and it is called if it has one sign with probability 0.95.

    Args:
        model: "transitions" for proportions of states, or "open". "auto" sees whether the nodes sum to a constant.
        regulators: The only nodes that act on others.
        required, forbidden, likely: Edges, as (source, target), that are known or expected.
    """
    check_size(data, "dlmra-ml", MOST_NODES, _MOST_DERIVATIVES)
    beliefs = edge_beliefs(data, regulators, required, forbidden, likely)
    samples = Samples.of(data)
    check_measured(samples)
    proportions = as_proportions(samples, model)
    samples, transitions, nodes = proportions or samples, proportions is not None, samples.nodes
    allowed = np.ones((nodes, samples.columns), bool)
    allowed[:, :nodes] = beliefs != 0
    layout = Layout.of(allowed, transitions)
    posterior = Posterior(samples, layout, transitions, beliefs, rng)
    posterior.fit()

    def per_edge(values: Floats) -> Floats:
        return layout.spread(values)[:, :nodes]

    marginals, units = posterior.marginals, samples.rate_units[:, :nodes]
    dynamics = _draws(posterior, rng)
    exists = 1 - marginals.chance[:, 0]
    negative = marginals.below(np.zeros(len(exists)))
    lower, upper = (per_edge(marginals.quantile(share)) * units for share in (0.025, 0.975))
    if transitions:
        lower, upper = np.minimum(lower, upper), np.maximum(lower, upper)
    return Network.of(
        data.nodes,
        called=per_edge(np.maximum(negative, exists - negative)) > _SURE,
        weight=dynamics.weights[0],
        lower=lower,
        upper=upper,
        score=np.abs(per_edge(exists)).clip(0, 1),
        flags={"forbidden": beliefs == 0},
        basal=dynamics.basal[0],
        stimulus=dynamics.stimulus[0],
        diagnostics=_diagnostics(posterior) | {"warnings": [RECOGNISED] if transitions and model == "auto" else []},
        dynamics=dynamics,
    )


def _draws(posterior: Posterior, rng: np.random.Generator) -> LinearDynamics:
    layout, nodes, root = posterior.layout, posterior.samples.nodes, posterior.gaussian.root
    steps = np.vstack([np.zeros(len(root)), rng.standard_normal((_DRAWS, len(root))) @ root.T])
    parameters = posterior.parameters + steps
    rates, rest = layout.spread(parameters), parameters[:, len(layout.entry) :]
    basal = -(rates[:, :, :nodes] @ rest[:, :, np.newaxis])[:, :, 0] * posterior.centred
    return posterior.samples.dynamics(rates, basal, rest, posterior.noise)


def _diagnostics(posterior: Posterior) -> dict[str, Any]:
    samples = posterior.samples
    errors = np.where(samples.fitted, samples.counts * (samples.means - posterior.levels) ** 2 + samples.scatter, 0)
    return {
        "sse": float(errors.sum(axis=0) @ samples.units**2),
        "model": "open" if posterior.centred else "transitions",
        "converged": posterior.converged,
        "rounds": posterior.rounds,
        "starts": {samples.data.courses[e.course].name: STARTS[e.start] for e in posterior.experiments},
        "noise": float(np.hypot(*posterior.noise).mean()),
        "misfit": float(posterior.misfit.mean() / posterior.prior.scale),
        "lack_of_fit": float(posterior.inflation.mean()),
    }
