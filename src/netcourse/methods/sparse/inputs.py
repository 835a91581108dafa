"""What a rate law can depend on: other nodes as their targets see them, treatments, and the node itself."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from netcourse.core.arrays import Bools, Floats, Ints
from netcourse.core.design import activity_left, dose_effect
from netcourse.methods.sparse.grid import Grid
from netcourse.methods.sparse.tuning import Tuning

_STRAIGHT = 10.0  # a knee so high that it does not bend
_MOST_DEPARTURES = 1.5e6  # values of all inputs that belong to one context


class Layout(NamedTuple):
    """The order of the inputs: the nodes, the treatments, the nodes within each context, and each node for itself.

    Attributes:
        contexts: How many may have edges of their own. It is 0 if there is only one, or too many to tell apart.
    """

    nodes: int
    doses: int
    contexts: int

    @classmethod
    def of(cls, grid: Grid) -> Layout:
        contexts = len(grid.data.contexts)
        apart = contexts > 1 and contexts * grid.lines.size <= _MOST_DEPARTURES
        return cls(grid.nodes, len(grid.doses), contexts * apart)

    @property
    def size(self) -> int:
        return self.nodes * (2 + self.contexts) + self.doses

    @property
    def treatments(self) -> slice:
        return slice(self.nodes, self.nodes + self.doses)

    @property
    def departures(self) -> slice:
        return slice(self.nodes + self.doses, self.size - self.nodes)

    @property
    def own(self) -> slice:
        return slice(self.size - self.nodes, self.size)

    @property
    def node_of(self) -> Ints:
        """The node behind each input, or -1 for a treatment."""
        nodes = np.arange(self.nodes)
        return np.concatenate([nodes, np.full(self.doses, -1), np.tile(nodes, self.contexts + 1)])

    @property
    def source_of(self) -> Ints:
        """`node_of`, with -1 also for a node's input to itself, and for the -1 that pads a set."""
        return np.append(self.node_of[: self.own.start], np.full(self.nodes, -1))

    @property
    def scope(self) -> Ints:
        """The only context in which each input acts, or -1 for all."""
        scope = np.full(self.size, -1)
        scope[self.departures] = np.repeat(np.arange(self.contexts), self.nodes)
        return scope


@dataclass(frozen=True, eq=False)
class Transfer:
    """How levels and doses become inputs. All targets share it.

    Attributes:
        lag: The mean delay with which regulators act, as when a transcript acts through its protein.
        knee: An amount x acts as arcsinh(x / knee): linearly below the knee, and by its logarithm above.
        half_dose, potency: For each treatment, as in `dose_effect` and `activity_left`.
        passed_on: The share of a sample's departure from the smooth path that is real, and so reaches the targets.
    """

    grid: Grid
    lag: float
    knee: float
    half_dose: Floats
    potency: Floats
    passed_on: float = 0.0

    @classmethod
    def first(cls, grid: Grid, tuning: Tuning) -> Transfer:
        data = grid.data
        potency = np.zeros((len(grid.doses), grid.nodes))
        for row, label in zip(potency, data.treatments, strict=True):
            row[[data.index(node) for node in data.targets.get(label, ())]] = tuning.first_potency
        tried = [np.unique(doses[doses > 0]) for doses in grid.doses]
        half = np.array([np.exp(np.log(doses).mean()) if len(doses) > 1 else 0 for doses in tried], float)
        return cls(grid, tuning.first_lag, tuning.first_knee, half, potency, tuning.first_passed_on)

    @cached_property
    def top_dose(self) -> Floats:
        top = self.grid.doses.max(axis=1)
        return np.where(top > 0, top, 1.0)

    @cached_property
    def effects(self) -> Floats:
        """Of the treatments, shape (treatments, points)."""
        return dose_effect(self.grid.doses, self.half_dose[:, np.newaxis], self.top_dose[:, np.newaxis])

    @cached_property
    def activity(self) -> Floats:
        """The share of each node's activity that drugs leave, shape (nodes, points)."""
        drugs = self.potency.any(axis=1)
        return activity_left(self.effects[drugs].T, self.potency[drugs]).T

    @cached_property
    def knees(self) -> Floats:
        return np.where(self.grid.from_zero, self.knee, _STRAIGHT)

    def seen(self, paths: Floats, nodes: slice | Ints = slice(None)) -> Floats:
        """What the targets of these nodes see of them during each step."""
        active = self.grid.under_fraction(paths, self.activity[nodes], nodes) if self.potency.any() else paths
        return self.grid.delayed(active, self.lag)

    def bent(self, levels: Floats, nodes: slice | Ints = slice(None)) -> Floats:
        """Levels as inputs, which are centred and rise by 1 over a node's range."""
        knees = self.knees[nodes, np.newaxis]
        bent = np.arcsinh(levels / knees) / np.arcsinh(1 / knees)
        return np.asarray(bent - bent.mean(axis=-1, keepdims=True))

    def slopes(self, seen: Floats) -> Floats:
        """The derivative of each node's input by its level, shape (nodes, points)."""
        knees = self.knees[:, np.newaxis]
        return np.asarray((1 if self.grid.log else self.activity) / (np.hypot(knees, seen) * np.arcsinh(1 / knees)))

    def stacked(self, layout: Layout, by_others: Floats, treatments: Floats, own: Floats) -> Floats:
        """Shape (inputs, points), in the order of `layout`."""
        departures = [by_others * (self.grid.context == context) for context in range(layout.contexts)]
        return np.ascontiguousarray(np.vstack([by_others, treatments, *departures, own]))

    def settings(self, tuning: Tuning) -> Iterator[Setting]:
        """All that a round chooses, in turn."""
        yield Setting("lag", self.lag, tuning.lags)
        yield Setting("passed_on", self.passed_on, tuning.passed_on)
        if self.grid.from_zero.any():
            yield Setting("knee", self.knee, tuning.knees)
        for treatment, doses in enumerate(self.grid.doses):
            own = np.arange(len(self.half_dose)) == treatment
            if potency := self.potency[treatment].max():
                yield Setting("potency", potency, tuning.potencies, own[:, np.newaxis] & (self.potency > 0))
            if half := self.half_dose[treatment]:
                yield Setting("half_dose", half, np.geomspace(doses[doses > 0].min() / 3, doses.max() * 3, 9), own)


class Setting(NamedTuple):
    """A field of `Transfer`, or the places `where` in it, with its present value and those to choose among."""

    name: str
    now: float
    values: Iterable[float]
    where: Bools | None = None

    def applied(self, transfer: Transfer, value: float) -> Transfer:
        new: Any = value if self.where is None else np.where(self.where, value, getattr(transfer, self.name))
        return replace(transfer, **{self.name: new})
