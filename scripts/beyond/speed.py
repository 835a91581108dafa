"""Accuracy against CPU time, on development sets."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from beyond._comparison import look, shared_legend, timed_scores
from beyond.public import DEVELOPMENT_NETWORKS
from netcourse.plots.style import GREY, letter, page
from pipeline.results import Output, Results
from study_a.estimates import by_panel


def build(results: Results, quoted: Mapping[str, Sequence[Mapping[str, Any]]]) -> Output:
    """`quoted` gives, by experiment, the `method`, `aupr` and `seconds` of peers that were run elsewhere."""
    development = f"window == 'given' and network in {DEVELOPMENT_NETWORKS}"
    sets = {
        "sparse": ("Sparse linear, 20 nodes", "replicate >= 0"),
        "netsim": ("NetSim, 10 courses", "courses == 10"),
        "dream4": ("DREAM4, 10 genes", development),
        "dream4_large": ("DREAM4, 100 genes", development),
    }
    figure, tables = page(5.2), {}
    axes = figure.subplots(2, 2, sharex=True, sharey=True).flat
    for ax, panel, (experiment, (title, chosen)) in zip(axes, "abcd", sets.items(), strict=True):
        scores = timed_scores(results, experiment).query(chosen)
        means = scores.groupby("method")[["aupr", "seconds"]].mean().reset_index()
        points: list[Any] = [*means.to_dict("records"), *quoted.get(experiment, [])]
        for point in points:
            ax.plot(point["seconds"], point["aupr"], linestyle="", **{"markersize": 4.5} | look(point["method"]))
        ax.axhline(chance := scores["aupr_chance"].mean(), color=GREY, linestyle=":", label="chance")
        ax.set(xscale="log", xlabel="CPU seconds a network", ylabel="AUPR", ylim=(0, 1.03))
        ax.label_outer()
        letter(ax, panel, title)
        tables[panel] = pd.DataFrame(points).assign(chance=chance)
    shared_legend(figure, columns=5)
    return Output(by_panel(**tables), figure)
