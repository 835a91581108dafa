"""Time-delay ARACNE (Zoppoli et al. 2010), with the conventions of the R package that paper B ran."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from netcourse.core.arrays import Floats, Ints
from netcourse.core.courses import TimeCourses
from netcourse.core.errors import unknown
from netcourse.core.network import Network
from netcourse.methods._mutual_information import mutual_information
from netcourse.methods._series import Series
from netcourse.methods._voting import Ballot, check_option, vote

_MOST_NODES = 300
_NULL_DRAWS = 10
_NULL_GENES = 100
_NULLS = ("intact", "bootstrap")


def infer(
    data: TimeCourses,
    rng: np.random.Generator,
    *,
    bins: int = 11,
    lags: int = 3,
    fold: float = 1.2,
    deviations: float = 0.0,
    tolerance: float = 0.15,
    null: Literal["intact", "bootstrap"] = "intact",
    quorum: float = 0.3,
) -> Network:
    """Unsigned edges from lagged mutual information (Eqs. 5-7), a course at a time. It gives no weights.

    The evidence for an edge is its greatest mutual information after pruning, in bits.

    Args:
        bins: Each node's range is cut into this many equal bins. A node must visit more than `lags` + 1 of them.
        lags: The longest delay, in samples. Uneven times are interpolated to even ones.
        fold: A source must change by this factor no later than its target. Log data is taken to be in base 2.
        deviations: Information counts from this many standard deviations above the mean of the null. The package's
            authors used 0 on their networks of 5 and 8 genes, and 1, its default, on one of 11.
        tolerance: An edge is indirect if it is weaker by this share than both steps of a path through a third node.
        null: "intact" draws whole series, as the R package does; "bootstrap" shuffles blocks, as its article intends.
        quorum: The share of courses that must call an edge.
    """
    check_option("lags", lags, 1, 10, whole=True)
    check_option("bins", bins, lags + 2, 50, whole=True)
    check_option("fold", fold, 1)
    check_option("deviations", deviations, 0)
    check_option("tolerance", tolerance, 0, 1)
    if null not in _NULLS:
        raise unknown("null", str(null), _NULLS)
    seed = int(rng.integers(2**63))
    fit = _Fit(bins, lags, fold, deviations, tolerance, null == "bootstrap", data.scale == "log", seed)
    return vote(data, fit, quorum, _MOST_NODES)


@dataclass(frozen=True)
class _Fit:
    """Within this class a row is a source and a column a target."""

    bins: int
    lags: int
    fold: float
    deviations: float
    tolerance: float
    shuffled: bool
    logged: bool
    seed: int

    def __call__(self, series: Series) -> Ballot:
        even = np.linspace(series.times[0], series.times[-1], len(series.times))
        levels = np.array([np.interp(even, series.times, node) for node in series.levels.T])
        binned, onset = self._bin(levels), first_change(levels, self.fold, self.logged)
        visited = 1 + np.count_nonzero(np.diff(np.sort(binned)), axis=1)
        active = (onset < len(even)) & (visited > self.lags + 1)
        information = np.zeros((len(levels), len(levels)))
        if active.sum() > 1:
            information[np.ix_(active, active)] = self._network(binned[active], onset[active])
        return Ballot(information.T > 0, information.T, np.full_like(information, np.nan))

    def _bin(self, levels: Floats) -> Ints:
        span = np.ptp(levels, axis=1, keepdims=True)
        share = (levels - levels.min(axis=1, keepdims=True)) / np.where(span > 0, span, 1)
        return np.asarray(np.minimum(share * self.bins, self.bins - 1), np.int64)

    def _network(self, binned: Ints, onset: Ints) -> Floats:
        allowed = (onset[:, np.newaxis] <= onset) & ~np.eye(len(onset), dtype=bool)
        by_lag = [
            mutual_information(binned[:, :-lag], binned[:, lag:], self.bins, allowed | (lag == 1))
            for lag in range(1, self.lags + 1)
        ]
        threshold = self._threshold(binned, by_lag[0])
        pruned = [drop_indirect(found * (allowed & (found >= threshold)), self.tolerance) for found in by_lag]
        return drop_indirect(np.max(pruned, axis=0), self.tolerance)

    def _threshold(self, binned: Ints, at_lag_one: Floats) -> float:
        rng, size = np.random.default_rng(self.seed), min(len(binned), _NULL_GENES)
        distinct = ~np.eye(size, dtype=bool)
        thresholds = []
        for drawn in rng.integers(len(binned), size=(_NULL_DRAWS, size)):
            if self.shuffled:
                rows = _stationary_bootstrap(rng, binned[drawn])
                null = mutual_information(rows[:, :-1], rows[:, 1:], self.bins, distinct)
            else:
                null = at_lag_one[np.ix_(drawn, drawn)] * distinct
            # The package's standard deviation counts the zeros of the diagonal.
            thresholds.append(null[distinct].mean() + self.deviations * null.std(ddof=1))
        return float(np.mean(thresholds))


def first_change(levels: Floats, fold: float, logged: bool = False) -> Ints:
    """Eq. 7 for each row: the first sample beyond a fold change from the start, or the count of samples if none is.

    A series that starts at zero is compared with its first other value.

    >>> first_change(np.array([[1, 1.1, 1.3], [1, 0.8, 1], [0, 2, 3], [1, 1, 1.1]]), 1.2).tolist()
    [2, 1, 2, 3]
    """
    if logged:
        changed = np.abs(levels - levels[:, :1]) > np.log2(fold)
    else:
        begun = np.logical_or.accumulate(levels != 0, axis=1)
        start = np.take_along_axis(levels, begun.argmax(axis=1, keepdims=True), axis=1)
        ratio = levels / np.where(start != 0, start, 1)
        changed = begun & ((ratio > fold) | (ratio < 1 / fold))
    onset: Ints = np.where(changed.any(axis=1), changed.argmax(axis=1), levels.shape[1])
    return onset


def drop_indirect(information: Floats, tolerance: float) -> Floats:
    """Keep the stronger direction of each pair, unless the data processing inequality marks it as indirect."""
    either = np.maximum(information, information.T)
    detour = np.zeros_like(either)
    for through in either:
        np.maximum(detour, np.minimum.outer(through, through), out=detour)
    return np.where((information == either) & (information > (1 - tolerance) * detour), information, 0.0)


def _stationary_bootstrap(rng: np.random.Generator, rows: Ints) -> Ints:
    """Circular blocks from uniform starts, with geometric lengths whose parameter is uniform on [0.1, 1]."""
    samples = rows.shape[1]
    resampled = np.empty_like(rows)
    for row, out in zip(rows, resampled, strict=True):
        lengths = rng.geometric(rng.uniform(0.1, 1, samples))
        shifts = np.repeat(rng.integers(samples, size=samples), lengths)[:samples]
        out[:] = row[(np.arange(samples) + shifts) % samples]
    return resampled
