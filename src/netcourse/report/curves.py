"""The fitted course of each experiment, at a cost that suits the size of the data."""

from typing import NamedTuple

import numpy as np

from netcourse.core.arrays import Floats
from netcourse.core.network import Network
from netcourse.core.prediction.courses import subdivided

_SMOOTH_INTERVALS = 30
_SIMULATED_VALUES = 1e6  # draws × times × nodes × experiments
_FEWEST_DRAWS, _MOST_DRAWS = 19, 99  # the extremes of 19 draws are a 90 % band


class Curve(NamedTuple):
    """Arrays of shape (times, nodes). Every `parts`-th time is a measured one."""

    times: Floats
    parts: int
    fit: Floats
    lower: Floats
    upper: Floats


def fit_curves(network: Network) -> list[Curve]:
    """A curve with its 90 % band for each course, or none if the method gives no dynamics."""
    data = network.data
    if network.dynamics is None or data is None:
        return []
    measured = len(data.nodes) * sum(len(course.times) for course in data.courses)
    finest = max(int(_SIMULATED_VALUES / _MOST_DRAWS / measured), 1)
    draws = int(np.clip(_SIMULATED_VALUES / measured, _FEWEST_DRAWS, _MOST_DRAWS))
    curves = []
    for course in data.courses:
        parts = min(-(-_SMOOTH_INTERVALS // max(len(course.times) - 1, 1)), finest)
        curves.append(Curve(subdivided(course.times, parts), parts, *network.model.curve(course, parts, draws)))
    return curves
