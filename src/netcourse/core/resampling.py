"""Data with some of its evidence destroyed or withheld, to see which calls survive."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from netcourse.core.courses import Course, TimeCourses
from netcourse.core.errors import InputError

_FEWEST_TO_HALVE = 4


def shuffled(data: TimeCourses, rng: np.random.Generator) -> TimeCourses:
    """Each course's samples in a random order, and no drug's targets.

    Nodes still move together, but time says nothing of direction. Knockdowns stay, and so does their evidence.
    """
    courses = (
        replace(course.at(rng.permutation(len(course.times))), times=course.times, treatments=course.treatments)
        for course in data.courses
    )
    return replace(data, courses=tuple(courses), targets={})


def swapped(data: TimeCourses, rng: np.random.Generator) -> TimeCourses:
    """Each node's courses dealt out to the experiments afresh. Trends and noise stay, and no coupling does.

    Treatments, knockdowns, contexts and batches are dropped. Each time takes the nearest sample of the dealt course.
    """
    _need_two_courses(data, "swap")
    deals = np.array([rng.permutation(len(data.courses)) for _ in data.nodes]).T
    courses = []
    for course, deal in zip(data.courses, deals, strict=True):
        donors = [data.courses[number] for number in deal]
        values = np.full((max(len(donor.values) for donor in donors), len(course.times), len(data.nodes)), np.nan)
        censored = np.zeros(values.shape, bool)
        for node, donor in enumerate(donors):
            nearest = np.abs(course.times[:, np.newaxis] - donor.times).argmin(axis=1)
            values[: len(donor.values), :, node] = donor.values[:, nearest, node]
            if donor.censored is not None:
                censored[: len(donor.values), :, node] = donor.censored[:, nearest, node]
        courses.append(Course(course.name, course.times, values, censored=censored if censored.any() else None))
    return replace(data, courses=tuple(courses), targets={})


def halves(data: TimeCourses, rng: np.random.Generator) -> tuple[TimeCourses, TimeCourses]:
    """Two random halves of the experiments, which share each context's as evenly as they can."""
    _need_two_courses(data, "halve")
    dealt = sorted(rng.permutation(len(data.courses)), key=lambda number: data.courses[number].context)
    first, second = (subset(data, sorted(dealt[start::2])) for start in (0, 1))
    return first, second


def independent_halves(data: TimeCourses, rng: np.random.Generator) -> tuple[TimeCourses, ...]:
    """Two halves that can show the same edges, or none if the design has no such halves.

    They share out the experiments. If those are few, or most are the only test of some node or treatment, they share
    out the replicates.
    """
    tested = [
        {*course.perturbed, *(label for label, doses in course.treatments.items() if doses.any())}
        for course in data.courses
    ]
    counts = Counter(name for names in tested for name in names)
    unique = sum(any(counts[name] == 1 for name in names) for names in tested)
    if len(data.courses) >= _FEWEST_TO_HALVE and 2 * unique < len(data.courses):
        return halves(data, rng)
    if min(len(course.values) for course in data.courses) < 2:
        return ()
    parts = (slice(start, None, 2) for start in (0, 1))
    return tuple(replace(data, courses=tuple(course.of_replicates(part) for course in data.courses)) for part in parts)


def held_back(data: TimeCourses, parts: Sequence[TimeCourses]) -> list[tuple[TimeCourses, tuple[Course, ...]]]:
    """Data to fit, each with experiments that it lacks: halves of the experiments, or else all but every fifth."""
    if parts and len(parts[0].courses) < len(data.courses):
        return [(parts[0], parts[1].courses), (parts[1], parts[0].courses)]
    unseen = range(len(data.courses) - 1, 0, -5)
    seen = subset(data, [number for number in range(len(data.courses)) if number not in unseen])
    return [(seen, tuple(data.courses[number] for number in unseen))] if unseen else []


def subset(data: TimeCourses, numbers: list[int]) -> TimeCourses:
    """The courses at these positions, with the targets of the drugs that they were given."""
    kept = replace(data, courses=tuple(data.courses[number] for number in numbers))
    return replace(kept, targets={drug: nodes for drug, nodes in data.targets.items() if drug in kept.treatments})


def _need_two_courses(data: TimeCourses, verb: str) -> None:
    if len(data.courses) < 2:
        raise InputError(f"One experiment is too few to {verb}. Give two or more.")
