"""Synthetic communities of 12 human gut species (Venturelli et al. 2018)."""

from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pandas as pd

from netcourse.core.arrays import Floats
from netcourse.core.simulation import Simulation
from netcourse.io.reading import read
from netcourse.models._public import public_file
from netcourse.models._truth import reference

_HOURS_APART = 12.0
_LEAST_INTERACTION = 0.01

Community = tuple[str, list[str], Floats]
"""A name, the species, and their shares of shape (times, species)."""


def simulate(rng: np.random.Generator, *, folder: str | Path | None = None, pairs: bool = True) -> Simulation:
    """Shares of each species at up to 7 times, nominally 12 h apart, with serial dilution that the files do not show.

    There are 13 communities of all species or all but one. The reference is the authors' Lotka-Volterra fit to the
    pairs and to monocultures, so it is no independent truth.

    Args:
        pairs: Include the 96 cultures of two species, in which the others are 0.
    """
    communities = [*_large_communities(folder), *(_pairs(folder) if pairs else ())]
    table = pd.concat(
        pd.DataFrame(shares, columns=species).assign(experiment=name, time=_HOURS_APART * np.arange(len(shares)))
        for name, species, shares in communities
    )
    data = read(table.fillna(0).rename(columns={"time": "time (h)"}).reset_index(drop=True), scale="linear")
    model = ElementTree.parse(public_file(folder, "measured/venturelli/twelveSpeciesT3.xml"))
    values = {entry.attrib["id"]: float(entry.attrib["value"]) for entry in model.iterfind(".//{*}parameter[@value]")}
    fitted = ((source, target, values.get(f"a{target}{source}", 0.0)) for source in data.nodes for target in data.nodes)
    return Simulation(data, reference(data.nodes, (edge for edge in fitted if abs(edge[2]) > _LEAST_INTERACTION)))


def _sheets(folder: str | Path | None, number: int) -> list[pd.DataFrame]:
    file = public_file(folder, f"measured/venturelli/Dataset_EV{number}.xlsx")
    return list(pd.read_excel(file, sheet_name=None, header=None, engine="calamine").values())


def _pairs(folder: str | Path | None) -> Iterator[Community]:
    rows = pd.concat([_sheets(folder, number)[0] for number in (1, 2)]).to_numpy()
    for number, (label, *cells) in enumerate(rows, 1):
        name, first = label.strip("' "), pd.Series(cells, dtype=float).dropna().to_numpy()
        yield f"{name} {number}", [name[:2], name[2:]], np.column_stack([first, 1 - first])


def _large_communities(folder: str | Path | None) -> Iterator[Community]:
    blocks, description = _sheets(folder, 3)
    species = description[0].str.strip("' ").tolist()[-12:]
    for label, *lines in blocks[0].to_numpy().reshape(13, -1):
        yield label.strip("' "), species, np.loadtxt(lines)
