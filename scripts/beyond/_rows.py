"""The panel that sets methods side by side in named rows, and the two kinds of interval that it draws."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from statsmodels.stats.proportion import proportion_confint

from beyond._comparison import in_order, look
from netcourse.plots.style import LIGHT_GREY


def means(scores: pd.DataFrame, row: str, measure: str) -> pd.DataFrame:
    """For each method and row, the mean `value` with one standard error either way."""
    groups = scores.groupby(["method", row], sort=False)[measure]
    return with_bars(pd.DataFrame({"value": groups.mean(), "error": groups.sem()}).reset_index())


def with_bars(table: pd.DataFrame) -> pd.DataFrame:
    """Each `value` with `lower` and `upper` in place of its `error`."""
    value, error = table["value"], table["error"]
    return table.drop(columns="error").assign(lower=value - error, upper=value + error)


def shares(scores: pd.DataFrame, row: str, part: str, whole: str) -> pd.DataFrame:
    """For each method and row, the share of two summed counts with Wilson's 95 % interval, if there is any count."""
    totals = scores.groupby(["method", row], sort=False)[[part, whole]].sum()
    totals = totals[totals[whole] > 0]
    lower, upper = proportion_confint(totals[part].to_numpy(), totals[whole].to_numpy(), method="wilson")
    return totals.assign(value=totals[part] / totals[whole], lower=lower, upper=upper).reset_index()


def false_shares(scores: pd.DataFrame, row: str, called: str, true: str) -> pd.DataFrame:
    """`shares` of the edges counted in `called` that are not `true`."""
    return shares(scores.assign(false=scores[called] - scores[true]), row, "false", called)


def plot_rows(ax: Axes, table: pd.DataFrame, row: str, names: Sequence[Any]) -> None:
    """Each method's `value`, from `lower` to `upper` if the table has them, in the rows of these names."""
    methods = in_order(table["method"])
    for number, method in enumerate(methods):
        own = table[table["method"] == method]
        heights = np.array([names.index(name) for name in own[row]]) + 0.8 * ((number + 0.5) / len(methods) - 0.5)
        error = (own[["lower", "upper"]].T - own["value"]).abs().to_numpy() if "lower" in own else None
        ax.errorbar(own["value"], heights, xerr=error, linestyle="", elinewidth=0.6, capsize=0, **look(method))
    for boundary in range(1, len(names)):
        ax.axhline(boundary - 0.5, color=LIGHT_GREY, linewidth=0.4, zorder=0)
    ax.set_yticks(range(len(names)), names)
    ax.set_ylim(len(names) - 0.5, -0.5)
    ax.tick_params(axis="y", length=0)
