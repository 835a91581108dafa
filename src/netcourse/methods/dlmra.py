"""Dynamic least-squares modular response analysis (paper A)."""

from collections.abc import Collection
from numbers import Integral, Real
from typing import Any, Literal

import numpy as np

from netcourse.core.arrays import Bools, Floats
from netcourse.core.courses import TimeCourses
from netcourse.core.errors import InputError, unknown
from netcourse.core.findings import Finding
from netcourse.core.knowledge import EdgePrior, Pairs
from netcourse.core.network import Network
from netcourse.core.noise_law import LEAST_NOISE
from netcourse.core.observation import check_measured
from netcourse.methods.linear.problem import Layout, Solution
from netcourse.methods.linear.proportions import RECOGNISED, Model, as_proportions
from netcourse.methods.linear.samples import Samples, check_size
from netcourse.methods.linear.screen import screened_out
from netcourse.methods.linear.states import conserved, transitions_win
from netcourse.methods.linear.unweighted import Objective, Range

MOST_NODES = 30
_MOST_DERIVATIVES = 3e7
_COMPARABLE = 50.0  # nodes whose levels differ by more than this factor cannot share a unit of error
_NEGLIGIBLE = 1e-5  # a rescaled weight below this is rounding error, however narrow its interval

Errors = Literal["auto", "absolute", "relative"]


def infer(
    data: TimeCourses,
    rng: np.random.Generator,
    *,
    starts: int = 10,
    bootstrap: int = 200,
    model: Model = "auto",
    errors: Errors = "auto",
    bounds: Range = None,
    start_weights: Range = None,
    start_stimulus: Range = None,
    stimulated: Collection[str] | None = None,
    forbidden: Pairs = (),
    screen: float | None = None,
    degree: int | None = None,
    details: bool = False,
) -> Network:
    """Fit dx/dt = basal + stimulus + F x by least squares (Eqs. 17, 46 and 47), with perturbed nodes as inputs.

    An edge is called if its bootstrap interval excludes 0. Its score is its weight over its standard error.

    Args:
        starts: The best of this many fits is kept. One that cannot catch up with the first stops early.
        bootstrap: The refits behind the intervals. With 0 there are no intervals, and no edge is called.
        model: "transitions" for proportions of states (Eqs. 23-35), or "open". "auto" takes transitions if the
            nodes sum to a constant and that model predicts the data as well.
        errors: "absolute" sums errors in the data's units, as Eq. 47 does, and "relative" in units of each node's
            level. "auto" is relative only if the nodes' levels differ more than 50-fold.
        bounds: Limits on every weight and stimulus, in the data's units.
        start_weights, start_stimulus: Ranges from which the starts are drawn, in the data's units.
        stimulated: The only nodes on which the stimulus acts.
        forbidden: Edges, as (source, target), that are held at 0.
        screen: Also hold at 0 the edges whose steady-state response coefficient is below this; 0.01 in paper A.
        degree: Smooth perturbed nodes by a polynomial of this degree, as paper A does, in place of a spline.
        details: Run every start to its end, and add their results and the fitted courses to the diagnostics.
    """
    _check_options(starts, bootstrap, screen, degree)
    _check_ranges(bounds=bounds, start_weights=start_weights, start_stimulus=start_stimulus)
    check_size(data, "dlmra", MOST_NODES, _MOST_DERIVATIVES)
    samples = Samples.of(data)
    check_measured(samples.data)
    proportions = as_proportions(samples, model)
    if model == "auto" and proportions and not transitions_win(conserved(data) or proportions):
        proportions = None
    samples, transitions = proportions or samples, proportions is not None
    allowed = _allowed_rates(samples, stimulated, forbidden, screen)
    relative = _is_relative(samples, errors, transitions)
    node_weights = np.ones(samples.nodes) if relative else samples.units / samples.units.max()
    objective = Objective(samples, Layout.of(allowed, transitions), transitions, node_weights, bounds, degree)

    guesses = objective.guesses(rng, starts, start_weights, start_stimulus)
    fits = [fit for fit in objective.race(guesses, to_the_end=details) if _stayed_finite(fit)]
    if not fits:
        raise InputError(f"All {starts} starts diverged. Use more starts, or narrower start ranges.")
    best = min(fits, key=lambda fit: fit.cost)
    diagnostics = {
        "sse": objective.sse(best),
        "model": "transitions" if transitions else "open",
        "errors": "relative" if relative else "absolute",
        "diverged": starts - len(fits),
        "starts_at_best": sum(fit.cost <= 1.001 * best.cost + LEAST_NOISE**2 for fit in fits),
    }
    if details:
        diagnostics |= _details(objective, fits, best)
    findings = [RECOGNISED] if transitions and model == "auto" else []
    return _network(objective, best, ~allowed[:, : samples.nodes], rng, bootstrap, diagnostics, findings)


def _check_options(starts: int, bootstrap: int, screen: float | None, degree: int | None) -> None:
    for name, count, least in (("starts", starts, 1), ("bootstrap", bootstrap, 0)):
        if not isinstance(count, Integral) or count < least:
            raise InputError(f"{name} must be a whole number, {least} or more, not {count!r}.")
    if bootstrap == 1:
        raise InputError("One bootstrap fit gives no interval. Use 0 for none, or about 200.")
    if degree is not None and degree not in range(1, 11):
        raise InputError(f"degree must be a whole number from 1 to 10, not {degree!r}.")
    if screen is not None and not (isinstance(screen, Real) and 0 <= screen < 1):
        raise InputError(f"screen must be a threshold from 0 to below 1, such as 0.01, not {screen!r}.")


