"""Phosphoproteins of two breast cancer lines under stimuli and inhibitors: HPN-DREAM (Hill et al. 2016)."""

from pathlib import Path

import numpy as np
import pandas as pd

from netcourse.core.simulation import Simulation
from netcourse.io.reading import read
from netcourse.models._public import check_choice, public_file
from netcourse.models._truth import reference

LINES = ("BT20", "MCF7")
STIMULI = ("EGF", "FGF1", "HGF", "IGF1", "Insulin", "NRG1", "PBS", "Serum")
MTOR, TEST_DRUG = "mTOR_pS2448", "AZD8055"
TARGETS = {"GSK690693": ["AKT_pS473", "AKT_pT308"], "GSK1120212": ["MEK1_pS217_S221"], TEST_DRUG: [MTOR]}
UNSCORED = {
    "BT20": (MTOR, "c-Met_pY1235", "4EBP1_pS65", "4EBP1_pT37_pT46"),
    "MCF7": (MTOR, "c-Met_pY1235", "YB-1_PS102"),
}
"""The nodes whose prediction the challenge did not score."""

SCORER_SWAP = {"FGF1": "HGF", "HGF": "FGF1"}
"""DREAMTools' scorer reads stimuli by position, which swapped these in the one submission that can be checked."""

_POOR_ANTIBODIES = ["TAZ_pS89", "FOXO3a_pS318_S321"]
_DESIGN = ["line", "inhibitor", "stimulus", "time"]


def simulate(
    rng: np.random.Generator, *, folder: str | Path | None = None, line: str = "BT20", test_drug: bool = False
) -> Simulation:
    """Up to 32 courses of 7 times: 8 stimuli, each after vehicle or one of 3 inhibitor settings.

    No edge is judged. The challenge judged what lies downstream of mTOR, which `changed_by_test_drug` gives.

    Args:
        test_drug: Add the 8 courses under the mTOR inhibitor that the challenge withheld.
    """
    table = _samples(folder, line, "main")
    if test_drug:
        table = pd.concat([table, _samples(folder, line, "main_Test").query("inhibitor == @TEST_DRUG")])
    # The samples of time 0 have had the drug and no stimulus, so they start all of that drug's courses.
    starts, later = table[table["stimulus"].isna()].drop(columns="stimulus"), table.dropna(subset="stimulus")
    table = pd.concat([later, starts.merge(later[["inhibitor", "stimulus"]].drop_duplicates())], ignore_index=True)
    given = table["inhibitor"].str.replace("_", ";") + ";" + table["stimulus"]
    table = table.assign(experiment=given.str.replace(";", " "), treatment=given.str.removeprefix("DMSO;"))
    targets = {drug: nodes for drug, nodes in TARGETS.items() if test_drug or drug != TEST_DRUG}
    data = read(table.drop(columns=_DESIGN[:3] + _POOR_ANTIBODIES, errors="ignore"), scale="linear", targets=targets)
    return Simulation(data, reference(data.nodes, [], sources=()))


def prior(*, folder: str | Path | None = None, line: str = "BT20") -> pd.DataFrame:
    """The challenge's aggregate prior: source, target and score."""
    file = public_file(folder, f"measured/hpn/{line}.eda")
    edges = pd.read_csv(file, sep=" ", skiprows=1, usecols=[0, 2, 4], names=["source", "target", "score"])
    return edges[~edges.isin(_POOR_ANTIBODIES).any(axis=1)]


def changed_by_test_drug(folder: str | Path | None, line: str) -> pd.DataFrame:
    """Whether inhibiting mTOR changed a node (a row) under each stimulus (a column) that the challenge scored."""
    files = {
        stimulus: public_file(folder, f"measured/hpn/TrueVec_{line}_{stimulus}.csv")
        for stimulus in STIMULI
        if (line, stimulus) != ("BT20", "Insulin")
    }
    nodes = _samples(folder, line, "main").columns[len(_DESIGN) :]
    return pd.DataFrame({name: np.loadtxt(file, delimiter=",") for name, file in files.items()}, nodes).dropna() == 1


def _samples(folder: str | Path | None, line: str, part: str) -> pd.DataFrame:
    check_choice("line", line, LINES)
    table = pd.read_csv(public_file(folder, f"measured/hpn/{line}_{part}.csv"), skiprows=[0, 2, 3])
    return table.set_axis([*_DESIGN, *table.columns[len(_DESIGN) :]], axis=1)
