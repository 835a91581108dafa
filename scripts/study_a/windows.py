"""The percentile-window classifier on the bootstrapped fits of the 16 loops."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd

from netcourse.core.arrays import Floats
from netcourse.evaluation.classifier import Roc, classify, window_roc
from pipeline.claims import Claims, beside_trivial
from pipeline.results import Results
from study_a.estimates import LOOP_PARAMETERS, named_parameters


class Bootstraps(NamedTuple):
    """One noise level: estimates of shape (loops, copies, parameters), and true signs of shape (loops, parameters)."""

    estimates: Floats
    signs: Floats

    def roc(self) -> Roc:
        return window_roc(self.estimates.swapaxes(0, 1), self.signs != 0)

    def classes(self, window: float | None = None) -> Floats:
        """With the paper's working window unless another is given."""
        return classify(self.estimates.swapaxes(0, 1), window or self.roc().working_window())

    def correct(self, window: float | None = None) -> pd.DataFrame:
        """A row a loop and a column a parameter."""
        loops = np.arange(len(self.signs)) + 1
        return pd.DataFrame(self.classes(window) == self.signs, index=loops, columns=LOOP_PARAMETERS)

    def measured(self, claims: Callable[[Bootstraps], Claims]) -> Claims:
        """Measure the claims on these fits, and on fits that call nothing and that call every parameter positive."""
        trivial = (self._replace(estimates=np.full_like(self.estimates, weight)) for weight in (0, 1))
        return beside_trivial(claims, self, *trivial)


def bootstraps(results: Results, experiment: str) -> dict[float, Bootstraps]:
    """By noise level."""
    levels = {}
    for _, fits in named_parameters(results, experiment).groupby("noise"):
        wide = fits.pivot(index=["loop", "copy"], columns="parameter", values=["weight", "true_weight"])
        shape = fits["loop"].nunique(), -1, len(LOOP_PARAMETERS)
        estimates, signs = (wide[name][LOOP_PARAMETERS].to_numpy().reshape(shape) for name in ("weight", "true_weight"))
        levels[fits["noise"].iloc[0]] = Bootstraps(estimates, signs[:, 0])
    return levels
