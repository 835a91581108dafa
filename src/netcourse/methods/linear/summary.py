"""The posterior of `dlmra-ml` as users see it: edges, diagnostics and findings."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from netcourse.core.arrays import Floats
from netcourse.core.findings import UNSETTLED, Finding
from netcourse.core.network import Network
from netcourse.methods.linear.draws import draw_dynamics, intervals
from netcourse.methods.linear.experiment import STARTS
from netcourse.methods.linear.nuisances import NAMES
from netcourse.methods.linear.posterior import Posterior
from netcourse.methods.linear.tuning import TUNING


def as_network(posterior: Posterior, rng: np.random.Generator, notes: Sequence[Finding] = ()) -> Network:
    """The network, on the scale that was fitted."""
    samples, known, nodes = posterior.samples, posterior.prior.known, posterior.samples.nodes
    layout, transitions = posterior.coordinates.layout, posterior.coordinates.transitions

    def per_edge(values: Floats) -> Floats:
        """A state's own rate under transitions is no parameter, and takes the largest value of its exits."""
        table = np.zeros(layout.shape)
        table.flat[layout.entry] = values[: len(layout.entry)]
        edges = table[:, :nodes]
        return np.asarray(edges + np.diag(edges.max(axis=0)) * transitions)

    dynamics, (lower, upper) = draw_dynamics(posterior, rng), intervals(posterior, rng)
    weight = dynamics.weights[0]
    unlisted = known.allowed & (per_edge(np.ones(len(layout.entry))) == 0) & ~np.eye(nodes, dtype=bool)
    lower[unlisted] = upper[unlisted] = np.nan
    # A transition rate that the data presses against 0 has no sign to be sure of.
    exists = np.where(known.required, 1, per_edge(posterior.marginals.exists) * (weight != 0))
    sure = (exists > 0.5) & (per_edge(posterior.marginals.sure) > TUNING.sure_sign * exists)
    unidentified = layout.mark(posterior.unidentified())[:, :nodes] & ~known.required
    return Network.of(
        samples.data.nodes,
        called=sure | known.required,
        weight=weight,
        lower=np.minimum(lower, weight),
        upper=np.maximum(upper, weight),
        score=exists,
        flags={"unidentified": unidentified, "forbidden": ~known.allowed},
        basal=dynamics.basal[0],
        stimulus=dynamics.stimulus[0],
        diagnostics=_diagnostics(posterior) | known.diagnostics(posterior.prior.trust, exists, weight),
        dynamics=dynamics,
        findings=[*_findings(posterior, int(unidentified.sum())), *notes],
    )


def _diagnostics(posterior: Posterior) -> dict[str, Any]:
    samples, errors, observations = posterior.samples, posterior.errors, posterior.observations
    squares = samples.fitted * (samples.counts * posterior.residuals**2 + samples.scatter)
    nuisances = dict(zip(NAMES, observations.unit * np.array(posterior.nuisances), strict=True))
    possible = True, True, observations.replicated, observations.batch_gains.size > 0, True
    return {
        "sse": float(squares.sum(axis=0) @ samples.units**2),
        "model": "transitions" if posterior.coordinates.transitions else "open",
        "scale": samples.data.scale,
        "converged": posterior.converged,
        "rounds": posterior.rounds,
        "starts": {samples.data.courses[e.course].name: STARTS[e.start] for e in posterior.experiments},
        "noise": float(errors.size.mean()),
        "misfit": float(errors.misfit.mean()),
        "lack_of_fit": float(errors.inflation.mean()),
        "nuisances": {name: float(nuisances[name]) for name, shown in zip(NAMES, possible, strict=True) if shown}
        | {"outliers": observations.outlier_size},
        "outliers": int((observations.outliers > 0.5).sum()),
        "censored": int(observations.censored.sum()),
    }


def _findings(posterior: Posterior, unidentified: int) -> list[Finding]:
    errors, findings = posterior.errors, [] if posterior.converged else [UNSETTLED]
    if unidentified:
        sentence = f"The data cannot identify {unidentified} of the weights. Perturb each node, and sample more."
        findings.append(Finding("unidentified", "warning", sentence))
    poor = errors.inflation > TUNING.most_lack_of_fit
    poor |= errors.misfit > np.maximum(TUNING.most_misfit * errors.size, 0.01)
    # Gains far above the noise are more likely a misfit that they have soaked up.
    poor |= posterior.nuisances.course_and_node > TUNING.most_gain * max(posterior.noise_size, 0.01)
    if names := [posterior.samples.data.nodes[node] for node in np.flatnonzero(poor)]:
        sentence = (
            f"A linear model does not fit {', '.join(names)} within the noise, as when a response saturates or a node "
            "is hidden. The intervals are widened for this."
        )
        findings.append(Finding("misfit", "warning", sentence))
    return findings
