"""Turns values on any scale into the levels or logarithms that the methods take."""

import re
from dataclasses import replace
from functools import reduce

import numpy as np

from netcourse.core.arrays import Floats
from netcourse.core.courses import TimeCourses
from netcourse.core.errors import InputError, unknown
from netcourse.io.parsing.recognition import GENES_FOR_DEPTH
from netcourse.io.parsing.samples import Measurements

SCALES = ("linear", "log", "ct", "fold-change", "counts")
_BY_TOTAL = "Each cell is divided by its total count, relative to the median cell's."


def stated_scale(scale: str) -> str:
    """One of `SCALES`, from any spelling of it."""
    if (chosen := re.sub(r"[ _]", "-", str(scale).casefold())) not in SCALES:
        raise unknown("scale", str(scale), SCALES)
    return chosen


def on_scale(data: TimeCourses, scale: str, reason: str, origin: str) -> TimeCourses:
    """The data as levels or logarithms, with a note that says why. Its arrays are changed in place."""
    if scale in ("counts", "fold-change") and any((course.values < 0).any() for course in data.courses):
        raise InputError(f"{origin} has negative values, so they are not {scale}. For log ratios give --scale log.")
    treatment = "Values are fitted as they are."
    if scale == "ct":
        if any(course.censored is not None for course in data.courses):
            raise InputError(f"{origin} has Ct values such as <15, which set no detection floor. Write NA for them.")
        reference = np.round(np.nanmedian(np.concatenate([course.values.ravel() for course in data.courses])))
        data = data.with_values([2 ** (reference - course.values) for course in data.courses])
        treatment = f"Values are fitted as the levels 2^({reference:g} − Ct)."
    elif scale == "counts":
        treatment = _even_out_depth(data)
        data = data.with_values([course.values for course in data.courses])  # Without the means of before.
    elif scale == "fold-change":
        treatment = "Ratios to a time-matched control are fitted as they are; they hide what the control did."
    note = f"Scale: {scale} ({reason}). {treatment}" + " --scale overrules this." * (reason != "as given")
    return replace(data, scale="log" if scale == "log" else "linear", notes=(*data.notes, note))


def at_equal_totals(found: Measurements, notes: list[str]) -> Measurements:
    """Counts of some genes, each divided by its cell's total over all genes. The array is changed in place."""
    if found.depths is not None and found.depths.any():
        usual = np.median(found.depths[found.depths > 0])
        found.values[...] *= (usual / np.where(found.depths > 0, found.depths, usual))[:, np.newaxis]
        notes.append(_BY_TOTAL)
    return found


def _even_out_depth(data: TimeCourses) -> str:
    """Divide each sample by the median ratio of its genes to their geometric means, and each cell by its total."""
    if data.single_cells and len(data.nodes) >= GENES_FOR_DEPTH:
        totals = [np.nansum(course.values, axis=2, keepdims=True) for course in data.courses]
        usual = np.median(np.concatenate([total[total > 0] for total in totals]))
        for course, total in zip(data.courses, totals, strict=True):
            course.values[...] *= usual / np.where(total > 0, total, usual)
        return _BY_TOTAL
    # A sample at a time, since copies of a whole genome's table cost more than the arithmetic.
    samples = [row for course in data.courses for rows in course.values for row in rows if not np.isnan(row).all()]
    seen = np.flatnonzero(reduce(np.logical_and, (sample > 0 for sample in samples)))
    if len(seen) < GENES_FOR_DEPTH:
        return "Too few genes are seen in every sample to even out sequencing depth, so they are fitted as they are."
    # Rounded to a grid on which sums are exact, so that the order of the samples changes nothing.
    typical = sum(np.rint(np.log(sample[seen]) * 2**32) for sample in samples) / 2**32 / len(samples)
    for sample in samples:
        sample /= np.exp(_median(np.log(sample[seen]) - typical))
    return "Each sample is divided by its sequencing depth, by the median of ratios."


def _median(values: Floats) -> float:
    """Several times quicker than `np.median`, since NumPy vectorises only a partition at one place."""
    values = np.partition(values, half := len(values) // 2)
    return float(values[half] + values[: len(values) - half].max()) / 2
