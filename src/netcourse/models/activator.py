"""Paper A's two-node single activator (Eq. 20, Fig. 1)."""

from collections.abc import Sequence

import numpy as np

from netcourse.core.simulation import Simulation
from netcourse.models._design import fractions_left, sample_times
from netcourse.models._linear import inhibit_each_node, linear_system


def simulate(
    rng: np.random.Generator,
    *,
    points: int = 11,
    duration: float = 10.0,
    times: Sequence[float] | None = None,
    remaining: float | Sequence[float] = 0.0,
) -> Simulation:
    """dx1/dt = 1 - x1 and dx2/dt = 1 + 1.5 x1 - 0.8 x2, from zero. The options are those of `random-linear`."""
    system = linear_system(np.array([[-1, 0], [1.5, -0.8]]), basal=np.zeros(2), stimulus=np.ones(2))
    return inhibit_each_node(system, sample_times(points, duration, times), fractions_left(remaining))
