"""What a model gives."""

from typing import NamedTuple

from netcourse.core.courses import TimeCourses
from netcourse.core.network import Network

UNJUDGED = "unjudged"
"""The flag of a pair about which a reference says nothing."""


class Simulation(NamedTuple):
    """Exact time courses beside the network that made them.

    `truth.called` marks the edges that exist. `truth.weight` has their sizes, or ±1 where only signs are defined, or
    NaN where not even those are known. Pairs whose `truth.flag` is `UNJUDGED` are left out of every score.
    """

    data: TimeCourses
    truth: Network
