"""How benchmarks state their results."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

Range = tuple[float, float]


def at_least(bound: float) -> Range:
    return bound, float("inf")


def at_most(bound: float) -> Range:
    return -float("inf"), bound


@dataclass(frozen=True)
class Measure:
    """A measured value, with the range that it must be in and the range that we aim for."""

    name: str
    value: float
    floor: Range | None = None
    target: Range | None = None

    def within(self, bounds: Range | None) -> bool:
        return bounds is None or bounds[0] <= self.value <= bounds[1]

    def judged(self, bounds: Range | None) -> str:
        if bounds is None:
            return ""
        low, high = bounds
        text = f"≥ {low:g}" if high == float("inf") else f"≤ {high:g}" if low == -float("inf") else f"{low:g}–{high:g}"
        return f"{text}, {'met' if self.within(bounds) else 'missed'}"


class Estimate(NamedTuple):
    """A value with its standard error."""

    value: float
    error: float

    def __str__(self) -> str:
        value = f"{float(f'{self.value:.3g}'):g}"
        return f"{value} ± {float(f'{self.error:.2g}'):g}" if self.error > 0 else value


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


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print Markdown, a row as soon as it is ready."""
    print(f"| {' | '.join(header)} |\n|{'---|' * len(header)}")
    for row in rows:
        cells = (f"{float(f'{cell:.3g}'):g}" if isinstance(cell, float) else str(cell) for cell in row)
        print(f"| {' | '.join(cells)} |", flush=True)


def report(measures: Iterable[Measure]) -> None:
    """Print the measures, and exit with an error if any floor is missed."""
    measured = list(measures)
    rows = ((m.name, float(m.value), m.judged(m.floor), m.judged(m.target)) for m in measured)
    print_table(["Measure", "Value", "Floor", "Target"], rows)
    if missed := [m.name for m in measured if not m.within(m.floor)]:
        raise SystemExit(f"Floors missed: {'; '.join(missed)}")
