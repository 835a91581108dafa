"""Paper A's percentile-window classifier (Fig. 6a) and its ROC curve (Fig. 6b).

`estimates` has a row for each bootstrap copy and then the axes of the parameters. A window is named by its upper
percentile: 87 runs from the 13th to the 87th, and 50 is the median alone.
"""

from typing import NamedTuple

import numpy as np

from netcourse.core.arrays import Bools, Floats, Ints

WINDOWS = np.arange(50, 101)


def classify(estimates: Floats, window: float | Ints) -> Floats:
    """+1 or -1 where the whole window has that sign, else 0. Several windows add a leading axis.

    Percentiles are Hazen's, as in MATLAB.

    >>> classify(np.array([[1, -1, -1], [2, 1, -2], [3, 2, -3]]), 90).tolist()
    [1.0, 0.0, -1.0]
    """
    lower, upper = np.percentile(estimates, np.array([100 - window, window]), axis=0, method="hazen")
    classes: Floats = (lower > 0).astype(float) - (upper < 0)
    return classes


class Roc(NamedTuple):
    """For each of `WINDOWS`, the shares of null and of real parameters that are called, whatever the sign."""

    false_positive_rate: Floats
    true_positive_rate: Floats

    @property
    def area(self) -> float:
        """By trapezoids, from (0, 0) to (1, 1)."""
        false, true = (np.concatenate([[0], rates[::-1], [1]]) for rates in self)
        return float(np.trapezoid(true, false))

    def working_window(self, false_positive_rate: float = 0.05) -> int:
        """The narrowest window under this rate, or else the widest. It is chosen on the truth, so it is an oracle."""
        return int(min(WINDOWS[self.false_positive_rate < false_positive_rate], default=WINDOWS[-1]))


def window_roc(estimates: Floats, exists: Bools) -> Roc:
    """The ROC curve of null against non-null as the window widens."""
    called = classify(estimates, WINDOWS) != 0
    return Roc(called[:, ~exists].mean(axis=1), called[:, exists].mean(axis=1))
