"""Predicted courses with their bands."""

import textwrap

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from netcourse.plots.style import BLUE, GREY, PAGE_WIDTH, page

MOST_PANELS = 20
_COLUMNS = 4


def draw_prediction(ax: Axes, rows: pd.DataFrame, level: float) -> Axes:
    """One node's rows of `Prediction.table`. A band without an end runs off the axes."""
    ax.plot(rows["time"], rows["vehicle"], color=GREY, linestyle="--", label="vehicle")
    ax.plot(rows["time"], rows["value"], color=BLUE, marker="o" if len(rows) < 12 else "", label="predicted")
    if rows["lower"].notna().any():
        low, high = ax.get_ylim()
        reach = max(2 * (high - low), (rows["sample_upper"] - rows["sample_lower"]).replace(np.inf, 0).median())
        for prefix, alpha, label in (("", 0.2, "the level"), ("sample_", 0.1, "a new measurement")):
            ends = np.clip(rows[[f"{prefix}lower", f"{prefix}upper"]].to_numpy().T, low - reach, high + reach)
            label = f"{100 * level:g} % band for {label}"
            ax.fill_between(rows["time"], *ends, color=BLUE, alpha=alpha, linewidth=0, label=label)
        ax.set_ylim(max(ax.get_ylim()[0], low - reach), min(ax.get_ylim()[1], high + reach))
    return ax


def prediction_figure(table: pd.DataFrame, title: str, level: float, time_unit: str = "") -> Figure:
    """A panel a node. Of many nodes, those whose change is largest beside their vehicle level."""
    largest = table[["change", "vehicle"]].abs().groupby(table["node"], sort=False).max()
    moved = (largest["change"] / largest["vehicle"]).fillna(0).nlargest(MOST_PANELS)
    nodes = [node for node in largest.index if node in moved]
    if len(nodes) < len(largest):
        title += f" (the {len(nodes)} of {len(largest)} nodes that change most)"
    columns = min(len(nodes), _COLUMNS)
    rows = -(-len(nodes) // columns)
    figure = page(0.8 + 1.45 * rows, PAGE_WIDTH)
    for position, node in enumerate(nodes, start=1):
        ax = draw_prediction(figure.add_subplot(rows, columns, position), table[table["node"] == node], level)
        ax.set_title(node, parse_math=False)
        ax.locator_params(nbins=4)
        if position > len(nodes) - columns:
            ax.set_xlabel(f"Time ({time_unit})" if time_unit else "Time", parse_math=False)
    figure.suptitle(textwrap.fill(title, 110), parse_math=False)
    figure.supylabel("Level")
    figure.legend(*figure.axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=4)
    return figure
