"""Accuracy and time against the number of nodes."""

import pandas as pd

from beyond._comparison import shared_legend
from beyond._trends import log_axis, plot_trend
from netcourse.plots.style import letter, page
from pipeline.results import Output, Results


def build(results: Results) -> Output:
    scores = results.scores("size")
    timed = pd.concat(results.diagnostics("size", name).assign(method=name) for name in scores["method"].unique())
    figure, tables = page(2.4), []
    axes = figure.subplots(1, 3)
    for ax, panel, rows, measure in zip(axes, "abc", (scores, scores, timed), ("aupr", "f", "seconds"), strict=True):
        tables.append(plot_trend(ax, rows, "nodes", measure))
        log_axis(ax, rows["nodes"], "Nodes")
        letter(ax, panel)
    axes[2].set(yscale="log", ylim=(timed["seconds"].min() / 2, 2 * timed["seconds"].max()))
    shared_legend(figure)
    return Output(pd.concat(tables), figure)
