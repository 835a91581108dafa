"""Paper A's 16 nonlinear feed-forward loops (Table 1, Eqs. 36-40)."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np
from scipy.integrate import odeint

from netcourse.core.arrays import Floats
from netcourse.core.courses import TimeCourses
from netcourse.core.errors import InputError
from netcourse.core.network import Network
from netcourse.core.simulation import Simulation
from netcourse.models._design import fractions_left, inhibited, node_names, sample_times, vehicle


class Loop(NamedTuple):
    """The signs of the edges F_ij (j acts on i), the gate on x3, and the level K_ji at which j is half effective.

    `basal3` is the sign of S_3,b in the linear model that is fitted (Eq. 49), not a rate of the loop itself.
    """

    f21: int
    gate: Literal["AND", "OR"]
    f31: int
    f32: int
    k12: float
    k23: float
    k13: float
    basal3: int

    def x2_production(self, x1: float) -> float:
        bound = (x1 / self.k12) ** 2
        return (bound if self.f21 > 0 else 1) / (1 + bound)

    def x3_production(self, x1: float, x2: float) -> float:
        bound1, bound2 = (x1 / self.k13) ** 2, (x2 / self.k23) ** 2
        active1, active2 = bound1 if self.f31 > 0 else 1, bound2 if self.f32 > 0 else 1
        if self.gate == "AND":
            return active1 * active2 / ((1 + bound1) * (1 + bound2))
        return (active1 + active2) / (1 + bound1 + bound2)


LOOPS = {
    1: Loop(+1, "AND", +1, +1, 0.8, 0.2, 0.6, 0),
    2: Loop(+1, "AND", +1, -1, 0.7, 0.8, 0.9, 0),
    3: Loop(+1, "AND", -1, +1, 0.8, 0.4, 0.7, 0),
    4: Loop(+1, "AND", -1, -1, 0.7, 0.7, 0.9, +1),
    5: Loop(+1, "OR", +1, +1, 0.9, 0.58, 0.88, 0),
    6: Loop(+1, "OR", +1, -1, 0.7, 0.35, 0.5, +1),
    7: Loop(+1, "OR", -1, +1, 0.7, 0.5, 0.9, +1),
    8: Loop(+1, "OR", -1, -1, 0.7, 0.8, 1.2, +1),
    9: Loop(-1, "AND", +1, +1, 0.9, 0.4, 1.0, -1),
    10: Loop(-1, "AND", +1, -1, 0.7, 0.9, 0.5, +1),
    11: Loop(-1, "AND", -1, +1, 0.7, 0.2, 0.7, +1),
    12: Loop(-1, "AND", -1, -1, 0.8, 0.5, 1.5, +1),
    13: Loop(-1, "OR", +1, +1, 0.6, 0.5, 1.3, +1),
    14: Loop(-1, "OR", +1, -1, 1.3, 0.5, 0.5, +1),
    15: Loop(-1, "OR", -1, +1, 0.7, 0.21, 0.2, +1),
    16: Loop(-1, "OR", -1, -1, 0.7, 0.4, 0.9, +1),
}
"""By the paper's model number, with the constants of the authors' code."""

_NAMES = node_names(3)


def simulate(
    rng: np.random.Generator,
    *,
    loop: int | None = None,
    points: int = 11,
    duration: float = 10.0,
    times: Sequence[float] | None = None,
    remaining: float = 0.5,
    remaining_between: Sequence[float] | None = None,
) -> Simulation:
    """A stimulus turns on x1, which acts on x2; both act on x3. Every node decays at rate 1.

    Each course starts at rest under its own inhibition. Only the signs of the true weights mean anything.

    Args:
        loop: 1 to 16; drawn at random if left out.
        times: Since the stimulus; they replace `points` evenly spaced over `duration`.
        remaining: The fraction left of each node in its own course.
        remaining_between: Two limits, between which that fraction is instead drawn for each node, as for siRNAs.
    """
    drawn = int(rng.integers(1, len(LOOPS) + 1))
    if loop is not None and loop not in LOOPS:
        raise InputError(f"The loops are numbered 1 to {len(LOOPS)}, not {loop}.")
    chosen, sampled = LOOPS[loop or drawn], sample_times(points, duration, times)
    limits = fractions_left(remaining if remaining_between is None else remaining_between)
    fractions = rng.uniform(min(limits), max(limits), len(_NAMES)).tolist()
    unperturbed, *perturbed = _levels(chosen, fractions, sampled)
    courses = map(inhibited, _NAMES, fractions, [sampled] * len(_NAMES), perturbed, strict=True)
    return Simulation(TimeCourses(_NAMES, (vehicle(sampled, unperturbed), *courses)), _truth(chosen))


def _levels(loop: Loop, fractions: Sequence[float], times: Floats) -> Floats:
    """Shape (4, times, nodes): vehicle, then each node held. Only the nodes downstream of it need integrating."""
    left1, left2, left3 = fractions

    def productions(state: Sequence[float], stimulus: float) -> list[float]:
        x1, x2, _, x2_given1, _, _ = state
        return [
            stimulus,
            loop.x2_production(x1),
            loop.x3_production(x1, x2),
            loop.x2_production(left1 * x1),
            loop.x3_production(left1 * x1, x2_given1),
            loop.x3_production(x1, left2 * x2),
        ]

    rest = [0.0] * 6
    for _ in _NAMES:  # each pass settles one more tier
        rest = productions(rest, stimulus=0)
    solved = odeint(lambda x, _: productions(x.tolist(), 1) - x, rest, [0, *times], rtol=1e-10, atol=1e-12)
    x1, x2, x3, x2_given1, x3_given1, x3_given2 = solved[1:].T
    courses = [[x1, x2, x3], [left1 * x1, x2_given1, x3_given1], [x1, left2 * x2, x3_given2], [x1, x2, left3 * x3]]
    return np.array(courses).transpose(0, 2, 1).copy()


def _truth(loop: Loop) -> Network:
    signs = np.array([[-1, 0, 0], [loop.f21, -1, 0], [loop.f31, loop.f32, -1]], float)
    basal = np.array([0, loop.f21 < 0, loop.basal3], float)
    return Network.of(_NAMES, called=signs != 0, weight=signs, basal=basal, stimulus=np.array([1.0, 0, 0]))
