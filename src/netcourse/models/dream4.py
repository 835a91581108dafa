"""The in silico networks of the DREAM4 challenge (Marbach et al. 2009, 2010)."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from netcourse.core.simulation import Simulation
from netcourse.io.reading import read
from netcourse.io.reference import read_network
from netcourse.models._public import check_choice, public_file


def simulate(
    rng: np.random.Generator,
    *,
    folder: str | Path | None = None,
    size: int = 10,
    network: int = 1,
    treated_until: float | None = None,
) -> Simulation:
    """5 courses of 10 genes or 10 courses of 100, each of 21 noisy points. The true edges have no signs.

    Args:
        treated_until: Give each course a treatment of its own, which acts until this time. The challenge removed its
            treatments at 500, but the files do not say so.
    """
    check_choice("size", size, (10, 100))
    check_choice("network", network, range(1, 6))
    home = f"dream4/size{size}"
    data = read(public_file(folder, f"{home}/insilico_size{size}_{network}_timeseries.tsv"), scale="linear")
    if treated_until is not None:
        courses = (
            replace(course, treatments={f"treatment {number}": course.times < treated_until})
            for number, course in enumerate(data.courses, 1)
        )
        data = replace(data, courses=tuple(courses))
    reference = public_file(folder, f"{home}/DREAM4_GoldStandard_InSilico_Size{size}_{network}.tsv")
    return Simulation(data, read_network(reference, data.nodes))
