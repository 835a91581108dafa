"""Arrays with a label for each row. Work is done once for each distinct label, so a million rows stay quick."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from netcourse.core.arrays import Ints

Labels = NDArray[np.object_]
Speller = Callable[[str], str]


def as_labels(items: Iterable[Any]) -> Labels:
    """An array of these items, which may be tuples."""
    return np.fromiter(items, object)


def repeated(label: Any, count: int) -> Labels:
    """One label for all rows."""
    return np.repeat(as_labels([label]), count)


def codes(*columns: NDArray[Any]) -> Ints:
    """A number for each row, in order of first appearance, that is equal where all columns are.

    >>> codes(np.array([5, 3, 5, 5]), np.array([0, 0, 0, 1])).tolist()
    [0, 1, 0, 2]
    """
    combined: Ints = pd.factorize(columns[0], use_na_sentinel=False)[0]
    for column in columns[1:]:
        own, distinct = pd.factorize(column, use_na_sentinel=False)
        combined = pd.factorize(combined * len(distinct) + own)[0]
    return combined


def first_rows(numbers: Ints) -> Ints:
    """Where each of the `codes` first appears."""
    return np.flatnonzero(np.diff(np.maximum.accumulate(numbers), prepend=-1))


def count_distinct(*columns: NDArray[Any]) -> int:
    """How many combinations the columns have."""
    return int(codes(*columns).max(initial=-1)) + 1


def occurrence(numbers: Ints) -> Ints:
    """For each row, how many earlier rows have its code."""
    order, sizes = np.argsort(numbers, kind="stable"), np.bincount(numbers)
    earlier = np.empty_like(numbers)
    earlier[order] = np.arange(len(numbers)) - np.repeat(np.cumsum(sizes) - sizes, sizes)
    return earlier


def parts(rows: Ints, *columns: NDArray[Any]) -> list[Ints]:
    """These rows, split by their labels in the columns."""
    numbers = codes(*(column[rows] for column in columns))
    return np.split(rows[np.argsort(numbers, kind="stable")], np.cumsum(np.bincount(numbers))[:-1])


def by_row(function: Callable[[int], Any], *columns: NDArray[Any]) -> Labels:
    """`function` of each row, given that rows which agree in the columns give the same."""
    numbers = codes(*columns)
    return as_labels(map(function, first_rows(numbers).tolist()))[numbers]


def mapped(function: Callable[..., Any], *columns: NDArray[Any]) -> Labels:
    """`function` of each row's labels."""
    return by_row(lambda row: function(*(column[row] for column in columns)), *columns)


def folded(label: str) -> str:
    """What the spellings of one label have in common."""
    return label.casefold().removesuffix(".")


def spellings(labels: Iterable[str]) -> dict[str, str]:
    """For each label, the commonest spelling of those that differ from it only in case or a closing point.

    >>> spellings(["EGF", "egf", "EGF"])
    {'EGF': 'EGF', 'egf': 'EGF'}
    """
    counts = Counter(labels)
    commonest = {folded(label): label for label in sorted(counts, key=lambda label: (counts[label], label))}
    return {label: commonest[folded(label)] for label in counts}


def speller(names: Collection[str]) -> Speller:
    """A function that finds a name among these in any case, and gives "" if it is absent."""
    exact, alike = set(names), dict[str, str]()

    def spell(name: str) -> str:
        if name in exact or not name:
            return name
        if not alike:
            alike.update({known.casefold(): known for known in names})
        return alike.get(name.casefold(), "")

    return spell
