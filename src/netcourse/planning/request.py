"""Checks that predictions and designs share."""

from collections.abc import Sequence

import numpy as np

from netcourse.core.arrays import Floats
from netcourse.core.courses import TimeCourses
from netcourse.core.errors import InputError
from netcourse.planning.replay import time_span


def checked_fraction(data: TimeCourses, remaining: float) -> float:
    """The fraction that an inhibition leaves of a node."""
    if not 0 <= remaining <= 1:
        raise InputError(
            f"The fraction of a node that is left must be from 0 to 1, as 0.2 for 20 %, not {remaining:g}."
        )
    if remaining == 0 and data.scale == "log":
        raise InputError("On a log scale a node cannot fall to nothing. Give the fraction that is left, such as 0.1.")
    return float(remaining)


def checked_times(data: TimeCourses, times: Sequence[float] | None, until: float | None, shares: Floats) -> Floats:
    """The given times in order, or else those at `shares` of the way from the data's first time to `until`."""
    first, last = time_span(data)
    if times is not None and until is not None:
        raise InputError("Give either the times or the last time, not both.")
    given = np.unique(np.array([last if until is None else until] if times is None else times, float))
    if not (len(given) and np.isfinite(given).all() and given[0] >= first and given[-1] > first):
        shown = ", ".join(f"{time:g}" for time in given) or "none"
        raise InputError(f"The model starts at time {first:g}, so give finite times after that, not {shown}.")
    return np.interp(shares, [0, 1], [first, given[0]]) if times is None else given
