"""Any of the measured data sets by name, so that one experiment can run over several."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from netcourse.core.simulation import Simulation
from netcourse.models import cdiff, cytometry, ecoli, hpn, hpn_insilico, renge, sw620, thp1, venturelli, yeast
from netcourse.models._public import check_choice

LOADERS: Mapping[str, Callable[..., Simulation]] = {
    **{line: partial(hpn.simulate, line=line) for line in hpn.LINES},
    "hpn-insilico": hpn_insilico.simulate,
    "thp1": thp1.simulate,
    "renge": renge.simulate,
    "yeast": yeast.simulate,
    "cytometry": cytometry.simulate,
    "ecoli": ecoli.simulate,
    "venturelli": venturelli.simulate,
    "cdiff": cdiff.simulate,
    "sw620": sw620.simulate,
}


def simulate(
    rng: np.random.Generator,
    *,
    folder: str | Path | None = None,
    name: str = "BT20",
    settings: Mapping[str, object] | None = None,
) -> Simulation:
    """The set of this name, with `settings` as the options of its own model."""
    check_choice("name", name, LOADERS)
    return LOADERS[name](rng, folder=folder, **settings or {})


def prior(folder: str | Path | None, name: str) -> pd.DataFrame:
    """The prior that comes with a set: source, target and score."""
    check_choice("set with a prior", name, [*hpn.LINES, "yeast"])
    return yeast.prior(folder=folder) if name == "yeast" else hpn.prior(folder=folder, line=name)
