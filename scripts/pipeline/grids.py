"""Grids of options, and the keys that name their points."""

import itertools
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

Key = dict[str, Any]
"""The identity of one data set or fit, such as {"replicate": 3, "points": 11, "noise": 0.1}."""

TESTS = "+transforms"
"""Where an experiment's `tests` travel among a model's options. No option can have this name."""


class Point(NamedTuple):
    key: Key
    options: dict[str, Any]


def expand_grid(options: Mapping[str, Any], axes: Mapping[str, Any]) -> list[Point]:
    """Every combination of the axes. An axis lists values of the option of its name, or maps labels to options.

    >>> expand_grid({"a": 1}, {"b": [2], "size": {"big": {"c": 3}}})
    [Point(key={'b': 2, 'size': 'big'}, options={'a': 1, 'b': 2, 'c': 3})]
    """
    points = []
    for choices in itertools.product(*(_choices(name, axis) for name, axis in axes.items())):
        chosen = {option: value for _, changes in choices for option, value in changes.items()}
        points.append(Point(dict(zip(axes, (label for label, _ in choices), strict=True)), {**options, **chosen}))
    return points


def _choices(name: str, axis: Any) -> list[tuple[Any, Mapping[str, Any]]]:
    changes = axis.values() if isinstance(axis, Mapping) else [{name: value} for value in axis]
    # A column keeps one type in every batch, even where 0 stands beside 0.1.
    labels = [float(label) for label in axis] if {type(label) for label in axis} == {int, float} else list(axis)
    return list(zip(labels, changes, strict=True))


def matches(key: Key, wanted: Mapping[str, Sequence[Any]]) -> bool:
    """Whether each named part of the key has one of the wanted values."""
    return all(key[name] in values for name, values in wanted.items())
