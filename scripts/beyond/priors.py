"""The gain from right prior knowledge, and the harm from wrong."""

import pandas as pd

from beyond._comparison import shared_legend
from beyond._trends import plot_trend
from netcourse.plots.style import letter, page
from pipeline.results import Output, Results


def build(results: Results) -> Output:
    trials = pd.read_csv(results.inputs["trials"], sep="\t")
    trials = trials.assign(hints=trials["knowledge"] + ", " + trials["stated"], percent=100 * trials["share"])
    figure, tables = page(2.4), []
    axes = figure.subplots(1, 3)
    for ax, panel, measure in zip(axes, "abc", ("aupr", "signed_recall", "null_called"), strict=True):
        tables.append(plot_trend(ax, trials, "percent", measure, by="hints"))
        ax.set(xlabel="Stated (% of true edges)", xticks=trials["percent"].unique())
        letter(ax, panel)
    axes[2].autoscale(axis="y")
    shared_legend(figure)
    return Output(pd.concat(tables), figure)
