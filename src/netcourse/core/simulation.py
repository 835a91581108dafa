"""What a model gives."""

from typing import NamedTuple

from netcourse.core.courses import TimeCourses
from netcourse.core.network import Network


class Simulation(NamedTuple):
    """Exact time courses beside the network that made them.

    `truth.called` marks the edges that exist. `truth.weight` has their sizes, or ±1 where only signs are defined, or
    NaN where not even those are known.
    """

    data: TimeCourses
    truth: Network
