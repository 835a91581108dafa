"""Transcription factors in single THP-1 cells after PMA (Kouno et al. 2013)."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from netcourse.core.simulation import Simulation
from netcourse.io.reading import read
from netcourse.models._public import public_file
from netcourse.models._truth import reference


def simulate(rng: np.random.Generator, *, folder: str | Path | None = None) -> Simulation:
    """45 genes on a log scale, in 120 different cells at each of 8 times.

    The reference judges 20 of the genes. It comes from siRNA (Tomaru et al. 2009), so it includes indirect effects.
    """
    cells = pd.read_csv(public_file(folder, "measured/thp1/single_cell_kouno_data.csv"))
    data = read(cells.rename(columns={"h": "time (h)"}).assign(experiment="PMA"), scale="log")
    rows = pd.read_csv(public_file(folder, "measured/thp1/tomaru2.csv"), header=None).to_numpy()
    edges = ((source, target, sign) for source, sign, *targets in rows for target in targets)
    judged = public_file(folder, "measured/thp1/SUBNET2_tomaru.csv").read_text(encoding="utf-8").split()
    return Simulation(replace(data, single_cells=True), reference(data.nodes, edges, judged, judged))
