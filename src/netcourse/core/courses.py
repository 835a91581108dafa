"""Time courses: what every method takes."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from netcourse.core.arrays import Bools, Floats, Ints
from netcourse.core.errors import unknown

type Scale = Literal["linear", "log"]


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
        treatments: For each label, its dose from each time to the next, shape (times,). 0 is none, and a treatment
            without a stated dose has 1, or True.
        context: The cell line, subject or strain.
        batches: Each sample's batch, shape (replicates, times). Samples of one batch were measured together.
        censored: Which values are only known to lie below the number given, as `<0.1` is. Shaped as `values`.
    """

    name: str
    times: Floats
    values: Floats
    perturbed: Mapping[str, float] = field(default_factory=dict)
    treatments: Mapping[str, Floats | Bools] = field(default_factory=dict)
    context: str = ""
    batches: NDArray[np.str_] | None = None
    censored: Bools | None = None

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

    def at(self, rows: Ints | Bools | slice) -> Course:
        """These of its times alone."""
        return replace(
            self,
            times=self.times[rows],
            values=self.values[:, rows],
            treatments={label: doses[rows] for label, doses in self.treatments.items()},
            batches=None if self.batches is None else self.batches[:, rows],
            censored=None if self.censored is None else self.censored[:, rows],
        )

    def of_replicates(self, kept: slice) -> Course:
        """These of its replicates alone."""
        return replace(
            self,
            values=self.values[kept],
            batches=None if self.batches is None else self.batches[kept],
            censored=None if self.censored is None else self.censored[kept],
        )


@dataclass(frozen=True, eq=False)
class TimeCourses:
    """Experiments on one set of nodes.

    Attributes:
        scale: "linear" for levels, "log" for logarithms or log ratios.
        notes: What the reader assumed or left out, a sentence each.
        targets: For a treatment that is a drug, the nodes whose activity it is known to block.
        single_cells: Whether the replicates are single cells, each seen once, and not repeats of one mean.
    """

    nodes: tuple[str, ...]
    courses: tuple[Course, ...]
    scale: Scale = "linear"
    time_unit: str = ""
    notes: tuple[str, ...] = ()
    targets: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    single_cells: bool = False

    @cached_property
    def treatments(self) -> tuple[str, ...]:
        """Every treatment label, in natural order."""
        return tuple(sorted({label for c in self.courses for label in c.treatments}, key=natural_key))

    @cached_property
    def contexts(self) -> tuple[str, ...]:
        """Every context, in natural order. Data that names none has the one context ""."""
        return tuple(sorted({course.context for course in self.courses}, key=natural_key))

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
        """Each treatment's dose from a time to the next, shape (times, treatments)."""
        doses = np.zeros((len(course.times), len(self.treatments)))
        for label, acting in course.treatments.items():
            doses[:, self.treatments.index(label)] = acting
        return doses

    def with_values(self, values: Sequence[Floats]) -> TimeCourses:
        """The same design with other values, one array a course."""
        courses = (replace(c, values=v) for c, v in zip(self.courses, values, strict=True))
        return replace(self, courses=tuple(courses))

    @cached_property
    def floors(self) -> Floats:
        """Half of each node's least positive value, or 1 if it has none: what stands for 0 under a logarithm."""
        least = np.min([c.values.min(axis=(0, 1), where=c.values > 0, initial=np.inf) for c in self.courses], axis=0)
        return np.where(np.isfinite(least), least / 2, 1.0)

    def converted(self, values: Floats, scale: Scale | None) -> Floats:
        """Values (..., nodes) in this data's units, on another scale. Logarithms are of base 2."""
        if scale in (None, self.scale):
            return values
        return np.log2(np.where(values <= 0, self.floors, values)) if scale == "log" else np.exp2(values)

    def on_scale(self, scale: Scale | None) -> TimeCourses:
        """The data `converted` to a scale; None is its own."""
        if scale is None or scale == self.scale:
            return self
        return replace(self.with_values([self.converted(c.values, scale) for c in self.courses]), scale=scale)

    def select(self, nodes: Sequence[str]) -> TimeCourses:
        """These nodes alone, in this order. Perturbing a node that is left out becomes a treatment."""
        columns = [self.index(node) for node in nodes]
        kept = set(nodes)
        courses = (
            replace(
                course,
                values=np.take(course.values, columns, axis=2),
                censored=None if course.censored is None else np.take(course.censored, columns, axis=2),
                perturbed={node: left for node, left in course.perturbed.items() if node in kept},
                treatments={node: np.ones(len(course.times)) for node in course.perturbed if node not in kept}
                | dict(course.treatments),
            )
            for course in self.courses
        )
        targets = {label: tuple(node for node in blocked if node in kept) for label, blocked in self.targets.items()}
        targets = {label: blocked for label, blocked in targets.items() if blocked}
        return replace(self, nodes=tuple(nodes), courses=tuple(courses), targets=targets)

    def canonical(self) -> TimeCourses:
        """Nodes by name and courses by content, so that no result depends on how a file was laid out."""
        nodes = tuple(sorted(self.nodes, key=natural_key))
        data = self if nodes == self.nodes else self.select(nodes)
        means = np.vstack([np.where(course.counts > 0, course.mean, np.inf) for course in data.courses])
        ordered = np.sort(means, axis=0)
        ranks = sum(np.searchsorted(column, own) for column, own in zip(ordered.T, means.T, strict=True))
        ends = np.cumsum([len(course.times) for course in data.courses])
        keys = {
            c: _content(c, own) for c, own in zip(data.courses, np.split(np.asarray(ranks), ends[:-1]), strict=True)
        }
        return replace(data, courses=tuple(sorted(data.courses, key=keys.__getitem__)))


def _content(course: Course, ranks: Ints) -> tuple[Any, ...]:
    """`ranks` are each sample's, summed over the nodes. Unlike levels, they stay if nodes get other names or units."""
    return (
        natural_key(course.context),
        [natural_key(node) for node in sorted(course.perturbed, key=natural_key)],
        [natural_key(label) for label in sorted(course.treatments, key=natural_key)],
        course.times.tolist(),
        ranks.tolist(),
        np.where(course.counts > 0, course.mean, np.inf).ravel().tolist(),
        [course.treatments[label].tolist() for label in sorted(course.treatments, key=natural_key)],
    )
