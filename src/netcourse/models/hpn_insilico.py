"""The simulated signalling network of HPN-DREAM (Hill et al. 2016)."""

from pathlib import Path

import numpy as np

from netcourse.core.simulation import Simulation
from netcourse.io.reading import read
from netcourse.models._public import public_file
from netcourse.models._truth import reference

TARGETS = {"INH1i": ["AB12"], "INH2i": ["AB5"], "INH3i": ["AB8"]}
"""What the inhibitors appear to block. The files do not say."""


def simulate(rng: np.random.Generator, *, folder: str | Path | None = None) -> Simulation:
    """20 nodes in 20 conditions, at 11 times in 3 replicates. The 74 true edges have no signs."""
    data = read(public_file(folder, "measured/hpn_insilico/MD_insilico.csv"), scale="linear", targets=TARGETS)
    graph = np.loadtxt(public_file(folder, "measured/hpn_insilico/TrueGraph.csv"), delimiter=",")
    edges = ((f"AB{source + 1}", f"AB{target + 1}", np.nan) for source, target in np.argwhere(graph == 1))
    return Simulation(data, reference(data.nodes, edges))
