"""Human stem cells after CRISPR knockouts, cell by cell (Ishikawa et al. 2023)."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from netcourse.core.network import Network
from netcourse.core.simulation import Simulation
from netcourse.io.reading import read
from netcourse.models._public import public_file
from netcourse.models._truth import reference


def simulate(rng: np.random.Generator, *, folder: str | Path | None = None, blocks: bool = False) -> Simulation:
    """103 genes on a log scale in 4,013 cells, on days 2 to 5 after each of 8 knockouts. There is no control.

    The reference is ChIP binding, not regulation, and judges the 6 sources that bind any of its 101 genes.

    Args:
        blocks: State each knockout as a block of the gene's activity, since it lowers the mRNA only partly.
    """
    import anndata

    cells = anndata.read_h5ad(public_file(folder, "measured/renge/hipsc.h5ad"))
    table, knocked_out = cells.to_df().set_axis(list(cells.var["gene"]), axis=1), cells.obs["ko"].astype(str)
    design = {"treatment": knocked_out + " knockout"} if blocks else {"perturbed": knocked_out}
    data = read(
        pd.DataFrame({"experiment": knocked_out, "time (days)": cells.obs["t"], **design}).join(table),
        scale="log",
        targets={f"{gene} knockout": [gene] for gene in knocked_out.unique() if blocks and gene in table},
    )
    bound = pd.read_csv(public_file(folder, "measured/renge/A_ref_thresh_0.csv"), index_col=0)
    edges = [(bound.index[row], bound.columns[column], np.nan) for row, column in np.argwhere(bound.to_numpy())]
    truth = reference(data.nodes, edges, sources={source for source, _, _ in edges}, targets=set(bound.columns))
    return Simulation(replace(data, single_cells=True), truth)


def published(folder: str | Path | None) -> Network:
    """The network that the authors' method, RENGE, inferred."""
    table = pd.read_csv(public_file(folder, "measured/renge/A_renge_output.csv"), index_col=0)
    weight = table.loc[table.columns].to_numpy()
    return Network.of(list(table.columns), called=weight != 0, weight=weight, score=np.abs(weight))
