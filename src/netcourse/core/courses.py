"""Time courses: what every method takes."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal

import numpy as np

from netcourse.core.arrays import Bools, Floats, Ints
from netcourse.core.errors import unknown


def natural_key(name: str) -> tuple[list[str | int], str]:
    """A sort key that reads digits as numbers.

    >>> sorted(["G10", "g2", "A"], key=natural_key)
    ['A', 'g2', 'G10']
    """
    parts = re.split(r"([0-9]+)", name.casefold())
    return [int(part) if index % 2 else part for index, part in enumerate(parts)], name


@dataclass(frozen=True, eq=False)
class Course:
    """One experiment.

    Attributes:
        times: Strictly increasing, shape (times,).
        values: Shape (replicates, times, nodes); NaN where nothing was measured.
        perturbed: Each knocked-down node, with the fraction of it that is left (NaN if not stated).
        treatments: For each label, whether it acts from each time to the next, shape (times,).
    """

    name: str
    times: Floats
    values: Floats
    perturbed: Mapping[str, float] = field(default_factory=dict)
    treatments: Mapping[str, Bools] = field(default_factory=dict)

    @cached_property
    def counts(self) -> Ints:
        """How many replicates measured each value, shape (times, nodes)."""
        counts: Ints = np.isfinite(self.values).sum(axis=0)
        return counts

    @cached_property
    def mean(self) -> Floats:
        """The mean over replicates, shape (times, nodes); NaN where none measured it."""
        mean: Floats = np.nansum(self.values, axis=0) / np.where(self.counts > 0, self.counts, np.nan)
        return mean


@dataclass(frozen=True, eq=False)
class TimeCourses:
    """Experiments on one set of nodes.

    Attributes:
        scale: "linear" for levels, "log" for logarithms or log ratios.
        notes: What the reader assumed or left out, a sentence each.
    """

    nodes: tuple[str, ...]
    courses: tuple[Course, ...]
    scale: Literal["linear", "log"] = "linear"
    time_unit: str = ""
    notes: tuple[str, ...] = ()

    @cached_property
    def treatments(self) -> tuple[str, ...]:
        """Every treatment label, in natural order."""
        return tuple(sorted({label for c in self.courses for label in c.treatments}, key=natural_key))

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {node: position for position, node in enumerate(self.nodes)}

    def index(self, node: str) -> int:
        """The position of a node; an unknown name is an `InputError`."""
        if node not in self._positions:
            raise unknown("node", node, self.nodes)
        return self._positions[node]

    def held(self, course: Course) -> Bools:
        """Which nodes are perturbed in a course, shape (nodes,)."""
        return np.array([node in course.perturbed for node in self.nodes])

    def doses(self, course: Course) -> Floats:
        """1 where a treatment acts from a time to the next and 0 elsewhere, shape (times, treatments)."""
        doses = np.zeros((len(course.times), len(self.treatments)))
        for label, acting in course.treatments.items():
            doses[:, self.treatments.index(label)] = acting
        return doses

    def with_values(self, values: Sequence[Floats]) -> "TimeCourses":
        """The same design with other values, one array a course."""
        courses = (replace(c, values=v) for c, v in zip(self.courses, values, strict=True))
        return replace(self, courses=tuple(courses))

    def select(self, nodes: Sequence[str]) -> "TimeCourses":
        """These nodes alone, in this order. Perturbing a node that is left out becomes a treatment."""
        columns = [self.index(node) for node in nodes]
        kept = set(nodes)
        courses = (
            Course(
                course.name,
                course.times,
                np.take(course.values, columns, axis=2),
                {node: left for node, left in course.perturbed.items() if node in kept},
                {node: np.ones(len(course.times), bool) for node in course.perturbed if node not in kept}
                | dict(course.treatments),
            )
            for course in self.courses
        )
        return replace(self, nodes=tuple(nodes), courses=tuple(courses))

    def canonical(self) -> "TimeCourses":
        """Nodes by name and courses by content, so that no result depends on how a file was laid out."""
        nodes = tuple(sorted(self.nodes, key=natural_key))
        data = self if nodes == self.nodes else self.select(nodes)
        return replace(data, courses=tuple(sorted(data.courses, key=_content)))


def _content(course: Course) -> tuple[Any, ...]:
    return (
        [natural_key(node) for node in sorted(course.perturbed, key=natural_key)],
        [natural_key(label) for label in sorted(course.treatments, key=natural_key)],
        course.times.tolist(),
        np.where(course.counts > 0, course.mean, np.inf).ravel().tolist(),
    )
