"""S1 Fig.: the F of single courses of different networks."""

from string import ascii_uppercase

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from netcourse.plots.style import BLACK, letter, page
from pipeline.results import Output, Results
from study_b.panels import ALL_PAIRS, COLOUR, legend_above
from study_b.summaries import LABELS, TUNINGS, tuned, where


def build(results: Results) -> Output:
    scores = tuned(results)
    levels = scores["noise"].unique()
    figure = page(4.4)
    axes = figure.subplots(2, len(levels), sharex=True, sharey=True, squeeze=False)
    letters = iter(ascii_uppercase)
    for row, tuning in zip(axes, TUNINGS, strict=True):
        for ax, noise in zip(row, levels, strict=True):
            _boxes(ax, where(scores, tuning=tuning, noise=noise))
            letter(ax, next(letters), f"{100 * noise:g} % noise, {tuning}" if noise else f"No noise, {tuning}")
        row[0].set_ylabel("F")
    figure.supxlabel("Points in the course")
    legend_above(figure, figure.axes)
    return Output(scores[["tuning", "noise", "points", "method", "replicate", "f", "f_all_pairs"]], figure)


def _boxes(ax: Axes, scores: pd.DataFrame) -> None:
    for method, own in scores.groupby("method", sort=False):
        f = own.pivot(index="replicate", columns="points", values="f")
        ax.boxplot(
            f,
            positions=np.arange(f.shape[1]) + 0.16 * (LABELS.index(str(method)) - 2),
            widths=0.12,
            patch_artist=True,
            showcaps=False,
            manage_ticks=False,
            label=str(method),
            boxprops={"facecolor": COLOUR[str(method)], "linewidth": 0.5},
            medianprops={"color": BLACK, "linewidth": 1.0},
            whiskerprops={"linewidth": 0.5},
            flierprops={"markersize": 2, "markeredgewidth": 0.4},
        )
    ax.set_xticks(range(f.shape[1]), map(str, f.columns))
    ax.axhline(scores["f_all_pairs"].median(), zorder=0, **ALL_PAIRS)
