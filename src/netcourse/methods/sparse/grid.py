"""Time courses on a grid finer than their sampling, in units in which every node spans about 0 to 1."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from netcourse.core.arrays import Bools, Floats, Ints
from netcourse.core.courses import TimeCourses
from netcourse.core.design import under_fraction
from netcourse.core.observation import sample_means, sums_to_constant
from netcourse.methods.kernels.kalman import delay

_PARTS = 2  # steps from one sample to the next
_TOP = 0.97  # the quantile of a node that becomes 1
_FENCE = 1.5  # a spike lies this many times the range of the middle 80 % outside that range
_MOST_BATCHES = 24
_FEW_CONTEXTS = 6


@dataclass(frozen=True, eq=False)
class Grid:
    """Courses follow each other along the last axis. A level on the data's scale is `origin` + `units` × level.

    Attributes:
        steps: The time to the next point; 0 ends a course.
        course: The position in `data.courses` of each point's course.
        measured, known: Shape (nodes, points): each sample's mean, and the part of its variance that is known.
        seen: Which of those the model must explain: all that were measured while the node was not held.
        lines: The means, with straight lines between samples and across gaps and spikes.
        doses: Shape (treatments, points).
        batches: Shape (batches, points): the share of a sample's replicates that each batch holds.
        from_zero: Which nodes are amounts, so that 0 means none.
        replicate_noise: The law of the scatter between replicates, on the data's scale.
    """

    data: TimeCourses
    times: Floats
    steps: Floats
    course: Ints
    sampled: Bools
    measured: Floats
    known: Floats
    seen: Bools
    lines: Floats
    held: Bools
    doses: Floats
    batches: Floats
    from_zero: Bools
    origin: Floats
    units: Floats
    time_unit: float
    replicate_noise: Floats

    @classmethod
    def of(cls, data: TimeCourses) -> Grid:
        means, counts, variance, noise = sample_means(data)
        lengths = np.array([len(course.times) for course in data.courses])
        times, course = np.concatenate([c.times for c in data.courses]), np.repeat(np.arange(len(lengths)), lengths)
        held = np.array([data.held(each) for each in data.courses])[course]
        levels = _bridged(means, times, course)
        levels = _bridged(np.where(_spikes(levels, course), np.nan, means), times, course)
        _state_knockdowns(data, levels, times, course)

        bottom, top = np.quantile(levels, [1 - _TOP, _TOP], axis=0)
        from_zero = (bottom > -0.2 * top) & (data.scale == "linear")
        origin = np.where(from_zero, 0, bottom)
        units = np.maximum(top - origin, np.ptp(levels, axis=0) / 4)
        units[units <= 1e-9 * np.abs(levels).max(axis=0)] = 1
        last = np.append(course[1:] != course[:-1], True)
        time_unit = float(np.exp(np.log(np.diff(times)[~last[:-1]]).mean()))

        row, part = np.nonzero(~last[:, np.newaxis] | (np.arange(_PARTS) == 0))
        following, sampled = row + ~last[row], part == 0
        lines = (levels[row] + (levels[following] - levels[row]) * part[:, np.newaxis] / _PARTS - origin) / units
        seen = (counts[row] > 0) & ~held[row] & sampled[:, np.newaxis]
        steps = (times[following] - times[row]) / _PARTS / time_unit
        return cls(
            data,
            times=times[row] / time_unit + part * steps,
            steps=steps,
            course=course[row],
            sampled=sampled,
            measured=np.where(seen, (means[row] - origin) / units, lines).T.copy(),
            known=(variance[row] / units**2).T.copy(),
            seen=seen.T.copy(),
            lines=lines.T.copy(),
            held=held[row].T.copy(),
            doses=np.vstack([data.doses(each) for each in data.courses])[row].T.copy(),
            batches=_batch_shares(data)[:, row],
            from_zero=from_zero,
            origin=origin,
            units=units,
            time_unit=time_unit,
            replicate_noise=noise,
        )

    @property
    def nodes(self) -> int:
        return len(self.units)

    @property
    def samples(self) -> int:
        """How much evidence there is for an edge. A few contexts each need their own, to show how they differ."""
        contexts = len(self.data.contexts)
        return int(self.sampled.sum()) // (contexts if contexts <= _FEW_CONTEXTS else 1)

    @cached_property
    def blocked(self) -> Bools:
        """Which nodes a drug blocks."""
        return np.isin(self.data.nodes, [node for nodes in self.data.targets.values() for node in nodes])

    @property
    def intervened(self) -> Bools:
        """Which nodes are blocked or knocked down."""
        return np.asarray(self.blocked | self.held.any(axis=1))

    @property
    def log(self) -> bool:
        return self.data.scale == "log"

    @cached_property
    def closed(self) -> bool:
        """Whether every sample sums to the same total, so that the true total is unknown."""
        return sums_to_constant(self.origin + self.units * self.measured.T[self.sampled], self.log)

    @cached_property
    def starts(self) -> Bools:
        """Which points begin a course."""
        return np.asarray(np.roll(self.steps == 0, 1))

    @cached_property
    def following(self) -> Ints:
        """The point at which each step ends. That of a course's last point is the point itself."""
        return np.asarray(np.arange(len(self.steps)) + (self.steps > 0))

    @cached_property
    def elapsed(self) -> Floats:
        """The time since each point's course began."""
        return np.asarray(self.times - self.times[self.starts][self.course])

    @cached_property
    def context(self) -> Ints:
        """The position in `data.contexts` of each point's context."""
        return np.array([self.data.contexts.index(course.context) for course in self.data.courses])[self.course]

    def gain_pattern(self, node: int, path: Floats) -> Floats:
        """How a path moves with the logarithm of a factor on the measurement."""
        if self.log:
            return np.full(len(path), 1 / np.log(2) / self.units[node])
        return np.asarray(path + self.origin[node] / self.units[node])

    def under_fraction(self, paths: Floats, fraction: Floats, nodes: int | slice | Ints = slice(None)) -> Floats:
        """The paths of these nodes, with their levels times a fraction."""
        origin, units = self.origin[nodes, np.newaxis], self.units[nodes, np.newaxis]
        return np.asarray((under_fraction(origin + units * paths, fraction, self.log) - origin) / units)

    def delayed(self, paths: Floats, lag: float) -> Floats:
        """Paths (nodes, points) in the middle of each step, seen through a first-order delay of mean `lag`."""
        return delay(np.ascontiguousarray(paths), self.steps, float(lag))

    def advanced(self, values: Floats, lag: float) -> Floats:
        """`delayed` with time reversed: spreads what belongs to each step over the points that it was seen from."""
        return delay(values[:, ::-1].copy(), np.roll(self.steps[::-1], -1), float(lag))[:, ::-1]


