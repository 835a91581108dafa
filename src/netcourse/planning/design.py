"""Choose the next experiments from a pilot fit."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from netcourse.core.arrays import Floats, Ints
from netcourse.core.courses import Course, TimeCourses
from netcourse.core.design import Protocol
from netcourse.core.errors import InputError
from netcourse.core.network import Network
from netcourse.core.prediction.cautions import extrapolations, instability
from netcourse.core.prediction.courses import time_span
from netcourse.core.prediction.draws import thinned
from netcourse.core.prediction.question import checked_fraction, checked_times
from netcourse.io.writing import courses_table
from netcourse.planning.allocation import allocate
from netcourse.planning.information import Linearisation, summed_variance

MOST_NODES, MOST_SAMPLES = 30, 10_000

# Of the whole course. Responses are quickest at the start, so the candidates are densest there.
_SHARES = np.array([0, 0.01, 0.02, 0.035, 0.05, 0.075, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.7, 1])
_MOST_DRAWS = 16
_SENSITIVITIES = 3e6  # how many numbers the candidates may fill, which sets the draws of a larger network


@dataclass(frozen=True, eq=False)
class Design:
    """The experiments to do next.

    Attributes:
        ranking: A row a candidate experiment, best first. `information` is what it would tell about the weights, in
            bits, if it alone were done and took the whole budget, and `error_left` is the share of their standard
            error that would remain. `samples` and `times` are its part in the plan.
        courses: The plan. Values are 0 where a sample is to be taken and NaN elsewhere.
        sheet: The plan with a row a sample and empty node columns, which `netcourse.read` takes once it is filled in.
        error_left: The share of the weights' standard error that should remain after the plan.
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
    times: Sequence[float] | None = None,
    until: float | None = None,
    experiments: int | None = None,
    replicates: int | None = None,
    pretreated: bool | None = None,
) -> Design:
    """Plan the samples that leave the least expected variance in the weights, over the draws of a pilot fit.

    A sample measures every node once. The candidates are the vehicle and each node's inhibition at each strength.

    Args:
        perturb: The nodes that can be inhibited; all by default.
        remaining: The fractions that an inhibition can leave. By default, the pilot's strongest and half as strong.
        times: When a sample can be taken. By default, round times `until` the pilot's last.
        experiments: The most experiments to plan.
        replicates: The most samples of one experiment at one time. By default 1, unless the budget is large.
        pretreated: Whether inhibitions begin long before the first sample. By default, as in the pilot.
    """
    dynamics, data = network.model.dynamics, network.model.fitted
    _check_sizes(data, samples)
    candidates = _candidates(data, perturb, remaining, _candidate_times(data, times, until))
    limits = _limits(candidates, samples, experiments, replicates)
    size, pilot_pretreated = len(data.nodes), network.model.pretreated
    pretreated = pilot_pretreated if pretreated is None else pretreated
    draws = int(_SENSITIVITIES / (len(candidates) * len(candidates[0].times) * size**2 * (size + 2)))
    pilot = Linearisation(thinned(dynamics, min(max(draws - 1, 0), _MOST_DRAWS)), data, pilot_pretreated)
    precision = pilot.precision(dynamics.jacobians(dynamics.initial))
    sensitivities = np.stack([replace(pilot, pretreated=pretreated).sensitivities(c) for c in candidates], axis=1)
    counts = allocate(np.linalg.inv(precision).astype(float), sensitivities, samples, *limits)

    ranking = _ranking(candidates, counts, precision, sensitivities)
    taken = {course.name for course in data.courses}
    courses = tuple(_planned(candidates[row], counts[row], taken) for row in ranking.index if counts[row].any())
    error_left = _value(precision, sensitivities[:, counts > 0], counts[counts > 0])[1]
    vehicle, none_held = (
        network.model.simulate(Protocol(data.contexts[0]), candidates[0].times, False, 0),
        np.zeros(size, bool),
    )
    warnings = (
        *instability(thinned(dynamics, 0), vehicle[:, -1], none_held, np.ptp(candidates[0].times)),
        *extrapolations(data, candidates[0].times, vehicle[0], none_held),
    )
    return Design(ranking.reset_index(drop=True), courses, _sheet(data, courses), error_left, pretreated, warnings)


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


