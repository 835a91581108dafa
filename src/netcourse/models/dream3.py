"""The ten-gene in silico networks of the DREAM3 challenge (Marbach et al. 2010; Prill et al. 2010)."""

from pathlib import Path

import numpy as np

from netcourse.core.arrays import Floats
from netcourse.core.simulation import Simulation
from netcourse.io.reading import read
from netcourse.io.reference import read_network
from netcourse.models._public import check_choice, public_file

NETWORKS = ("Ecoli1", "Ecoli2", "Yeast1", "Yeast2", "Yeast3")


def simulate(rng: np.random.Generator, *, folder: str | Path | None = None, network: str = "Ecoli1") -> Simulation:
    """Four noisy courses of 21 points, each from its own initial state. The true edges have no signs."""
    data = read(_file(folder, network, "InSilicoSize10-{}-trajectories.tsv"), scale="linear")
    reference = _file(folder, network, "DREAM3GoldStandard_InSilicoSize10_{}.txt")
    return Simulation(data, read_network(reference, data.nodes))


def knockouts(folder: str | Path, network: str) -> tuple[Floats, Floats]:
    """The steady levels of G1 to G10 in the wild type, and in a row for each gene's homozygous deletion."""
    levels = np.loadtxt(_file(folder, network, "InSilicoSize10-{}-null-mutants.tsv"), skiprows=1, usecols=range(1, 11))
    return levels[0], levels[1:]


def _file(folder: str | Path | None, network: str, pattern: str) -> Path:
    check_choice("network", network, NETWORKS)
    return public_file(folder, f"dream3/size10/{pattern.format(network)}")
