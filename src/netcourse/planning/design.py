"""Choose the next experiments from a pilot fit."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from netcourse.core.arrays import Floats, Ints
from netcourse.core.courses import Course, TimeCourses
from netcourse.core.design import Protocol
from netcourse.core.errors import InputError
from netcourse.core.network import Network
from netcourse.core.prediction.cautions import extrapolations
from netcourse.core.prediction.courses import ever_inhibited
from netcourse.core.prediction.draws import thinned
from netcourse.core.prediction.model import FittedModel
from netcourse.io.writing import courses_table
from netcourse.planning.aims import Aim, aim_of
from netcourse.planning.allocation import allocate
from netcourse.planning.candidates import Reagents, candidate_courses, candidate_times
from netcourse.planning.information import Linearisation, summed_variance, updated

MOST_NODES, MOST_SAMPLES = 60, 10_000

_MOST_DRAWS = 16
_KNOCKED_OUT = 0.02
_FUTILE = 0.98  # of the error left
_NAMED = 3
_SENSITIVITIES = 3e6  # how many numbers the candidates may fill, which sets the draws of a larger network
_MOST_SENSITIVITIES = 6e7  # with one draw


@dataclass(frozen=True, eq=False)
class Design:
    """The experiments to do next.

    Attributes:
        ranking: A row a candidate experiment, best first. `information` is what it would tell about the aim, in
            bits, if it alone were done and took the whole budget, and `error_left` is the share of its standard
            error that would remain. `samples` and `times` are its part in the plan.
        courses: The plan. Values are 0 where a sample is to be taken and NaN elsewhere.
        sheet: The plan with a row a sample and empty node columns, which `netcourse.read` takes once it is filled in.
        error_left: The share of the aim's standard error that should remain after the plan.
        pretreated: Whether each inhibition is to begin long before the first sample.
    """

    ranking: pd.DataFrame
    courses: tuple[Course, ...]
    sheet: pd.DataFrame
    error_left: float
    pretreated: bool
    warnings: tuple[str, ...]


def design(
    network: Network,
    samples: int,
    *,
    perturb: Sequence[str] | None = None,
    remaining: Sequence[float] | None = None,
    treat: Reagents | None = None,
    contexts: Sequence[str] | None = None,
    aim: str = "weights",
    pair: Sequence[str] | None = None,
    times: Sequence[float] | None = None,
    until: float | None = None,
    experiments: int | None = None,
    replicates: int | None = None,
    pretreated: bool | None = None,
) -> Design:
    """Plan the samples that leave the least expected variance in what is aimed at, over the draws of a pilot fit.

    A sample measures every node once. The candidates are the vehicle, each node's knockdown at each strength, and each
    treatment at each dose, in each context. If neither `perturb` nor `treat` is given, they are the pilot's treatments
    and every knockdown; a pilot with drugs of known targets has only its own knockdowns.

    Args:
        perturb: The nodes that can be knocked down.
        treat: The pilot's treatments that can be given, with the doses to choose from; by default the tried ones.
        contexts: Those that can be used; all by default.
        aim: "weights" for their sizes, "edges" for which exist, "direction" for which way linked pairs point, or
            "difference" for how two `contexts` differ.
        pair: The two nodes whose direction is wanted, in place of all that are in doubt.
        remaining: The fractions that an inhibition can leave. By default, the pilot's strongest and half as strong.
        times: When a sample can be taken. By default, round times `until` the pilot's last.
        experiments: The most experiments to plan.
        replicates: The most samples of one experiment at one time. By default 1, unless the budget is large.
        pretreated: Whether inhibitions begin long before the first sample. By default, as in the pilot.
    """
    model, data = network.model, network.model.data
    _check_sizes(data, samples)
    candidates = candidate_courses(data, candidate_times(data, times, until), perturb, remaining, treat, contexts)
    limits = _limits(candidates, samples, experiments, replicates)
    pilot = Linearisation(model.dynamics, model.fitted, model.pretreated, aim_of(network, aim, pair, contexts))
    pilot = replace(pilot, dynamics=thinned(model.dynamics, _draws(pilot, candidates)))
    planned = replace(pilot, pretreated=model.pretreated if pretreated is None else pretreated)
    precision = pilot.precision(model.dynamics)
    covariance = np.linalg.inv(precision).astype(float)
    importance = pilot.importance(covariance)
    sensitivities = np.stack([planned.sensitivities(_on_scale(c, model)) for c in candidates], axis=1)
    counts = allocate(covariance, importance, sensitivities, samples, *limits)

    ranking = _ranking(candidates, counts, covariance, importance, sensitivities)
    taken = {course.name for course in data.courses}
    courses = tuple(_planned(candidates[row], counts[row], taken) for row in ranking.index if counts[row].any())
    error_left = _value(covariance, importance, sensitivities[:, counts > 0], counts[counts > 0])[1]
    warnings = (*_warnings(model, candidates[0]), *_futility(data, pilot.aim, candidates, error_left))
    sheet = _sheet(data, courses)
    return Design(ranking.reset_index(drop=True), courses, sheet, error_left, planned.pretreated, warnings)


def _draws(pilot: Linearisation, candidates: Sequence[Course]) -> int:
    """How many draws beside the point estimate there is room for."""
    each = len(candidates[0].times) * len(pilot.data.nodes) * pilot.unknowns
    if each * len(candidates) > _MOST_SENSITIVITIES:
        raise InputError(
            f"A design for this network takes at most {int(_MOST_SENSITIVITIES / each)} candidate experiments, not "
            f"{len(candidates)}. Name fewer contexts, treatments, knockdowns or times."
        )
    return min(max(int(_SENSITIVITIES / (each * len(candidates))) - 1, 0), _MOST_DRAWS)


def _on_scale(candidate: Course, model: FittedModel) -> Course:
    """A knockout of an amount that was fitted as its logarithm leaves a little."""
    if model.fitted.scale != "log":
        return candidate
    return replace(candidate, perturbed={node: left or _KNOCKED_OUT for node, left in candidate.perturbed.items()})


def _warnings(model: FittedModel, vehicle: Course) -> Iterator[str]:
    levels = model.simulate(Protocol(vehicle.context), vehicle.times, pretreated=False, most_draws=0)[0]
    yield from model.instability()
    yield from extrapolations(model.data, vehicle.times, levels, np.zeros(len(model.data.nodes), bool))
    if model.leans:
        yield "The model misses the pilot's courses by more than their noise, so the plan may gain less than it says."


def _futility(data: TimeCourses, aim: Aim, candidates: Sequence[Course], error_left: float) -> Iterator[str]:
    """That a plan is not worth doing, with the nodes most in doubt that no candidate inhibits."""
    if error_left < _FUTILE:
        return
    reached = ever_inhibited(replace(data, courses=tuple(candidates)))
    relevance = np.zeros(len(data.nodes)) if aim.relevance is None else aim.relevance.sum(axis=0)
    lacking = [
        data.nodes[n] for n in np.argsort(-relevance, kind="stable") if relevance[n] and data.nodes[n] not in reached
    ]
    remedy = f"Offer a knockdown of {' or '.join(lacking[:_NAMED])}." if lacking else "Allow more samples or reagents."
    yield f"This plan would add almost nothing to what the pilot says. {remedy}"


def _check_sizes(data: TimeCourses, samples: int) -> None:
    if len(data.nodes) > MOST_NODES:
        raise InputError(
            f"A design takes at most {MOST_NODES} nodes, not {len(data.nodes)}. Fit the pilot to fewer, with --nodes."
        )
    if not 2 <= samples <= MOST_SAMPLES:
        raise InputError(f"The budget must be 2 to {MOST_SAMPLES:,} samples, not {samples}.")


def _limits(
    candidates: Sequence[Course], samples: int, experiments: int | None, replicates: int | None
) -> tuple[int, int]:
    """The most experiments and replicates. Piling samples on one time would stake everything on the pilot's model."""
    if any(limit is not None and limit < 1 for limit in (experiments, replicates)):
        raise InputError("Allow 1 or more experiments and replicates.")
    experiments = min(experiments or len(candidates), len(candidates))
    places = experiments * len(candidates[0].times)
    if replicates and samples > places * replicates:
        raise InputError(
            f"These limits leave room for {places * replicates} samples, not {samples}. Allow more replicates."
        )
    return experiments, replicates or -(-2 * samples // places)


def _value(covariance: Floats, importance: Floats, sensitivities: Floats, counts: Floats | Ints) -> tuple[float, float]:
    """The bits that samples (draws, samples, nodes, unknowns) tell of the aim, and the share of its error left."""
    rows = (sensitivities * np.sqrt(counts)[:, np.newaxis, np.newaxis]).reshape(len(covariance), -1, len(importance))
    if rows.shape[1] > rows.shape[2]:
        rows = np.linalg.qr(rows, mode="r")
    after, aimed = updated(covariance, rows), importance > 0
    volumes = [np.linalg.slogdet(each[:, aimed][:, :, aimed])[1].mean() for each in (covariance, after)]
    share = summed_variance(after, importance) / summed_variance(covariance, importance)
    return float((volumes[0] - volumes[1]) / np.log(4)), float(np.sqrt(max(share, 0)))


def _ranking(
    candidates: Sequence[Course], counts: Ints, covariance: Floats, importance: Floats, sensitivities: Floats
) -> pd.DataFrame:
    """Indexed by candidate."""
    spread_out = np.full(counts.shape[1], counts.sum() / counts.shape[1])
    rows = []
    for row, course in enumerate(candidates):
        node, left = next(iter(course.perturbed.items()), ("", np.nan))
        information, error_left = _value(covariance, importance, sensitivities[:, row], spread_out)
        rows.append(
            {
                "perturbed": node,
                "remaining": left,
                "information": information,
                "error_left": error_left,
                "samples": counts[row].sum(),
                "times": " ".join(f"{time:g}" for time in np.repeat(course.times, counts[row])),
                "treatment": ";".join(course.treatments),
                "dose": ";".join(f"{doses[0]:g}" for doses in course.treatments.values()),
                "context": course.context,
                "experiment": course.name,
            }
        )
    return pd.DataFrame(rows).sort_values("error_left", kind="stable")


def _planned(candidate: Course, counts: Ints, taken: set[str]) -> Course:
    """The candidate at its sampled times, under a name that the pilot does not use."""
    name = next(name for n in range(2, len(taken) + 3) if (name := f"round {n}: {candidate.name}") not in taken)
    sampled = np.arange(counts.max())[:, np.newaxis] < counts[counts > 0]
    values = np.where(sampled[..., np.newaxis], np.zeros(candidate.values.shape[2]), np.nan)
    return replace(candidate.at(counts > 0), name=name, values=values)


def _sheet(data: TimeCourses, courses: tuple[Course, ...]) -> pd.DataFrame:
    nodes, table = list(data.nodes), courses_table(replace(data, courses=courses))
    sheet = table.dropna(subset=nodes).reset_index(drop=True)
    sheet[nodes] = np.nan
    return sheet
