"""Huang and Ferrell's MAPK cascade: 22 species by mass action, seen as three nodes (paper A's Fig. 4)."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.integrate import odeint

from netcourse.core.arrays import Floats
from netcourse.core.courses import TimeCourses
from netcourse.core.errors import InputError
from netcourse.core.network import Network
from netcourse.core.simulation import Simulation
from netcourse.models._design import inhibited, node_names, sample_times, vehicle


class Step(NamedTuple):
    """enzyme + substrate <-> complex -> enzyme + product."""

    enzyme: str
    substrate: str
    product: str


STEPS = (
    Step("E1", "KKK", "KKK-P"),
    Step("E2", "KKK-P", "KKK"),
    Step("KKK-P", "KK", "KK-P"),
    Step("KKPase", "KK-P", "KK"),
    Step("KKK-P", "KK-P", "KK-PP"),
    Step("KKPase", "KK-PP", "KK-P"),
    Step("KK-PP", "K", "K-P"),
    Step("KPase", "K-P", "K"),
    Step("KK-PP", "K-P", "K-PP"),
    Step("KPase", "K-PP", "K-P"),
)
ACTIVE_FORMS = ("KKK-P", "KK-PP", "K-PP")
"""The nodes x1, x2 and x3: each form, free or in a complex, as a fraction of its whole tier."""

_TOTALS = {"KKK": 0.003, "KK": 1.2, "K": 1.2, "E2": 0.0003, "KKPase": 0.0003, "KPase": 0.12}  # µM
_ASSOCIATION, _DISSOCIATION, _CATALYSIS = 1000.0, 150.0, 150.0

# A state lists the 12 free species and then the complex of each step.
_FREE = list(dict.fromkeys(species for step in STEPS for species in step))
_ENZYME, _SUBSTRATE, _PRODUCT = np.array([[_FREE.index(species) for species in step] for step in STEPS]).T
_COMPLEX = len(_FREE) + np.arange(len(STEPS))
_UNIT = np.eye(len(_FREE) + len(STEPS))
_BINDING = _UNIT[_COMPLEX] - _UNIT[_ENZYME] - _UNIT[_SUBSTRATE]
_RELEASE = _UNIT[_ENZYME] + _UNIT[_PRODUCT] - _UNIT[_COMPLEX]


def simulate(
    rng: np.random.Generator,
    *,
    stimulus: float = 2.5e-6,
    points: int = 11,
    duration: float = 250.0,
    times: Sequence[float] | None = None,
) -> Simulation:
    """The cascade from rest, in vehicle and with the catalysis that makes each node stopped (k3, k15 or k27 = 0).

    The truth has signs only: each tier activates the next, and is held back by it through sequestration.

    Args:
        stimulus: The concentration of the input enzyme E1, in µM.
        times: Since the stimulus; they replace `points` evenly spaced over `duration`.
    """
    if not stimulus > 0:
        raise InputError(f"The stimulus must be a concentration above 0, not {stimulus}.")
    names, sampled = node_names(3), sample_times(points, duration, times)
    courses = [vehicle(sampled, _node_levels(stimulus, sampled))] + [
        inhibited(name, 0.0, sampled, _node_levels(stimulus, sampled, blocked=form))
        for name, form in zip(names, ACTIVE_FORMS, strict=True)
    ]
    signs = np.array([[-1.0, -1, 0], [1, -1, -1], [0, 1, -1]])
    truth = Network.of(names, called=signs != 0, weight=signs, basal=np.zeros(3), stimulus=np.array([1.0, 0, 0]))
    return Simulation(TimeCourses(names, tuple(courses)), truth)


def _node_levels(stimulus: float, times: Floats, blocked: str = "") -> Floats:
    catalysis = np.array([_CATALYSIS * (step.product != blocked) for step in STEPS])

    def rates(state: Floats, _time: float) -> Floats:
        bound = _ASSOCIATION * state[_ENZYME] * state[_SUBSTRATE] - _DISSOCIATION * state[_COMPLEX]
        change: Floats = bound @ _BINDING + (catalysis * state[_COMPLEX]) @ _RELEASE
        return change

    start = [(_TOTALS | {"E1": stimulus}).get(species, 0.0) for species in _FREE] + [0.0] * len(STEPS)
    states = odeint(rates, start, [0, *times], rtol=1e-9, atol=1e-15, mxstep=10_000)[1:]
    members = [
        [species == form for species in _FREE] + [form in (step.enzyme, step.substrate) for step in STEPS]
        for form in ACTIVE_FORMS
    ]
    levels: Floats = states @ np.transpose(members) / [_TOTALS[form.partition("-")[0]] for form in ACTIVE_FORMS]
    return np.where(np.abs(levels) < 1e-14, 0.0, levels)  # what was never made is exactly zero, not rounding error