def _check_ranges(**ranges: Range) -> None:
    for name, limits in ranges.items():
        if limits is None:
            continue
        is_pair = np.shape(limits) == (2,) and all(isinstance(limit, Real) for limit in limits)
        if not (is_pair and -np.inf < limits[0] < limits[1] < np.inf):
            raise InputError(f"{name} must be a lower and a higher number, such as [-2, 2], not {limits!r}.")


def _allowed_rates(
    samples: Samples, stimulated: Collection[str] | None, forbidden: Pairs, screen: float | None
) -> Bools:
    data, nodes = samples.data, samples.nodes
    allowed = np.ones((nodes, samples.columns), bool)
    if forbidden:
        allowed[:, :nodes] = EdgePrior.of(data, forbidden=forbidden).allowed
    if screen is not None:
        allowed[:, :nodes] &= ~screened_out(samples, screen)
    if stimulated is not None:
        allowed[:, nodes] = False
        allowed[[data.index(node) for node in ([stimulated] if isinstance(stimulated, str) else stimulated)], nodes] = (
            True
        )
    return allowed


def _is_relative(samples: Samples, errors: Errors, transitions: bool) -> bool:
    if errors not in ("auto", "absolute", "relative"):
        raise unknown("kind of errors", str(errors), ["auto", "absolute", "relative"])
    if errors == "auto":
        return transitions or bool(samples.units.max() > _COMPARABLE * samples.units.min())
    return errors == "relative"


def _stayed_finite(fit: Solution) -> bool:
    """Whether a start ended on the scale of the data, whose levels are about 1."""
    return fit.cost < 1e3 * fit.levels.size


def _details(objective: Objective, fits: list[Solution], best: Solution) -> dict[str, Any]:
    samples, nodes = objective.samples, objective.samples.nodes
    starts = []
    for fit in fits:
        rates = objective.layout.spread(fit.parameters)
        basal, rates = objective.basal(rates) * samples.rate_units[:, nodes], rates * samples.rate_units
        parameters = {"weight": rates[:, :nodes], "basal": basal, "stimulus": rates[:, nodes]}
        starts.append({"sse": objective.sse(fit)} | {name: value.tolist() for name, value in parameters.items()})
    levels = (best.levels + objective.origin) * samples.units
    fitted = {c.name: levels[rows].tolist() for c, rows in zip(samples.data.courses, samples.rows, strict=True)}
    return {"starts": starts, "fitted": fitted}


def _curvature(objective: Objective, best: Solution) -> tuple[Floats, Bools]:
    """Each rate's standard error by the Gauss-Newton Hessian, and whether it can move without changing the fit."""
    values, vectors = np.linalg.eigh(best.gram)
    flat = 1e-13 * values.max(initial=0) + 1e-20
    directions = objective.layout.spread(vectors.T) ** 2
    freedom = max(int(np.count_nonzero(objective.problem.weights)) - len(values), 1)
    spread = (best.cost / freedom + LEAST_NOISE**2) * (directions.T @ (1 / np.maximum(values, flat))).T
    return np.sqrt(spread), directions[values <= flat].sum(axis=0) > 1e-4


def _network(
    objective: Objective,
    best: Solution,
    fixed: Bools,
    rng: np.random.Generator,
    bootstrap: int,
    diagnostics: dict[str, Any],
    findings: list[Finding],
) -> Network:
    samples, problem, nodes = objective.samples, objective.problem, objective.samples.nodes
    noise = objective.noise(best)
    draws = [(best, objective), *objective.bootstrap(best, noise, rng, bootstrap)]
    rates = objective.layout.spread(np.array([fit.parameters for fit, _ in draws]))
    basal = np.array([source.basal(own) for own, (_, source) in zip(rates, draws, strict=True)])
    dynamics = samples.dynamics(rates, basal, np.array([source.samples.resting for _, source in draws]), noise)

    error, unidentified = _curvature(objective, best)
    if np.count_nonzero(problem.weights) - samples.fitted[samples.first[:-1]].sum() <= len(best.parameters):
        unidentified |= not samples.scatter.any()  # a fit through every point leaves nothing to judge the noise by
    lower = upper = np.full((nodes, nodes), np.nan)
    if len(draws) > 2:
        lower, upper = np.quantile(dynamics.weights[1:], [0.025, 0.975], axis=0)
        error = rates[1:].std(axis=0)
    on_bound = objective.layout.mark((best.parameters <= problem.lower) | (best.parameters >= problem.upper))
    flags = {"unidentified": unidentified[:, :nodes], "bound": on_bound[:, :nodes], "forbidden": fixed}
    size = np.abs(rates[0, :, :nodes])
    return Network.of(
        samples.data.nodes,
        called=((lower > 0) | (upper < 0)) & (size > _NEGLIGIBLE),
        weight=dynamics.weights[0],
        lower=lower,
        upper=upper,
        score=np.where(flags["unidentified"], 0, size / np.maximum(error[:, :nodes], _NEGLIGIBLE)),
        flags=flags,
        basal=dynamics.basal[0],
        stimulus=dynamics.stimulus[0],
        diagnostics=diagnostics | {"bootstrap": len(draws) - 1},
        dynamics=dynamics,
        findings=findings + _findings(flags, bootstrap),
    )


def _findings(flags: dict[str, Bools], bootstrap: int) -> list[Finding]:
    sentences = {}
    if count := flags["unidentified"].sum():
        sentences["unidentified"] = (
            f"The data cannot identify {count} of the weights. Perturb each node, and sample more times."
        )
    if count := flags["bound"].sum():
        sentences["bound"] = f"{count} of the weights ended on a bound, and are not called."
    if not bootstrap:
        sentences["no intervals"] = "Without a bootstrap there are no intervals, so no edge is called."
    return [Finding(code, "warning", sentence) for code, sentence in sentences.items()]
