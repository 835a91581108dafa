"""The scales on which `dlmra-ml` tries its linear model: the levels, and their logarithms.

Both are tried whichever of them the data holds, so that a study gives the same network from either.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from netcourse.core.arrays import Floats
from netcourse.core.courses import Scale, TimeCourses
from netcourse.core.findings import Finding
from netcourse.core.network import Network
from netcourse.methods.linear.posterior import Posterior
from netcourse.methods.linear.tuning import TUNING

TAKEN_FOR_LOGARITHMS = Finding(
    "logarithms",
    "note",
    "The values were taken for logarithms of base 2, because a linear model fits far better once they are undone.",
)


class Candidate(NamedTuple):
    """The data, with the scale that it is taken to have, and the scale on which to fit it."""

    data: TimeCourses
    scale: Scale


def candidates(data: TimeCourses) -> list[Candidate]:
    """What is worth fitting. The first is kept unless another is clearly better."""
    values = np.concatenate([course.values[np.isfinite(course.values)] for course in data.courses])
    small = np.abs(values).max() < TUNING.largest_logarithm
    knockouts = any(
        left == 0 and not course.counts[:, data.index(node)].any()
        for course in data.courses
        for node, left in course.perturbed.items()
    )
    if data.scale == "log":
        return [Candidate(data, "linear")] * bool(small) + [Candidate(data, "log")] * (not (small and knockouts))
    found = [Candidate(data, "linear")]
    if values.min() > 0 and not knockouts:
        found.append(Candidate(data, "log"))
    if small and np.median(values) > TUNING.least_typical_logarithm:
        found.append(Candidate(replace(data, scale="log"), "linear"))
    return found


def best_fit(tried: Sequence[Candidate], fits: Sequence[Posterior]) -> int:
    """The position of the fit that best predicts each mean from all the others, if it clearly beats the first."""
    leads, errors = _leads(tried, fits)
    return int(np.append(0, (leads - errors - TUNING.scale_margin)[1:]).argmax())


def promising(tried: Sequence[Candidate], fits: Sequence[Posterior]) -> list[int]:
    """The positions of the unfinished fits that are not clearly behind the first."""
    leads, errors = _leads(tried, fits)
    return [place for place, hope in enumerate(leads + errors) if hope >= 0 or not place]


def _leads(tried: Sequence[Candidate], fits: Sequence[Posterior]) -> tuple[Floats, Floats]:
    """Each fit's log density less the first's, and how much of that could be chance."""
    judged = np.all([fit.judged for fit in fits], axis=0)
    densities = np.array([_densities(*pair)[judged] for pair in zip(tried, fits, strict=True)])
    gains = densities - densities[0]
    errors = np.linalg.norm(gains - gains.sum(axis=1, keepdims=True) / max(judged.sum(), 1), axis=1)
    return gains.sum(axis=1), TUNING.scale_standard_errors * errors


def _densities(candidate: Candidate, fit: Posterior) -> Floats:
    """Log densities of the numbers as they were given, whatever the scale of the fit."""
    given = np.vstack([course.mean for course in candidate.data.courses])
    return np.asarray(fit.left_out_densities() - np.log(_slopes(candidate, given)))


def _slopes(candidate: Candidate, values: Floats) -> Floats:
    """The derivative of the data's values by those on the fitted scale."""
    if candidate.scale == candidate.data.scale:
        return np.ones(values.shape)
    return np.asarray(np.log(2) * values if candidate.scale == "log" else np.exp2(-values) / np.log(2))


def in_data_units(network: Network, candidate: Candidate) -> Network:
    """A network that was fitted on the candidate's scale, linearised in the data's own about each node's mean."""
    data, scale = candidate
    if scale == data.scale:
        return network
    means = np.vstack([np.where(data.held(course), np.nan, course.mean) for course in data.courses])
    overall = np.nanmean(np.vstack([course.mean for course in data.courses]), axis=0)
    typical = np.nanmean(np.vstack([means, overall]), axis=0)  # a node may be perturbed in every course
    slopes = _slopes(candidate, typical)
    factors = np.outer(slopes, 1 / slopes)
    rates = slopes * (network.basal + network.weight @ data.converted(typical, scale))
    contexts = network.by_context and replace(network.by_context, weight=factors * network.by_context.weight)
    return replace(
        network,
        by_context=contexts,
        weight=factors * network.weight,
        lower=factors * network.lower,
        upper=factors * network.upper,
        basal=rates - (factors * network.weight) @ typical,
        stimulus=slopes * network.stimulus,
        fitted_scale=scale,
    )