def _candidate_times(data: TimeCourses, times: Sequence[float] | None, until: float | None) -> Floats:
    first, chosen = time_span(data)[0], checked_times(data, times, until, _SHARES)
    if times is None:
        chosen[:-1] = [first + float(f"{time - first:.2g}") for time in chosen[:-1]]
    return np.union1d([first], chosen)


def _candidates(
    data: TimeCourses, perturb: Sequence[str] | None, remaining: Sequence[float] | None, times: Floats
) -> list[Course]:
    """The vehicle and then the inhibitions, with nothing measured."""
    if remaining is None:
        log = data.scale == "log"
        stated = [
            left for course in data.courses for left in course.perturbed.values() if left > 0 or (left == 0 and not log)
        ]
        strongest = min(stated, default=0.2)
        remaining = [strongest, (1 + strongest) / 2]
    fractions = sorted({checked_fraction(data, left) for left in remaining})
    nodes = data.nodes if perturb is None else [data.nodes[node] for node in sorted(set(map(data.index, perturb)))]
    blank = np.full((1, len(times), len(data.nodes)), np.nan)
    inhibitions = [Course(f"{n} at {100 * left:.4g} %", times, blank, {n: left}) for n in nodes for left in fractions]
    return [Course("vehicle", times, blank), *inhibitions]


def _value(precision: Floats, sensitivities: Floats, counts: Floats | Ints) -> tuple[float, float]:
    """The bits that samples (draws, samples, nodes, unknowns) tell of the weights, and the share of error left."""
    weights = sensitivities.shape[2] ** 2
    rows = (sensitivities * np.sqrt(counts)[:, np.newaxis, np.newaxis]).reshape(len(precision), -1, precision.shape[1])
    before, after = np.linalg.inv([precision, precision + rows.mT @ rows])
    volumes = [np.linalg.slogdet(covariance[:, :weights, :weights])[1].mean() for covariance in (before, after)]
    share = summed_variance(after, weights) / summed_variance(before, weights)
    return float((volumes[0] - volumes[1]) / np.log(4)), float(np.sqrt(share))


def _ranking(candidates: Sequence[Course], counts: Ints, precision: Floats, sensitivities: Floats) -> pd.DataFrame:
    """Indexed by candidate."""
    spread_out = np.full(counts.shape[1], counts.sum() / counts.shape[1])
    rows = []
    for row, course in enumerate(candidates):
        node, left = next(iter(course.perturbed.items()), ("", np.nan))
        planned = " ".join(f"{time:g}" for time in np.repeat(course.times, counts[row]))
        rows.append((node, left, *_value(precision, sensitivities[:, row], spread_out), counts[row].sum(), planned))
    table = pd.DataFrame(rows, columns=["perturbed", "remaining", "information", "error_left", "samples", "times"])
    return table.sort_values("error_left", kind="stable")


def _planned(candidate: Course, counts: Ints, taken: set[str]) -> Course:
    """The candidate at its sampled times, under a name that the pilot does not use."""
    name = next(name for n in range(2, len(taken) + 3) if (name := f"round {n}: {candidate.name}") not in taken)
    sampled = np.arange(counts.max())[:, np.newaxis] < counts[counts > 0]
    values = np.where(sampled[..., np.newaxis], np.zeros(candidate.values.shape[2]), np.nan)
    return Course(name, candidate.times[counts > 0], values, candidate.perturbed)


def _sheet(data: TimeCourses, courses: tuple[Course, ...]) -> pd.DataFrame:
    nodes, table = list(data.nodes), courses_table(replace(data, courses=courses))
    sheet = table.dropna(subset=nodes).reset_index(drop=True)
    sheet[nodes] = np.nan
    return sheet
