"""Stem and non-stem states of SW620 colon cancer cells, as distributed with CellTrans (Buder et al. 2017)."""

from pathlib import Path

import numpy as np
import pandas as pd

from netcourse.core.simulation import Simulation
from netcourse.io.reading import read
from netcourse.models._public import public_file
from netcourse.models._truth import reference

_STATES = ["stem", "non-stem"]
_DAYS = range(2, 25, 2)


def simulate(rng: np.random.Generator, *, folder: str | Path | None = None) -> Simulation:
    """The shares of two states every second day, in two cultures that each start from one sorted state.

    The reference holds the daily transition probabilities that CellTrans fits, so it is no independent truth.
    """
    shares = {0: np.eye(2)} | {day: np.loadtxt(public_file(folder, f"measured/sw620/W{day}.txt")) for day in _DAYS}
    rows = [[f"from {start}", day, *matrix[row]] for row, start in enumerate(_STATES) for day, matrix in shares.items()]
    data = read(pd.DataFrame(rows, columns=["experiment", "time (days)", *_STATES]), scale="linear")
    return Simulation(data, reference(data.nodes, [("stem", "non-stem", 0.054), ("non-stem", "stem", 0.103)]))
