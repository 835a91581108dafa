"""Time courses on a grid finer than their sampling, in units in which every node spans about 0 to 1."""

from dataclasses import dataclass, replace

import numpy as np

from netcourse.core.arrays import Bools, Floats
from netcourse.methods.linear.samples import Samples

_PARTS = 2  # steps from one sample to the next
_TOP = 0.97  # the quantile of a node that becomes 1


@dataclass(frozen=True, eq=False)
class Grid:
    """Courses follow each other along the last axis. A level in the data's units is `origin` + `units` × level.

    Attributes:
        steps: The time to the next point; 0 ends a course.
        measured, counts, scatter: Shape (nodes, points): the replicates' mean, number and sum of squares. The number
            is 0 where the node is held and between samples, where the mean lies on a straight line.
        doses: Shape (treatments, points).
        from_zero: Which nodes are amounts, so that 0 means none.
    """

    times: Floats
    steps: Floats
    measured: Floats
    counts: Floats
    scatter: Floats
    held: Bools
    doses: Floats
    sampled: Bools
    from_zero: Bools
    origin: Floats
    units: Floats
    time_unit: float

    @classmethod
    def of(cls, samples: Samples) -> Grid:
        levels = _with_stated_knockdowns(samples)
        bottom, top = np.quantile(levels, [1 - _TOP, _TOP], axis=0)
        from_zero = (bottom > -0.2 * top) & (samples.data.scale == "linear")
        origin = np.where(from_zero, 0, bottom)
        units = np.maximum(top - origin, np.ptp(levels, axis=0) / 4)
        units[units < 1e-9] = 1
        position = np.concatenate([np.arange(r.start * _PARTS, (r.stop - 1) * _PARTS + 1) for r in samples.rows])
        row, part = np.divmod(position, _PARTS)
        following = np.minimum(row + 1, np.repeat(samples.first[1:] - 1, np.diff(samples.first))[row])
        lines = (levels[row] + (levels[following] - levels[row]) * part[:, np.newaxis] / _PARTS - origin) / units
        fitted = samples.fitted[row] & (part == 0)[:, np.newaxis]
        steps = (samples.times[following] - samples.times[row]) / _PARTS
        return cls(
            times=samples.times[row] + part * steps,
            steps=steps,
            measured=lines.T.copy(),
            counts=np.ascontiguousarray((samples.counts[row] * fitted).T, float),
            scatter=(samples.scatter[row] / units**2).T.copy(),
            held=~samples.free[row].T,
            doses=samples.doses[row].T.copy(),
            sampled=part == 0,
            from_zero=from_zero,
            origin=origin * samples.units,
            units=units * samples.units,
            time_unit=samples.time_unit,
        )

    @property
    def starts(self) -> Bools:
        """Which points begin a course."""
        return np.asarray(np.roll(self.steps == 0, 1))

    def delayed(self, paths: Floats, lag: float) -> Floats:
        """Paths (nodes, points) in the middle of each step, seen through a first-order delay of mean `lag`."""
        seen = paths.T.copy()
        if lag:
            # Over a step, how far it trails the path decays by `kept`, and grows with the path's rise.
            points = np.flatnonzero(self.steps)
            kept, behind = np.exp(-self.steps[points] / lag), np.zeros_like(seen)
            grown = (seen[points + 1] - seen[points]) * ((1 - kept) * lag / self.steps[points])[:, np.newaxis]
            for point, share, more in zip(points, kept, grown, strict=True):
                behind[point + 1] = share * behind[point] + more
            seen -= behind
        middle: Floats = (seen + seen[np.arange(len(seen)) + (self.steps > 0)]).T / 2
        return middle

    def advanced(self, values: Floats, lag: float) -> Floats:
        """`delayed` with time reversed: spreads what belongs to each step over the points that it was seen from."""
        return replace(self, steps=np.roll(self.steps[::-1], -1)).delayed(values[:, ::-1], lag)[:, ::-1]


def _with_stated_knockdowns(samples: Samples) -> Floats:
    """The bridged means. Where a held node is not measured, it is its stated fraction of an unperturbed course."""
    levels = samples.bridged.copy()
    vehicle = samples.rows[int(samples.held.sum(axis=1).argmin())]
    for course, node in np.argwhere(np.isfinite(samples.remaining)):
        rows, left = samples.rows[course], samples.remaining[course, node]
        if not samples.counts[rows, node].any():
            usual = np.interp(samples.times[rows], samples.times[vehicle], levels[vehicle, node])
            shift = np.log2(max(left, 0.01)) / samples.units[node]
            levels[rows, node] = usual + shift if samples.data.scale == "log" else usual * left
    return levels
