"""What a laboratory adds to measurements besides independent noise.

Each artefact is `function(data, rng, *, option=default) -> TimeCourses`, and acts on levels that have their noise.
A `spread` is the standard deviation of the logarithm of a factor, so 0.1 is about 10 %.
"""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from netcourse.core.arrays import Floats
from netcourse.core.courses import Course, TimeCourses
from netcourse.core.errors import unknown


def _pooled(data: TimeCourses) -> Floats:
    return np.vstack([course.values.reshape(-1, len(data.nodes)) for course in data.courses])


def _scaled(data: TimeCourses, factors: Callable[[Course], ArrayLike]) -> TimeCourses:
    """Multiply levels, which for logarithms (of base 2) is to add."""
    if data.scale == "log":
        return data.with_values([course.values + np.log2(factors(course)) for course in data.courses])
    return data.with_values([course.values * np.asarray(factors(course)) for course in data.courses])


def course_node_gains(data: TimeCourses, rng: np.random.Generator, *, spread: float = 0.1) -> TimeCourses:
    """A gain for each course and node, as when each course has a blot of its own for each antibody."""
    return _scaled(data, lambda _: rng.lognormal(0, spread, len(data.nodes)))


def replicate_node_gains(data: TimeCourses, rng: np.random.Generator, *, spread: float = 0.15) -> TimeCourses:
    """A gain for each node in each replicate of each course, as when each culture has its own baseline."""
    return _scaled(data, lambda course: rng.lognormal(0, spread, (len(course.values), 1, len(data.nodes))))


def course_gains(data: TimeCourses, rng: np.random.Generator, *, spread: float = 0.1) -> TimeCourses:
    """A gain for each course that all nodes share, as when dishes are seeded unevenly."""
    return _scaled(data, lambda _: rng.lognormal(0, spread))


def batches(data: TimeCourses, rng: np.random.Generator, *, apart: float = 0.3, by: str = "sample") -> TimeCourses:
    """Two named batches of equal size, drawn `by` "sample" or "course". The second reads higher by `apart`."""
    if by not in ("sample", "course"):
        raise unknown("way to draw batches", by, ["sample", "course"])
    courses = []
    for course, late in zip(data.courses, rng.permutation(len(data.courses)) % 2, strict=True):
        shape = course.values.shape[:2]
        second = np.full(shape, late) if by == "course" else rng.permutation(np.prod(shape)).reshape(shape) % 2
        courses.append(replace(course, batches=np.where(second, "second", "first")))
    named = replace(data, courses=tuple(courses))
    return _scaled(named, lambda course: (1 + apart) ** np.atleast_3d(course.batches == "second"))


def loading(data: TimeCourses, rng: np.random.Generator, *, spread: float = 0.2) -> TimeCourses:
    """A factor for each sample that all nodes share, as when lanes hold unequal amounts of lysate."""
    return _scaled(data, lambda course: rng.lognormal(0, spread, (*course.values.shape[:2], 1)))


def flat_nodes(data: TimeCourses, rng: np.random.Generator, *, count: int = 6, noise: float = 0.1) -> TimeCourses:
    """Further nodes that never change, at 0.5 to 1.5 times the mean level, with proportional noise."""
    levels = np.nanmean(_pooled(data)) * rng.uniform(0.5, 1.5, count)
    flat = (levels * rng.normal(1, noise, (*course.values.shape[:2], count)) for course in data.courses)
    wider = data.with_values([np.dstack([c.values, more]) for c, more in zip(data.courses, flat, strict=True)])
    return replace(wider, nodes=(*data.nodes, *(f"flat{number + 1}" for number in range(count))))


def copies(data: TimeCourses, rng: np.random.Generator, *, count: int = 3, spread: float = 0.02) -> TimeCourses:
    """Each course entered `count` times as if it were a new experiment, with a little technical noise."""
    courses = (replace(c, name=f"{c.name}, copy {number + 1}") for c in data.courses for number in range(count))
    return _scaled(replace(data, courses=tuple(courses)), lambda course: rng.lognormal(0, spread, course.values.shape))


def outliers(data: TimeCourses, rng: np.random.Generator, *, share: float = 0.02, factor: float = 10) -> TimeCourses:
    """A share of the values too high or too low by a factor, as from a slipped decimal point."""
    chances = [share / 2, 1 - share, share / 2]
    return _scaled(data, lambda course: rng.choice([1 / factor, 1, factor], course.values.shape, p=chances))


def floor(data: TimeCourses, rng: np.random.Generator, *, share: float = 0.3, stated: bool = False) -> TimeCourses:
    """The lowest share of all values lies below detection. They read as 0, or if `stated` as `<limit`."""
    limit = np.nanquantile(_pooled(data), share)
    courses = (
        replace(
            course,
            values=np.where(course.values < limit, limit if stated else 0, course.values),
            censored=course.values < limit if stated else None,
        )
        for course in data.courses
    )
    return replace(data, courses=tuple(courses))


def shares(data: TimeCourses, rng: np.random.Generator) -> TimeCourses:
    """Each sample divided by its total."""
    return _scaled(data, lambda course: 1 / np.nansum(data.converted(course.values, "linear"), axis=2, keepdims=True))


def logarithms(
    data: TimeCourses, rng: np.random.Generator, *, typical: float = 1000, stated: bool = True
) -> TimeCourses:
    """log2(1 + intensity), for intensities whose mean is `typical`. Negative levels have the intensity 0.

    Unless `stated`, the data does not say that it holds logarithms.
    """
    gain = typical / np.nanmean(_pooled(data))
    logged = data.with_values([np.log2(1 + gain * np.maximum(course.values, 0)) for course in data.courses])
    return replace(logged, scale="log" if stated else "linear")


def counts(data: TimeCourses, rng: np.random.Generator, *, typical: float = 30) -> TimeCourses:
    """Poisson counts, whose mean over all values is `typical`."""
    gain = typical / np.nanmean(_pooled(data))
    means = (gain * np.maximum(course.values, 0) for course in data.courses)
    return data.with_values([np.where(np.isnan(mean), np.nan, rng.poisson(np.nan_to_num(mean))) for mean in means])


ARTEFACTS: Mapping[str, Callable[..., TimeCourses]] = {
    "course-node-gains": course_node_gains,
    "replicate-node-gains": replicate_node_gains,
    "course-gains": course_gains,
    "batches": batches,
    "loading": loading,
    "flat-nodes": flat_nodes,
    "copies": copies,
    "outliers": outliers,
    "floor": floor,
    "shares": shares,
    "logarithms": logarithms,
    "counts": counts,
}


def inject(data: TimeCourses, rng: np.random.Generator, artefacts: Mapping[str, Mapping[str, Any]]) -> TimeCourses:
    """Apply artefacts in turn, each by its name and with its options."""
    for name, options in artefacts.items():
        if name not in ARTEFACTS:
            raise unknown("artefact", name, ARTEFACTS)
        data = ARTEFACTS[name](data, rng, **options)
    return data
