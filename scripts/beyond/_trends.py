"""The panel that recurs in the figures on planning: a mean over networks against one setting."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import NullLocator
from scipy.stats import t

from beyond._comparison import look
from netcourse.plots.style import GREY, MARKERS, PALETTE

LABELS = {
    "aupr": "AUPR",
    "f": "F of called edges",
    "null_called": "Absent edges called",
    "rmse": "RMSE of F",
    "seconds": "CPU time of a fit (s)",
    "signed_recall": "True edges found",
}


def plot_trend(
    ax: Axes, scores: pd.DataFrame, x: str, y: str, by: str = "method", first_colour: int = 0
) -> pd.DataFrame:
    """A line for each value of `by`, with the 95 % interval of the mean, or the range of times. Gives its numbers."""
    groups = scores.groupby([by, x], sort=False)[y]
    table = groups.agg(["mean", "sem", "count"]).reset_index()
    margin = table.pop("sem") * t.ppf(0.975, table["count"] - 1)
    table = table.assign(lower=table["mean"] - margin, upper=table["mean"] + margin)
    if y == "seconds":  # a logarithmic axis has no room for an interval that reaches 0
        table[["lower", "upper"]] = groups.agg(["min", "max"]).to_numpy()
    for number, (series, rows) in enumerate(table.groupby(by, sort=False), first_colour):
        rows = rows.sort_values(x)
        style = look(series) if by == "method" else {"marker": MARKERS[number], "color": PALETTE[number]}
        ax.plot(rows[x], rows["mean"], clip_on=False, **{**style, "label": series})
        ax.fill_between(rows[x], rows["lower"], rows["upper"], color=style["color"], alpha=0.15, linewidth=0)
    ax.set_ylabel(LABELS.get(y, y))
    if y in ("aupr", "f", "signed_recall", "null_called"):
        ax.set_ylim(0, 1)
    if y == "aupr":
        chance = scores.groupby(x)["aupr_chance"].mean()
        ax.plot(chance.index, chance, color=GREY, linestyle=":", label="chance")
        table["chance"] = table[x].map(chance)
    return table.rename(columns={by: "series", "count": "networks"}).assign(measure=y)


def log_axis(ax: Axes, values: pd.Series[float], label: str) -> None:
    """A logarithmic x axis with a tick at each value."""
    ticks = sorted(values.unique())
    ax.set(xscale="log", xlabel=label)
    ax.set_xticks(ticks, [f"{tick:g}" for tick in ticks])
    ax.xaxis.set_minor_locator(NullLocator())
