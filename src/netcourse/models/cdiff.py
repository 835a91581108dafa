"""Gut bacteria of gnotobiotic mice that are infected with Clostridium difficile (Bucci et al. 2016)."""

from pathlib import Path

import numpy as np
import pandas as pd

from netcourse.core.simulation import Simulation
from netcourse.io.reading import read
from netcourse.models._public import public_file
from netcourse.models._truth import reference

_TAXA = 14
_DAY_OF_INFECTION = 28


def simulate(rng: np.random.Generator, *, folder: str | Path | None = None) -> Simulation:
    """The 14 taxa with most reads, in 5 mice at 26 times. There is no reference, so no edge is judged.

    A level is the taxon's share of the reads times the sample's mean biomass. The infection is a treatment that acts
    from the sample of day 28 to the next.
    """
    reads, biomass, samples = (
        pd.read_csv(public_file(folder, f"measured/cdiff/{name}.txt"), sep="\t")
        for name in ("counts", "biomass", "metadata")
    )
    reads = reads.set_index("#OTU ID").T.reset_index(drop=True)
    levels = reads.mul(biomass.mean(axis=1) / reads.sum(axis=1), axis=0)[reads.sum().nlargest(_TAXA).index]
    design = {
        "experiment": "mouse " + samples["subjectID"].astype(str),
        "time (days)": samples["measurementid"],
        "treatment": np.where(samples["measurementid"] == _DAY_OF_INFECTION, "infection", ""),
    }
    data = read(pd.DataFrame(design).join(levels), scale="linear")
    return Simulation(data, reference(data.nodes, [], sources=()))
