"""Called networks beside the true one, for Figs. 1 and 4."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from netcourse.core.arrays import Bools
from netcourse.evaluation.scores import all_pairs_f, candidates, score_calls
from netcourse.plots.layout import layout
from netcourse.plots.network import draw_network
from netcourse.plots.style import BLACK, GREY, PAGE_WIDTH
from study_b.stored_fits import Scenario


def diagram_page(columns: int) -> tuple[Figure, Any]:
    """Two rows of panels. They are placed by hand, since automatic layout loses the text around square panels."""
    figure = Figure(figsize=(PAGE_WIDTH, 4.8))
    margins = {"left": 0.012, "right": 0.988, "bottom": 0.075, "top": 0.925, "wspace": 0.1, "hspace": 0.48}
    return figure, figure.subplots(2, columns, gridspec_kw=margins)


def draw_calls(ax: Axes, scenario: Scenario, called: Bools) -> pd.DataFrame:
    """Draw the calls on the scenario's first network, with their scores beneath, and return them as rows."""
    exists = scenario.exists[0]
    scores = score_calls(called, exists)
    counts = f"{scores.correct:.0f} of {scores.predicted:.0f} calls are true"
    return _draw(ax, scenario, called, f"{counts}\nPPV {scores.ppv:.2f}, recall {scores.recall:.2f}, F {scores.f:.2f}")


def draw_truth(ax: Axes, scenario: Scenario) -> pd.DataFrame:
    """Draw the scenario's first network, with the F of calling all pairs beneath, and return its edges as rows."""
    exists = scenario.exists[0]
    count = score_calls(exists, exists).correct
    return _draw(ax, scenario, exists, f"{count:.0f} edges\nCalling all pairs gives F {all_pairs_f(exists):.2f}")


def draw_key(ax: Axes, text: str) -> None:
    """Fill an empty panel with the meaning of the lines."""
    lines = [Line2D([], [], color=BLACK, linewidth=1.0), Line2D([], [], color=GREY, linewidth=0.4, dashes=(2, 1.5))]
    ax.legend(lines, ["True edge", "False call"], loc="upper center")
    ax.text(0.5, 0.62, text, ha="center", va="top", transform=ax.transAxes)
    ax.set_axis_off()


def _draw(ax: Axes, scenario: Scenario, edges: Bools, caption: str) -> pd.DataFrame:
    names, exists = np.array(scenario.names), scenario.exists[0]
    edges = edges & candidates(len(names))
    style = {"dashed": ~exists, "grey": ~exists, "widths": np.where(exists, 0.9, 0.3), "positions": layout(exists)}
    draw_network(ax, scenario.names, np.where(edges, np.nan, 0), **style)
    for edge in (*ax.lines, *ax.patches):
        edge.set_clip_on(False)
    for name in ax.texts:
        name.set_fontsize(min(6, 20 / max(map(len, names))))
    ax.text(0.5, -0.04, caption, ha="center", va="top", transform=ax.transAxes, fontsize=6.5)
    targets, sources = np.nonzero(edges)
    return pd.DataFrame({"source": names[sources], "target": names[targets], "exists": exists[edges]})
