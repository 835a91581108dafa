"""Nine cell-cycle genes in synchronised HeLa cells (Whitfield et al. 2002)."""

from pathlib import Path

import numpy as np

from netcourse.core.simulation import Simulation
from netcourse.io.reading import read
from netcourse.io.reference import read_network
from netcourse.models._public import public_file


def simulate(
    rng: np.random.Generator, *, folder: str | Path | None = None, reference: str | Path | None = None
) -> Simulation:
    """One course of 47 hourly log ratios.

    Args:
        reference: A file of edges to score against. The default is the Roller repository's list, which is based on
            BioGRID but is neither of the two networks of paper B's Table 6.
    """
    data = read(public_file(folder, "hela/whitfield_shojaie_timeseries.tsv"), scale="log")
    reference = reference or public_file(folder, "hela/whitfield_shojaie_goldstandard.tsv")
    return Simulation(data, read_network(reference, data.nodes))
