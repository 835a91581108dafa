"""Samples: what every layout is turned into."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np

from netcourse.core.arrays import Bools, Floats
from netcourse.io.parsing.times import Time


@dataclass(frozen=True)
class Sample:
    """When and under what conditions a row of values was measured.

    Attributes:
        place: Where it stands, for messages.
        design: The text of each of the optional columns of our layout that its table has.
        settings: Other conditions, by heading, which may tell experiments apart.
        sheet: Its sheet, if there are several.
    """

    place: str
    time: Time
    design: dict[str, str]
    settings: dict[str, str] = field(default_factory=dict)
    sheet: str = ""


@dataclass(frozen=True, eq=False)
class Measurements:
    """Values of shape (samples, nodes).

    Attributes:
        layout: Its name, for the user.
        repeated: For each node whose name is used twice, where that is. Only its first values are here.
        quantity: What the table calls its values, such as "Ct".
        time_unit: The unit that the heading of the times names.
    """

    layout: str
    samples: list[Sample]
    nodes: list[str]
    values: Floats
    repeated: dict[str, str] = field(default_factory=dict)
    quantity: str = ""
    time_unit: str = ""
    censored: Bools | None = None


def by_node(layout: str, samples: list[Sample], nodes: Sequence[tuple[str, str]], values: Floats) -> Measurements:
    """Measurements from a column of values for each node's name and place."""
    first, repeated = dict[str, int](), dict[str, str]()
    for column, (node, place) in enumerate(nodes):
        if first.setdefault(node, column) != column:
            repeated.setdefault(node, f"{nodes[first[node]][1]} and {place.rpartition(', ')[2]}")
    return Measurements(layout, samples, list(first), values[:, list(first.values())], repeated)


def combine(parts: Sequence[Measurements]) -> Measurements:
    """All samples over all nodes. Names that differ only in case are one node, unless one sample measured both."""
    columns = {node: column for column, node in enumerate(dict.fromkeys(n for part in parts for n in part.nodes))}
    samples = [sample for part in parts for sample in part.samples]
    values = np.full((len(samples), len(columns)), np.nan)
    censored = np.zeros(values.shape, bool)
    for part, end in zip(parts, np.cumsum([len(part.samples) for part in parts]), strict=True):
        block = slice(end - len(part.samples), end), [columns[node] for node in part.nodes]
        values[block], censored[block] = part.values, False if part.censored is None else part.censored
    measured, commonest = np.isfinite(values), dict[str, int]()
    counts = measured.sum(axis=0).tolist()
    for node, column in sorted(columns.items(), key=lambda item: (-counts[item[1]], item[0])):
        other = commonest.setdefault(node.casefold(), column)
        if other != column and not (measured[:, column] & np.isfinite(values[:, other])).any():
            values[:, other] = np.fmax(values[:, other], values[:, columns.pop(node)])
    units = {part.time_unit for part in parts}
    return Measurements(
        " and ".join(dict.fromkeys(part.layout for part in parts)),
        samples,
        list(columns),
        values[:, list(columns.values())],
        {node: place for part in parts for node, place in part.repeated.items()},
        parts[0].quantity,
        units.pop() if len(units) == 1 else "",
        censored[:, list(columns.values())],
    )


def spellings(labels: Iterable[str]) -> dict[str, str]:
    """For each label, the commonest spelling of those that differ from it only in case.

    >>> spellings(["EGF", "egf", "EGF"])
    {'EGF': 'EGF', 'egf': 'EGF'}
    """
    counts = Counter(labels)
    commonest = {label.casefold(): label for label in sorted(counts, key=lambda label: (counts[label], label))}
    return {label: commonest[label.casefold()] for label in counts}
