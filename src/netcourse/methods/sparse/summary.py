"""A finished fit as a `Network`."""

from dataclasses import replace
from typing import Any

import numpy as np

from netcourse.core.findings import UNSETTLED
from netcourse.core.network import Network
from netcourse.methods.sparse.contexts import context_edges
from netcourse.methods.sparse.draws import draw_laws
from netcourse.methods.sparse.dynamics import as_dynamics
from netcourse.methods.sparse.fitting import SparseFit, unidentified, without_rejected
from netcourse.methods.sparse.rounds import Round
from netcourse.methods.sparse.scores import edge_scores
from netcourse.methods.sparse.weights import edge_weights

_LOADING_PARTS = "loading of a sample", "loading of a course", "drift of the loading"


def as_network(fit: SparseFit, draws: int, rng: np.random.Generator, predicts: bool = True) -> Network:
    """On the fitted scale. Without draws there are no intervals or contexts, and weights are the best laws'.

    Args:
        predicts: Whether its dynamics will be simulated, which may take a second fit.
    """
    state, scores, drawn = fit.last, edge_scores(fit), draw_laws(fit, draws, rng)
    grid, known = state.grid, state.wiring.known
    weights, model = edge_weights(state, drawn), without_rejected(fit) if predicts else fit
    dynamics = as_dynamics(model.last, drawn if model is fit else draw_laws(model, draws, rng), draws, rng)
    rejected = (scores.edge <= 0.5) & (fit.direction.causal < 0.5) & ~np.eye(grid.nodes, dtype=bool)
    # Every law has a decay. It counts as an edge where it acts within the length of a course.
    decays = (dynamics.decay * np.ptp(grid.times) * grid.time_unit > 1).mean(axis=0)
    score = np.where(np.eye(grid.nodes, dtype=bool) & ~known.required, decays * known.allowed, scores.edge)
    settled = fit.change < state.tuning.settled
    diagnostics = {"converged": settled, "change": fit.change, "reliance_on_dynamics": scores.reliance}
    diagnostics["rate_per_step"] = state.typical_rate
    # Data that tells little of any edge overrules none.
    judged = score if scores.reliance > 0.5 else np.maximum(score, 0.5)
    network = Network.of(
        grid.data.nodes,
        called=score > 0.5,
        weight=np.where(rejected, fit.direction.causal, 1) * weights.mean,
        lower=np.where(rejected, np.minimum(weights.lower, 0), weights.lower),
        upper=np.where(rejected, np.maximum(weights.upper, 0), weights.upper),
        score=score,
        flags={"forbidden": ~known.allowed, "unidentified": unidentified(grid) & ~known.required},
        diagnostics=diagnostics | _diagnostics(model) | known.diagnostics(state.wiring.trust, judged, weights.mean),
        dynamics=dynamics,
        findings=[] if settled else [UNSETTLED],
    )
    by_context = context_edges(fit, score, weights.by_context) if len(weights.by_context) and draws else None
    return replace(network, linked=scores.linked, by_context=by_context, data=grid.data)


def _diagnostics(fit: SparseFit) -> dict[str, Any]:
    state, data = fit.last, fit.last.grid.data
    treated = fit.inclusion[:, state.layout.treatments].T > 0.5
    return {
        "explored": float(np.mean([posterior.explored for posterior in state.posteriors])),
        "lag": float(state.transfer.lag * state.grid.time_unit),
        "knee": float(state.transfer.knee),
        "scale": data.scale,
        "treatment_targets": {
            label: [data.nodes[node] for node in np.flatnonzero(targets)]
            for label, targets in zip(data.treatments, treated, strict=True)
        },
        "blocks": {
            label: {data.nodes[node]: float(1 - potency[node]) for node in np.flatnonzero(potency)}
            for label, potency in zip(data.treatments, state.transfer.potency, strict=True)
            if potency.any()
        },
        "nuisances": _nuisances(state),
    }


def _nuisances(state: Round) -> dict[str, float]:
    """The root mean square over nodes of each standard deviation that is not 0."""
    sizes = np.sqrt(np.mean([node.sizes**2 for node in state.nodes], axis=0))
    names = [*_LOADING_PARTS, *(effect.name for effect in state.nodes[0].effects)]
    return {name: size for name, size in zip(names, [*state.loading.tolist(), *sizes.tolist()], strict=True) if size}
