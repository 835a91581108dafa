"""Accuracy against the strength of inhibition."""

import pandas as pd

from beyond._comparison import shared_legend
from beyond._trends import plot_trend
from netcourse.plots.style import letter, page
from pipeline.results import Output, Results


def build(results: Results) -> Output:
    scores = results.scores("strength")
    figure, tables = page(2.4), []
    axes = figure.subplots(1, 3, sharex=True)
    for ax, panel, measure in zip(axes, "abc", ("aupr", "signed_recall", "rmse"), strict=True):
        tables.append(plot_trend(ax, scores, "inhibition", measure))
        ax.set(xlabel="Inhibition (%)", xticks=scores["inhibition"].unique())
        letter(ax, panel)
    axes[2].set_ylim(bottom=0)
    shared_legend(figure)
    return Output(pd.concat(tables), figure)
