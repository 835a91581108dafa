"""Decides what kind of quantity the values are, and turns them into what the methods take."""

import re
from dataclasses import replace

import numpy as np

from netcourse.core.arrays import Floats
from netcourse.core.courses import TimeCourses
from netcourse.core.errors import InputError, unknown

SCALES = ("linear", "log", "ct", "fold-change", "counts")
_NAMED = {
    "linear": r"2\s*\^",
    "ct": r"(\b|_|delta|[δd]{1,2})c[tq](\b|_|mean)",
    "log": r"(\b|_)(log|ln\b)",
    "fold-change": r"fold|\bfc\b",
}
_GENES_FOR_DEPTH = 200
"""With fewer genes than this, a change in sequencing depth cannot be told from a change in the genes."""


def on_scale(data: TimeCourses, scale: str | None, quantity: str, origin: str) -> TimeCourses:
    """The data as levels or logarithms, with a note that says which scale was given or recognised."""
    values = stacked(data)
    if scale is None:
        chosen, reason = _recognise(data, values[np.isfinite(values)], quantity, origin)
    elif (chosen := re.sub(r"[ _]", "-", scale.casefold())) in SCALES:
        reason = "as given"
    else:
        raise unknown("scale", scale, SCALES)
    if chosen in ("counts", "fold-change") and np.nanmin(values) < 0:
        raise InputError(f"{origin} has negative values, so they are not {chosen}. For log ratios give --scale log.")
    treatment = "Values are fitted as they are."
    if chosen == "ct":
        reference = np.round(np.nanmedian(values))
        data = data.with_values([2 ** (reference - course.values) for course in data.courses])
        treatment = f"Values are fitted as the levels 2^({reference:g} − Ct)."
    elif chosen == "counts":
        data, treatment = _at_equal_depth(data, values)
    elif chosen == "fold-change":
        treatment = "Ratios to a time-matched control are fitted as they are; they hide what the control did."
    note = f"Scale: {chosen} ({reason}). {treatment}"
    return replace(data, scale="log" if chosen == "log" else "linear", notes=(*data.notes, note))


def stacked(data: TimeCourses) -> Floats:
    """Every sample, shape (samples, nodes)."""
    return np.vstack([course.values.reshape(-1, len(data.nodes)) for course in data.courses])


def _recognise(data: TimeCourses, values: Floats, quantity: str, origin: str) -> tuple[str, str]:
    negative = np.mean(values < 0)
    for scale, pattern in _NAMED.items():
        if all(re.search(pattern, heading.casefold()) for heading in ([quantity] if quantity else data.nodes)):
            return "log" if scale == "fold-change" and negative else scale, "going by the headings"
    if negative > 0.25 and not _knockdowns_fall(data):
        return "log", "many values are negative"
    if not negative and len(data.courses) > 1 and any((course.mean == 1).all() for course in data.courses):
        return "fold-change", "one experiment is 1 throughout"
    low, middle, high = np.quantile(values, [0, 0.5, 1])
    if low >= 5 and 14 <= middle <= 38 and high <= 45 and not _knockdowns_fall(data):
        raise InputError(
            f"{origin}: all values lie between {low:.3g} and {high:.3g}, as qPCR Ct values do, and a higher Ct means "
            "less. Give --scale ct if they are Ct values, and otherwise --scale linear or --scale log."
        )
    if not negative and high > 50 and (values == np.round(values)).all():
        return "counts", "all values are whole numbers"
    return "linear", "nothing suggests another"


def _knockdowns_fall(data: TimeCourses) -> bool:
    """Whether nodes are nearer to 0 where they are knocked down, which Ct values and log ratios are not."""
    held = np.vstack([np.broadcast_to(data.held(course), course.mean.shape) for course in data.courses])
    means = abs(np.vstack([course.mean for course in data.courses]))
    changes = [
        np.mean(down) - np.mean(usual)
        for node in np.flatnonzero(held.any(axis=0))
        if len(down := means[held[:, node] & np.isfinite(means[:, node]), node])
        and len(usual := means[~held[:, node] & np.isfinite(means[:, node]), node])
    ]
    return bool(changes and max(changes) < 0)


def _at_equal_depth(data: TimeCourses, values: Floats) -> tuple[TimeCourses, str]:
    """Divide each sample by the median ratio of its genes to their geometric means."""
    sampled = values[np.isfinite(values).any(axis=1)]
    always_seen = (sampled > 0).all(axis=0)
    if always_seen.sum() < _GENES_FOR_DEPTH:
        return (
            data,
            "Too few genes are seen in every sample to even out sequencing depth, so they are fitted as they are.",
        )
    typical = np.exp(np.log(np.sort(sampled[:, always_seen], axis=0)).mean(axis=0))
    depths = [np.median(c.values[..., always_seen] / typical, axis=2, keepdims=True) for c in data.courses]
    levels = [course.values / depth for course, depth in zip(data.courses, depths, strict=True)]
    return data.with_values(levels), "Each sample is divided by its sequencing depth, by the median of ratios."
