"""What the figures of paper B share."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from netcourse.plots.style import BLACK, BLUE, GREEN, MARKERS, ORANGE, PURPLE, VERMILION
from study_b.summaries import LABELS, median_error

COLOUR = dict(zip(LABELS, (ORANGE, BLUE, GREEN, VERMILION, PURPLE), strict=True))
MARKER = dict(zip(LABELS, MARKERS, strict=False))
ALL_PAIRS: dict[str, Any] = {"color": BLACK, "linestyle": (0, (4, 2)), "linewidth": 0.9, "label": "F of all pairs"}


def plot_medians(ax: Axes, table: pd.DataFrame, x: str, score: str, shift: float = 0, **style: Any) -> pd.DataFrame:
    """Draw the median score against `x`, with its standard error, and return those numbers."""
    drawn = table.groupby(x)[score].agg(median="median", standard_error=median_error)
    ax.errorbar(drawn.index + shift, drawn["median"], drawn["standard_error"], elinewidth=0.6, capsize=0, **style)
    ax.set_xticks(np.asarray(drawn.index))
    return drawn.reset_index().assign(score=score)


def plot_all_pairs(ax: Axes, table: pd.DataFrame, x: str) -> pd.DataFrame:
    """Draw the median F of calling every pair, and return those numbers."""
    drawn = table.groupby(x)["f_all_pairs"].median().rename("median")
    ax.plot(drawn.index, drawn, zorder=1, **ALL_PAIRS)
    return drawn.reset_index().assign(score="f_all_pairs")


def legend_above(figure: Figure, axes: Sequence[Axes]) -> None:
    """One row of every label in these panels."""
    handles = {label: handle for ax in axes for handle, label in zip(*ax.get_legend_handles_labels(), strict=True)}
    last = handles.pop(ALL_PAIRS["label"])
    figure.legend([*handles.values(), last], [*handles, ALL_PAIRS["label"]], loc="outside upper center", ncols=9)
