"""DL-MRA with a likelihood: learnt noise, fitted starts, a prior that learns sparsity, and room for misfit."""

from collections.abc import Collection
from typing import Any

import numpy as np

from netcourse.core.arrays import Floats
from netcourse.core.courses import TimeCourses
from netcourse.core.knowledge import EdgePrior, Pairs
from netcourse.core.network import Network
from netcourse.methods.linear.draws import draw_dynamics, intervals
from netcourse.methods.linear.experiment import STARTS
from netcourse.methods.linear.posterior import Posterior
from netcourse.methods.linear.problem import Layout
from netcourse.methods.linear.proportions import RECOGNISED, Model, as_proportions
from netcourse.methods.linear.samples import Samples, check_measured, check_size
from netcourse.methods.linear.shortlist import shortlist

MOST_NODES = 60
_MOST_DERIVATIVES = 2e8
_STRAINED = 3.0  # the lack of fit past which users are warned
_MOST_IN_FULL = 20  # nodes; in a larger network each has a shortlist of regulators
_SHORTLIST = 12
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

    An edge's score is the probability that it exists, and it is called if that is over a half and its sign, should it
    exist, is 95 % sure.

    Args:
        model: "transitions" for proportions of states, or "open". "auto" sees whether the nodes sum to a constant.
        regulators: The only nodes that act on others.
        required, forbidden, likely: Edges, as (source, target), that are known or expected.
    """
    check_size(data, "dlmra-ml", MOST_NODES, _MOST_DERIVATIVES)
    beliefs = EdgePrior.of(data, regulators, required, forbidden, likely).stated
    samples = Samples.of(data)
    check_measured(samples)
    proportions = as_proportions(samples, model)
    samples, transitions, nodes = proportions or samples, proportions is not None, samples.nodes
    allowed = np.ones((nodes, samples.columns), bool)
    allowed[:, :nodes] = beliefs != 0
    if nodes > _MOST_IN_FULL:
        allowed[:, :nodes] = shortlist(samples, beliefs != 0, _SHORTLIST) | (beliefs > 0)
    layout = Layout.of(allowed, transitions)
    posterior = Posterior(samples, layout, transitions, beliefs, rng)
    posterior.fit()

    def per_edge(values: Floats) -> Floats:
        """A state's own rate under transitions is no parameter, and takes the largest value of its exits."""
        table = np.zeros(layout.shape)
        table.flat[layout.entry] = values[: len(layout.entry)]
        edges = table[:, :nodes]
        return np.asarray(edges + np.diag(edges.max(axis=0)) * transitions)

    dynamics, (lower, upper) = draw_dynamics(posterior, rng), intervals(posterior, rng)
    unlisted = ~allowed[:, :nodes] & (beliefs != 0)
    lower[unlisted] = upper[unlisted] = np.nan
    required_edges = beliefs == 1
    # A transition rate that the data presses against 0 has no sign to be sure of.
    exists = per_edge(posterior.marginals.exists) * (dynamics.weights[0] != 0)
    sure = (exists > 0.5) & (per_edge(posterior.marginals.sure) > _SURE * exists)
    unidentified = layout.mark(posterior.unidentified())[:, :nodes] & ~required_edges
    diagnostics = _diagnostics(posterior, int(unidentified.sum()))
    if transitions and model == "auto":
        diagnostics["warnings"].append(RECOGNISED)
    return Network.of(
        data.nodes,
        called=sure | required_edges,
        weight=dynamics.weights[0],
        lower=np.minimum(lower, dynamics.weights[0]),
        upper=np.maximum(upper, dynamics.weights[0]),
        score=exists,
        flags={"unidentified": unidentified, "forbidden": beliefs == 0},
        basal=dynamics.basal[0],
        stimulus=dynamics.stimulus[0],
        diagnostics=diagnostics,
        dynamics=dynamics,
    )


def _diagnostics(posterior: Posterior, unidentified: int) -> dict[str, Any]:
    samples, scatter = posterior.samples, posterior.scatter
    squares = samples.fitted * (samples.counts * posterior.errors**2 + samples.scatter)
    warnings = []
    if not posterior.converged:
        warnings.append("The fit did not settle, so its probabilities and intervals are rough.")
    if unidentified:
        warnings.append(f"The data cannot identify {unidentified} of the weights. Perturb each node, and sample more.")
    strained = (scatter.inflation > _STRAINED) | (scatter.misfit > np.maximum(scatter.size, 0.01))
    if names := [name for name, poor in zip(samples.data.nodes, strained, strict=True) if poor]:
        warnings.append(
            f"A linear model does not fit {', '.join(names)} within the noise, as when a response saturates or a node "
            "is hidden. The intervals are widened for this."
        )
    return {
        "sse": float(squares.sum(axis=0) @ samples.units**2),
        "model": "transitions" if posterior.coordinates.transitions else "open",
        "converged": posterior.converged,
        "rounds": posterior.rounds,
        "starts": {samples.data.courses[e.course].name: STARTS[e.start] for e in posterior.experiments},
        "noise": float(scatter.size.mean()),
        "misfit": float(scatter.misfit.mean()),
        "lack_of_fit": float(scatter.inflation.mean()),
        "warnings": warnings,
    }
