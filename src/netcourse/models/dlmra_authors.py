"""The 50 two-node and 50 three-node networks that paper A's authors saved, with their data and their estimates."""

from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy.io import loadmat

from netcourse.core.arrays import Floats
from netcourse.core.courses import TimeCourses
from netcourse.core.network import Network
from netcourse.core.simulation import Simulation
from netcourse.models._design import inhibited, node_names, vehicle
from netcourse.models._linear import linear_system, true_network
from netcourse.models._public import check_choice, public_file

NETWORKS = range(1, 51)
POINTS = (3, 7, 11, 21)
LEVELS = (0, 0.1, 0.2, 0.5)
"""The d of paper A's Eq. 44. Each value is the median of three draws."""

_FILES = {
    2: ("dlmra_authors/Fig2_S1_S2_S3_S4_S5/param2wrapper_paper.mat", "twonoderesults"),
    3: ("dlmra_authors/Fig2F/param3wrapper_paper.mat", "threenoderesults"),
}


class _Saved(NamedTuple):
    """One data set. Parameters are, for each node, its basal and stimulated production and its row of F."""

    truth: Floats
    data: Any
    estimates: Floats
    errors: Floats


def simulate(
    rng: np.random.Generator,
    *,
    folder: str | Path | None = None,
    nodes: int = 3,
    network: int = 1,
    points: int = 11,
    level: float = 0.0,
) -> Simulation:
    """A vehicle course and one with each node fully inhibited, as measured at a noise `level`.

    In the three-node data, x2 starts the course with x3 inhibited at the level that belongs to the course with x1
    inhibited. The data is given as it was saved.
    """
    saved, names = _saved(folder, nodes, network, points, level), node_names(nodes)
    times, rows = saved.data.T.astype(float), saved.truth.reshape(nodes, -1).copy()
    courses = [vehicle(times, saved.data.Y.astype(float))] + [
        inhibited(name, 0.0, times, getattr(saved.data, f"YP{number}").astype(float))
        for number, name in enumerate(names, 1)
    ]
    system = linear_system(rows[:, 2:].copy(), rows[:, 0], rows[:, 1])
    return Simulation(TimeCourses(names, tuple(courses)), true_network(names, system))


def saved_estimate(
    folder: str | Path, *, nodes: int = 3, network: int = 1, points: int = 11, level: float = 0.0
) -> Network:
    """The best of the authors' ten starts. Diagnostics hold each start's parameters and objective."""
    saved = _saved(folder, nodes, network, points, level)
    rows = saved.estimates[saved.errors.argmin()].reshape(nodes, -1).copy()
    return Network.of(
        node_names(nodes),
        called=rows[:, 2:] != 0,
        weight=rows[:, 2:],
        basal=rows[:, 0],
        stimulus=rows[:, 1],
        diagnostics={"parameters": saved.estimates.tolist(), "objective": saved.errors.tolist()},
    )


def _saved(folder: str | Path | None, nodes: int, network: int, points: int, level: float) -> _Saved:
    check_choice("number of nodes", nodes, _FILES)
    check_choice("network", network, NETWORKS)
    check_choice("number of points", points, POINTS)
    check_choice("noise level", level, LEVELS)
    path, variable = _FILES[nodes]
    results = _load(public_file(folder, path))[variable]
    cell = LEVELS.index(level), network - 1
    fields = (results[f"{name}_{points}tp"][cell] for name in ("datas", "predicted_param", "SSEs"))
    return _Saved(results["actual_param"][network - 1], *fields)


@cache
def _load(file: Path) -> Any:
    return loadmat(file, simplify_cells=True)
