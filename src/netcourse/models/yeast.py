"""Yeast strains after rapamycin (Yeung et al. 2011)."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from netcourse.core.simulation import Simulation
from netcourse.io.reading import read
from netcourse.models._public import public_file
from netcourse.models._truth import reference


def simulate(rng: np.random.Generator, *, folder: str | Path | None = None) -> Simulation:
    """100 genes as log2 intensities in 97 strains, every 10 minutes from 0 to 50.

    The reference is an incomplete list from the literature, and judges its 12 regulators against all genes.
    """
    tables = _tables(folder)
    samples = tables["timeSeries"].rename(columns={"replicate": "experiment", "time": "time (min)"})
    data = read(samples.reset_index(drop=True), scale="log")
    pairs = tables["referencePairs"].to_numpy()
    edges = ((source, target, np.nan) for source, target in pairs)
    return Simulation(data, reference(data.nodes, edges, sources=set(pairs[:, 0])))


def prior(*, folder: str | Path | None = None) -> pd.DataFrame:
    """The authors' probabilities of regulation, from other kinds of data: source, target and score."""
    matrix = _tables(folder)["reg.prob"].rename(dim_0="source", dim_1="target")
    edges: pd.DataFrame = matrix.to_dataframe("score").reset_index()
    return edges


def _tables(folder: str | Path | None) -> dict[str, Any]:
    import rdata

    return dict(rdata.read_rda(public_file(folder, "measured/yeast/vignette.rda"), default_encoding="ascii"))
