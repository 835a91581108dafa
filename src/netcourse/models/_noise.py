"""Measurement noise."""

from dataclasses import replace
from typing import Literal

import numpy as np

from netcourse.core.courses import TimeCourses

Law = Literal["proportional", "median-of-three", "node-spread"]


def add_noise(
    data: TimeCourses, rng: np.random.Generator, level: float, law: Law = "proportional", repeats: int = 1
) -> TimeCourses:
    """Measure every value `repeats` times, with Gaussian errors.

    Laws:
        proportional: sd = level |x|, which is paper A's Eq. 44 as printed.
        median-of-three: the median of three such draws, as behind paper A's figures; sd is about 0.67 level |x|.
        node-spread: sd = level times the node's standard deviation over its course.
    """
    courses = []
    for course in data.courses:
        exact = np.repeat(course.values, repeats, axis=0)
        scale = np.nanstd(exact, axis=(0, 1)) if law == "node-spread" else np.abs(exact)
        draws = rng.standard_normal((3 if law == "median-of-three" else 1, *exact.shape))
        middle = np.sort(draws, axis=0)[len(draws) // 2]
        courses.append(replace(course, values=exact + level * scale * middle))
    return replace(data, courses=tuple(courses))
