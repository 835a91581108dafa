"""Designed against even and random sampling."""

import pandas as pd

from beyond._comparison import shared_legend
from beyond._trends import log_axis, plot_trend
from netcourse.plots.style import GREY, letter, page
from pipeline.results import Output, Results


def build(results: Results) -> Output:
    trials = pd.read_csv(results.inputs["trials"], sep="\t")
    paired = trials.pivot(index=["replicate", "samples"], columns="strategy", values="rmse")
    gains = paired[["even", "random"]].sub(paired["designed"], axis=0).melt(value_name="gain", ignore_index=False)
    figure = page(2.5)
    errors, differences = figure.subplots(1, 2)
    tables = [
        plot_trend(errors, trials, "samples", "rmse", by="strategy"),
        plot_trend(differences, gains.reset_index(), "samples", "gain", by="strategy", first_colour=1),
    ]
    differences.axhline(0, color=GREY, linewidth=0.6)
    differences.set_ylabel("RMSE less the design's")
    errors.set_ylim(bottom=0)
    shared_legend(figure)
    for ax, panel in ((errors, "a"), (differences, "b")):
        log_axis(ax, trials["samples"], "Samples after the pilot")
        letter(ax, panel)
    return Output(pd.concat(tables), figure)
