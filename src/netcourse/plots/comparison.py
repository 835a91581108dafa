"""The edges that are likeliest to differ between two contexts."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from netcourse.plots.style import BLACK, GREEN, GREY, LIGHT_GREY, PURPLE, page

MOST_EDGES = 20
_FEWEST_EDGES, _WORTH_SHOWING = 5, 0.1


def comparison_figure(edges: pd.DataFrame, a: str, b: str) -> Figure:
    """The first rows of the table of `netcourse.compare`: both weights, beside the probability that they differ."""
    shown = edges.head(int(np.clip((edges["probability"] > _WORTH_SHOWING).sum(), _FEWEST_EDGES, MOST_EDGES)))
    rows, figure = np.arange(len(shown)), page(1.1 + 0.2 * len(shown))
    weights, chances = figure.subplots(1, 2, sharey=True, width_ratios=(2, 1))
    weights.axvline(0, color=GREY, linewidth=0.6)
    weights.hlines(rows, shown["weight_a"], shown["weight_b"], color=LIGHT_GREY, linewidth=2)
    marks = weights.plot(shown["weight_a"], rows, "o", color=GREEN, markersize=5)
    marks += weights.plot(shown["weight_b"], rows, "D", color=PURPLE)
    weights.set_yticks(rows, (shown["source"] + " → " + shown["target"]).tolist(), parse_math=False)
    weights.set(xlabel="Weight", ylim=(len(shown) - 0.5, -0.5))
    bars = chances.barh(rows, shown["probability"], height=0.6, color=GREY)
    chances.bar_label(bars, fmt="%.2f", padding=2, color=BLACK)
    chances.set(xlabel="Probability that it differs", xlim=(0, 1.15), xticks=(0, 0.5, 1))
    chances.spines["bottom"].set_bounds(0, 1)
    for label in figure.legend(marks, [a, b], loc="outside lower center", ncols=2).get_texts():
        label.set_parse_math(False)
    figure.suptitle(
        f"The {len(shown)} of {len(edges):,} edges likeliest to differ between {a} and {b}", parse_math=False
    )
    return figure
