"""How benchmarks state their results."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike


class Estimate(NamedTuple):
    """A value with its standard error."""

    value: float
    error: float

    def __str__(self) -> str:
        return f"{_rounded(self.value)} ± {_rounded(self.error, 2)}" if self.error > 0 else _rounded(self.value)


class Measure(NamedTuple):
    """A measured value, beside a named baseline from the same run if there is one."""

    name: str
    value: float | Estimate
    baseline: str = ""


def ratio(above: ArrayLike, below: ArrayLike) -> Estimate:
    """The ratio of two sums over independent cases, with its standard error by the delta method."""
    above, below = np.asarray(above, float), np.asarray(below, float)
    if not below.sum():
        return Estimate(np.nan, np.nan)
    value, cases = above.sum() / below.sum(), len(below)
    squares = np.sum((above - value * below) ** 2) * cases / (cases - 1) if cases > 1 else np.nan
    return Estimate(value, np.sqrt(squares) / below.sum())


def mean(values: ArrayLike) -> Estimate:
    """The mean of the values that are not NaN."""
    values = np.asarray(values, float)
    values = values[~np.isnan(values)]
    return ratio(values, np.ones(len(values)))


def median(values: ArrayLike) -> Estimate:
    """With its standard error from 1,000 bootstrap samples."""
    values = np.asarray(values, float)
    samples = np.random.default_rng(0).choice(values, (1000, len(values)))
    return Estimate(np.median(values), np.median(samples, axis=1).std())


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print Markdown, a row as soon as it is ready."""
    print(f"| {' | '.join(header)} |\n|{'---|' * len(header)}")
    for row in rows:
        cells = (_rounded(cell) if isinstance(cell, float) else str(cell) for cell in row)
        print(f"| {' | '.join(cells)} |", flush=True)


def report(measures: Iterable[Measure]) -> None:
    """Print the measures. They are gathered first, since measuring may print tables of its own."""
    print_table(["Measure", "Value ± standard error", "Baseline"], list(measures))


def _rounded(value: float, digits: int = 3) -> str:
    return "none" if np.isnan(value) else f"{float(f'{value:.{digits}g}'):g}"