def _bridged(means: Floats, times: Floats, course: Ints) -> Floats:
    """The means with straight lines across gaps, and a node's overall mean where a course lacks it."""
    levels, missing = means.copy(), np.isnan(means)
    usual = np.nansum(means, axis=0) / np.maximum((~missing).sum(axis=0), 1)
    gaps = np.unique(np.column_stack([course[np.nonzero(missing)[0]], np.nonzero(missing)[1]]), axis=0)
    for number, node in gaps.tolist():
        rows = slice(*np.searchsorted(course, [number, number + 1]))
        known = ~missing[rows, node]
        own = times[rows][known], means[rows, node][known]
        levels[rows, node] = np.interp(times[rows], *own) if known.any() else usual[node]
    return levels


def _spikes(levels: Floats, course: Ints) -> Bools:
    """Lone values far outside a node's range, which would otherwise set its unit. The fit judges them again."""
    low, high = np.quantile(levels, [0.1, 0.9], axis=0)
    beyond = np.maximum(levels - high, low - levels)
    together = (course[1:] == course[:-1])[:, np.newaxis]
    beside = np.zeros_like(levels)
    beside[1:] = beyond[:-1] * together
    beside[:-1] = np.maximum(beside[:-1], beyond[1:] * together)
    return np.asarray((beyond > _FENCE * (high - low)) & (beside < beyond / 4) & (high > low))


def _state_knockdowns(data: TimeCourses, levels: Floats, times: Floats, course: Ints) -> None:
    """Where a held node is not measured, set it to its stated fraction of the least perturbed course."""
    for number, own in enumerate(data.courses):
        for name, left in own.perturbed.items():
            if np.isfinite(left) and not own.counts[:, node := data.index(name)].any():
                rank = [(name in c.perturbed, c.context != own.context, len(c.perturbed)) for c in data.courses]
                vehicle, rows = course == rank.index(min(rank)), course == number
                usual = np.interp(times[rows], times[vehicle], levels[vehicle, node])
                log = data.scale == "log"
                levels[rows, node] = under_fraction(usual, max(left, 0.01 * log), log)


def _batch_shares(data: TimeCourses) -> Floats:
    """Shape (batches, rows), for the largest batches, if there are several."""
    labels = [np.full(c.values.shape[:2], "") if c.batches is None else c.batches for c in data.courses]
    filled = [np.isfinite(course.values).any(axis=2) for course in data.courses]
    names, sizes = np.unique(np.concatenate([a[b] for a, b in zip(labels, filled, strict=True)]), return_counts=True)
    names = names[np.argsort(-sizes, kind="stable")[: _MOST_BATCHES * (len(names) > 1)], np.newaxis, np.newaxis]
    pairs = zip(labels, filled, strict=True)
    return np.hstack([((own == names) & used).sum(axis=1) / np.maximum(used.sum(axis=0), 1) for own, used in pairs])
