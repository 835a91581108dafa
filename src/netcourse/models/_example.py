"""The studies that `netcourse example` writes."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from netcourse.core.courses import Course, TimeCourses
from netcourse.core.resampling import subset
from netcourse.core.simulation import Simulation
from netcourse.models import hpn
from netcourse.models._linear import linear_course, linear_system, true_network
from netcourse.models._noise import add_noise

_NODES = ("RAF", "MEK", "ERK", "DUSP6")
_WEIGHTS = (
    (-1.0, 0.0, -0.5, 0.0),
    (1.2, -1.0, 0.0, 0.0),
    (0.0, 1.2, -1.0, -0.6),
    (0.0, 0.0, 0.6, -0.6),
)
_BASAL = (1.5, 0.1, 0.5, 0.1)
_STIMULUS = (2.0, 0.0, 0.0, 0.0)
_HOURS = (0, 0.5, 1, 2, 3, 4, 6, 8)
_LEFT = 0.25

LINE = "BT20"
_ANTIBODIES = {
    "EGFR_pY1068": "EGFR",
    "c-Raf_pS338": "RAF",
    "MEK1_pS217_S221": "MEK",
    "MAPK_pT202_Y204": "ERK",
    "p90RSK_pT359_S363": "RSK",
    "AKT_pS473": "AKT",
    "GSK3-alpha-beta_pS9": "GSK3",
    "PRAS40_pT246": "PRAS40",
    hpn.MTOR: "mTOR",
    "p70S6K_pT389": "S6K",
    "S6_pS235_S236": "S6",
    "4EBP1_pS65": "4EBP1",
}
"""One antibody for each protein of the MAPK and AKT-mTOR pathways."""


def knockdown_study() -> Simulation:
    """A cascade with two negative feedbacks: a vehicle and a knockdown of each node, in triplicate with 5 % noise.

    The names are a real pathway's; the numbers are invented.
    """
    system, times = linear_system(np.array(_WEIGHTS), np.array(_BASAL), np.array(_STIMULUS)), np.array(_HOURS)
    courses = [Course("vehicle", times, linear_course(system, times)[np.newaxis])] + [
        Course(f"si{node}", times, linear_course(system, times, {position: _LEFT})[np.newaxis], {node: _LEFT})
        for position, node in enumerate(_NODES)
    ]
    data = add_noise(TimeCourses(_NODES, tuple(courses), time_unit="h"), np.random.default_rng(0), 0.05, repeats=3)
    return Simulation(data.with_values([c.values.round(3) for c in data.courses]), true_network(_NODES, system))


def drug_study(folder: str | Path) -> tuple[TimeCourses, TimeCourses, pd.DataFrame]:
    """Twelve of HPN-DREAM's phosphoproteins: the courses to fit, those under the withheld drug, and the prior."""
    data = hpn.simulate(np.random.default_rng(0), folder=folder, line=LINE, test_drug=True).data
    data = replace(data.select(list(_ANTIBODIES)), nodes=tuple(_ANTIBODIES.values()), targets={})
    data = data.with_values([course.values.round(4) for course in data.courses])
    withheld = np.array([hpn.TEST_DRUG in course.treatments for course in data.courses])
    prior = hpn.prior(folder=folder, line=LINE)
    prior = prior.assign(**{end: prior[end].map(_ANTIBODIES) for end in ("source", "target")}).dropna()
    return subset(data, np.flatnonzero(~withheld).tolist()), subset(data, np.flatnonzero(withheld).tolist()), prior
