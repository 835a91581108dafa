"""IRMA, a synthetic network of five genes in yeast (Cantone et al. 2009)."""

import warnings
from pathlib import Path

import numpy as np

from netcourse.core.courses import Course, TimeCourses
from netcourse.core.network import Network
from netcourse.core.simulation import Simulation
from netcourse.io.reading import read
from netcourse.io.reference import read_network
from netcourse.models._public import check_choice, public_file

_MINUTES_APART = {"switch-on": 20.0, "switch-off": 10.0}


def simulate(
    rng: np.random.Generator,
    *,
    folder: str | Path | None = None,
    shift: str = "switch-on",
    averaged: bool = True,
    protein_edges: bool = False,
) -> Simulation:
    """The response to a shift from glucose to galactose ("switch-on") or back ("switch-off").

    Args:
        averaged: One mean course, as in paper B, or else a course for each replicate.
        protein_edges: Count the binding of Gal80 and Gal4 as two edges, beside the six of transcription that paper B
            scores.
    """
    check_choice("shift", shift, _MINUTES_APART)
    direction = shift.removeprefix("switch-")
    if averaged:
        data = _mean_course(public_file(folder, f"irma/dataIRMA{direction}.rda"), shift)
    else:
        data = read(public_file(folder, f"irma/cantone_switch{direction}_raw_timeseries.tsv"), scale="linear")
    weight = read_network(public_file(folder, "irma/refNetwork.csv"), data.nodes).weight
    if not protein_edges:
        pair = [data.index("GAL4"), data.index("GAL80")]
        weight[pair, pair[::-1]] = 0
    return Simulation(data, Network.of(data.nodes, called=weight != 0, weight=weight))


def _mean_course(file: Path, shift: str) -> TimeCourses:
    """The file is a Bioconductor ExpressionSet, without times."""
    import rdata

    with warnings.catch_warnings(action="ignore", category=UserWarning):  # about R classes that are not needed
        (expression_set,) = rdata.read_rda(file).values()
    levels = expression_set.assayData["exprs"]
    genes = tuple(name.strip() for name in levels["dim_0"].values.tolist())
    times = _MINUTES_APART[shift] * np.arange(levels.shape[1])
    return TimeCourses(genes, (Course(shift, times, levels.values.T[np.newaxis].copy()),), time_unit="min")
