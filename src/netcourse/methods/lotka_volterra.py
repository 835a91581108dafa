"""Communities, in which each species grows in proportion to its abundance and may be absent."""

from collections.abc import Collection
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from netcourse.core.arrays import Floats
from netcourse.core.courses import TimeCourses
from netcourse.core.errors import InputError
from netcourse.core.findings import UNSETTLED, Finding
from netcourse.core.knowledge import EdgePrior, Pairs
from netcourse.core.network import Network
from netcourse.core.observation import check_measured, without_copies
from netcourse.core.prediction.courses import are_amounts
from netcourse.methods._checks import checked
from netcourse.methods.community.census import Census
from netcourse.methods.community.fit import CommunityFit
from netcourse.methods.community.tuning import TUNING
from netcourse.methods.linear.samples import check_size

if TYPE_CHECKING:
    import pandas as pd

MOST_NODES = 30
_MOST_DERIVATIVES = 2e7
_DRAWS, _INTERVAL_DRAWS = 200, 2000

_SHARES = Finding(
    "shares",
    "note",
    "The species add up to a constant, so only differences in growth can be seen. An effect that a species has on "
    "all others alike is invisible, and no edge is certain. Multiply the shares by a measured total if you have one.",
)
_POOLED = Finding("pooled", "note", "All contexts were fitted as one community. The method bayes tells them apart.")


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
    """Fit dx_i/dt = x_i (growth_i + Σ a_ij x_j + effects u), the generalised Lotka-Volterra equations.

    A weight is a_ij times the target's typical abundance. An edge's score is the probability that it exists, and it is
    called if that is over a half and its sign, should it exist, is 95 % sure.

    Args:
        regulators: The only nodes that act on others.
        required, forbidden, likely: Edges, as (source, target) or (source, target, sign), that are known or expected.
        prior: A map of expected edges, with the columns `source`, `target` and perhaps `score` and `sign`.
        checks: Whether to make the reality checks, and to lower the scores where they fail.
    """
    return fit(data, rng, EdgePrior.of(data, regulators, required, forbidden, likely, prior), checks)


def fit(data: TimeCourses, rng: np.random.Generator, known: EdgePrior, checks: bool) -> Network:
    """`infer`, given the prior knowledge as one value."""
    _check(data)
    network = replace(_network(CommunityFit(Census.of(without_copies(data)), known), known, rng), data=data)
    if not checks:
        return network
    return checked(network, known, lambda part, about: fit(part, np.random.default_rng(0), about, checks=False))


def may_suit(data: TimeCourses) -> bool:
    """Whether the data can be fitted, and its nodes range as widely as things do that multiply."""
    try:
        _check(data)
    except InputError:
        return False
    levels = np.vstack([course.mean * ~data.held(course) for course in data.courses])
    ends = np.array([np.quantile(each[each > 0], [0.02, 0.98]) for each in levels.T if (each > 0).any()])
    return bool(np.median(ends[:, 1] / ends[:, 0]) > TUNING.least_range)


def _check(data: TimeCourses) -> None:
    """Refuse data that is no community's, or too large."""
    check_size(data, "lotka-volterra", MOST_NODES, _MOST_DERIVATIVES)
    if not are_amounts(data) or data.single_cells:
        raise InputError("lotka-volterra needs abundances, which are no logarithms and never negative. Use bayes.")
    if drugs := [label for label in data.treatments if data.targets.get(label)]:
        raise InputError(f"lotka-volterra cannot fit a drug that blocks a node, as {drugs[0]} does. Use bayes.")
    check_measured(data)
    for course in data.courses:
        for node, left in course.perturbed.items():
            if left != 0 and not course.counts[:, data.index(node)].any():
                raise InputError(f"{node} is perturbed but not measured in {course.name!r}. Give its abundances.")
    if not any((course.mean[1:, ~data.held(course)] > 0).any() for course in data.courses):
        raise InputError("No species is there after the first time, so there is nothing to fit.")


def _network(fit: CommunityFit, known: EdgePrior, rng: np.random.Generator) -> Network:
    census, marginals, nodes = fit.census, fit.marginals, len(known.nodes)

    def per_edge(values: Floats) -> Floats:
        return fit.layout.spread(values)[..., :nodes]

    steps = rng.standard_normal((1 + _DRAWS, len(fit.parameters))) @ np.linalg.cholesky(fit.covariance).T
    steps[0] = 0
    dynamics = fit.dynamics(fit.prior.with_required_signs(fit.parameters + steps))
    typical = census.typical[:, np.newaxis]
    weight = typical * dynamics.interactions[0]
    drawn = fit.prior.with_required_signs(marginals.draw(rng, _INTERVAL_DRAWS))
    lower, upper = typical * fit.units[:, :nodes] * per_edge(np.quantile(drawn, [0.025, 0.975], axis=0))
    # Species that never met say nothing of each other.
    unidentified = ~((census.counts[1:] > 0).any(axis=0).T @ census.levels.any(axis=0)) & ~known.required
    trust = TUNING.trust_in_shares if census.shares else 1
    exists = np.where(known.required, 1, trust * per_edge(marginals.exists))
    sure = (exists > 0.5) & (per_edge(marginals.sure) > TUNING.sure_sign * per_edge(marginals.exists))
    diagnostics = {
        "model": "shares" if census.shares else "abundances",
        "converged": fit.converged,
        "rounds": fit.rounds,
        "noise": float(np.sqrt(fit.noise.measurement.usual).mean()),
        "growth": dict(zip(known.nodes, dynamics.growth[0].tolist(), strict=True)),
    }
    findings = [UNSETTLED] * (not fit.converged) + [_SHARES] * census.shares
    return Network.of(
        known.nodes,
        called=sure | known.required,
        weight=weight,
        lower=np.minimum(lower, weight),
        upper=np.maximum(upper, weight),
        score=exists * ~unidentified,
        flags={"unidentified": unidentified, "forbidden": ~known.allowed},
        diagnostics=diagnostics | known.diagnostics(fit.prior.trust, exists, weight),
        dynamics=dynamics,
        findings=findings + [_POOLED] * (len(census.data.contexts) > 1),
    )
