"""The best of a few ordered values, without trying all."""

from collections.abc import Callable, Iterable
from functools import cache


def climbed(values: Iterable[float], start: float, height: Callable[[float], float]) -> float:
    """The peak that is reached by steps from the value nearest to `start`."""
    ladder, height = sorted(values), cache(height)
    rung = min(range(len(ladder)), key=lambda each: abs(ladder[each] - start))
    for step in (1, -1):
        while 0 <= rung + step < len(ladder) and height(ladder[rung + step]) > height(ladder[rung]):
            rung += step
    return ladder[rung]
