"""Sparse, saturating rate laws for any design, averaged over each target's sets of regulators."""

from collections.abc import Collection
from typing import Any

import numpy as np

from netcourse.core.arrays import Bools, Floats
from netcourse.core.courses import TimeCourses
from netcourse.core.errors import InputError, TooManyNodes
from netcourse.core.knowledge import EdgePrior, Pairs
from netcourse.core.network import Network
from netcourse.core.parallel import report_progress
from netcourse.methods.linear.samples import Samples, check_measured
from netcourse.methods.sparse.draws import as_dynamics, draw_laws, mean_jacobians
from netcourse.methods.sparse.grid import Grid
from netcourse.methods.sparse.hidden import hidden_doses
from netcourse.methods.sparse.rounds import Fit

MOST_NODES = 5000
_MOST_PRODUCTS = 2e9  # of nodes, regulators and times
_MOST_VALUES = 5e6
_VISITS = 16  # sets of inputs whose neighbours are tried, for each target in each round
_AVERAGED_ROUNDS = 5
_SPARE_ROUNDS = 3  # for a fit that has not settled
_SMALL = 30  # nodes; a smaller network needs more rounds, as each moves what its few targets share by little
_SETTLED = 0.15


def infer(
    data: TimeCourses,
    rng: np.random.Generator,
    *,
    regulators: Collection[str] | None = None,
    required: Pairs = (),
    forbidden: Pairs = (),
    likely: Pairs = (),
) -> Network:
    """Fit dx/dt = rate (goal - x) to each node, where the goal is a sigmoid of a few regulators and treatments.

    An edge's score is the probability that it exists, and it is called if that is over a half. Its weight is the
    derivative of the target's rate by the source, averaged over the sampled states and over the posterior.

    Args:
        regulators: The only nodes that act on others.
        required, forbidden, likely: Edges, as (source, target), that are known or expected.
    """
    _check_size(data, regulators)
    beliefs = EdgePrior.of(data, regulators, required, forbidden, likely).stated
    samples = Samples.of(data)
    check_measured(samples)
    grid, size = Grid.of(samples), len(data.nodes)
    unidentified = _unidentified(grid) & (beliefs != 1)
    fits, change = _run_rounds(_opening(grid, np.where(unidentified, 0, beliefs)))
    inclusion = np.mean([fit.inclusion for fit in fits], axis=0)
    laws = draw_laws(fits, inclusion > 0.5, rng)
    weight, lower, upper = mean_jacobians(fits[-1], laws)
    dynamics = as_dynamics(fits[-1], laws, rng)
    score = np.where(beliefs == 1, 1, inclusion[:, :size])
    # Every law has a decay. It counts as an edge where it acts within the length of a course.
    np.fill_diagonal(score, (dynamics.decay * np.ptp(grid.times) * grid.time_unit > 1).mean(axis=0))
    return Network.of(
        data.nodes,
        called=(score > 0.5) | (beliefs == 1),
        weight=weight,
        lower=np.minimum(lower, weight),
        upper=np.maximum(upper, weight),
        score=score,
        flags={"unidentified": unidentified, "forbidden": beliefs == 0},
        diagnostics=_diagnostics(data, fits[-1], inclusion, change),
        dynamics=dynamics,
    )


def _check_size(data: TimeCourses, regulators: Collection[str] | None) -> None:
    nodes, times = len(data.nodes), sum(len(course.times) for course in data.courses)
    TooManyNodes.check("bayes", nodes, MOST_NODES)
    sources = nodes if regulators is None else max(len(regulators), 1)
    most_times = int(min(_MOST_PRODUCTS / sources, _MOST_VALUES) / nodes)
    if times > most_times:
        raise InputError(
            f"With {nodes} nodes and {sources} regulators, bayes takes up to {most_times} times over all experiments, "
            f"not {times}. Name fewer regulators, or keep fewer nodes."
        )


def _unidentified(grid: Grid) -> Bools:
    """The edges from a node that never changes, and those into one that is never seen to change by itself."""
    highest = np.where(grid.counts > 0, grid.measured, -np.inf).max(axis=1)
    lowest = np.where(grid.counts > 0, grid.measured, np.inf).min(axis=1)
    unidentified: Bools = (highest - lowest < 1e-9)[:, np.newaxis] | (np.ptp(grid.measured, axis=1) < 1e-9)
    return unidentified


def _opening(grid: Grid, beliefs: Floats) -> Fit:
    """The first two rounds. Until the lag is known, its misfit would pass for hidden treatments."""

    def opened(doses: Floats) -> Fit:
        return Fit.begin(grid, beliefs, doses).searched(_VISITS // 2).reshaped().searched(_VISITS)

    hidden = hidden_doses(fit := opened(grid.doses))
    return opened(np.vstack([grid.doses, hidden])) if len(hidden) else fit


def _run_rounds(fit: Fit) -> tuple[list[Fit], float]:
    """The last rounds, and the share of the edges' total probability that the very last moved in their average."""
    size, fits = len(fit.nodes), [fit]
    fewest = _AVERAGED_ROUNDS + _SPARE_ROUNDS * (size <= _SMALL)
    most = fewest + _SPARE_ROUNDS
    for done in range(1, most + 1):
        report_progress("Searching for regulators", done - 1, most)
        fits.append(fits[-1].reshaped().searched(_VISITS))
        oldest, newest = fits[0].inclusion[:, :size], fits[-1].inclusion[:, :size]
        change = float(np.abs(newest - oldest).sum() / _AVERAGED_ROUNDS / (newest.sum() + 1))
        fits = fits[-_AVERAGED_ROUNDS:]
        if done >= fewest and change < _SETTLED:
            break
    report_progress("Searching for regulators", most, most)
    return fits, change


def _diagnostics(data: TimeCourses, fit: Fit, inclusion: Floats, change: float) -> dict[str, Any]:
    treated = inclusion[:, len(data.nodes) :].T > 0.5
    converged = change < _SETTLED
    warnings = [] if converged else ["The fit did not settle, so its probabilities and intervals are rough."]
    if len(hidden := fit.doses[len(data.treatments) :]):
        until = (fit.grid.times + fit.grid.steps)[hidden.any(axis=0)].max() * fit.grid.time_unit
        warnings.append(
            f"The experiments differ as if each had a treatment of its own until time {until:g}. The edges allow for "
            "this, but fitted curves and predictions do not. If there were treatments, name them."
        )
    return {
        "converged": converged,
        "change": change,
        "explored": float(np.mean([found.explored for found in fit.founds])),
        "lag": fit.lag * fit.grid.time_unit,
        "knee": fit.knee,
        "treatment_targets": {
            label: [data.nodes[node] for node in np.flatnonzero(targets)]
            for label, targets in zip(data.treatments, treated, strict=False)
        },
        "warnings": warnings,
    }
