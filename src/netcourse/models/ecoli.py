"""Escherichia coli under cold stress (Jozefczuk et al. 2010)."""

from pathlib import Path

import numpy as np
import pandas as pd

from netcourse.core.simulation import Simulation
from netcourse.io.reading import read
from netcourse.models._public import public_file
from netcourse.models._truth import reference

_CULTURES, _MINUTES_APART = 3, 10.0


def simulate(
    rng: np.random.Generator, *, folder: str | Path | None = None, most_variable: int | None = None
) -> Simulation:
    """1,484 genes as intensities in 3 cultures of 8 samples. The file has no times, so steps of 10 min are assumed.

    The reference (RegulonDB, as in DREAM5) pools all growth conditions, and judges 163 regulators against all genes.

    Args:
        most_variable: Keep only this many genes.
    """
    table = pd.read_csv(public_file(folder, "measured/ecoli/cold_time_3_replice.tsv"), sep="\t")
    culture, step = np.divmod(np.arange(len(table)), len(table) // _CULTURES)
    design = pd.DataFrame({"experiment": [f"culture {n + 1}" for n in culture], "time (min)": _MINUTES_APART * step})
    genes = None if most_variable else list(table.columns)
    data = read(design.join(table), scale="linear", nodes=genes, most_variable=most_variable)
    pairs = pd.read_csv(public_file(folder, "measured/ecoli/integrated_gold_network.txt"), sep="\t", header=None)
    regulators = public_file(folder, "measured/ecoli/TF_from_gold.txt").read_text(encoding="utf-8").split()
    edges = ((source, target, np.nan) for source, target, _ in pairs.to_numpy())
    return Simulation(data, reference(data.nodes, edges, sources=set(regulators)))
