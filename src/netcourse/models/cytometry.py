"""Signalling in breast cell lines after EGF, by mass cytometry (Tognetti et al. 2021)."""

from pathlib import Path

import numpy as np
import pandas as pd

from netcourse.core.simulation import Simulation
from netcourse.io.reading import read
from netcourse.models._public import public_file
from netcourse.models._truth import reference

STIMULUS = "EGF"
INHIBITORS = ("iEGFR", "iMEK", "iPI3K", "iPKC")


def simulate(rng: np.random.Generator, *, folder: str | Path | None = None, lines: int | None = None) -> Simulation:
    """Medians of 37 markers (arcsinh, taken as logarithms) in 62 lines, over an hour, with or without an inhibitor.

    Every course gets EGF, so it is no treatment. Only iMEK has a measured target. The reference is a generic, unsigned
    pathway map, and judges the 30 nodes that it names.

    Args:
        lines: Keep only this many lines, the first by name among those that had every inhibitor.
    """
    table = pd.read_csv(public_file(folder, "measured/cytometry/median_phospho_data.csv")).query("treatment != 'full'")
    if lines is not None:
        complete = table.groupby("cell_line")["treatment"].nunique() > len(INHIBITORS)
        table = table[table["cell_line"].isin(complete.index[complete][:lines])]
    table = table.assign(
        experiment=table["cell_line"] + " " + table["treatment"], treatment=table["treatment"].replace(STIMULUS, "")
    ).rename(columns={"cell_line": "context", "time": "time (min)"})
    data = read(table, scale="log", targets={"iMEK": ["p.MEK"]})
    pathway = pd.read_csv(public_file(folder, "measured/cytometry/knowledge.txt"), sep="\t", header=None)
    named = {*pathway[0], *pathway[2]}
    edges = ((source, target, np.nan) for source, _, target in pathway.to_numpy())
    return Simulation(data, reference(data.nodes, edges, named, named))
