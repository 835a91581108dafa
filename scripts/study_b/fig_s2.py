"""S2 Fig.: the F of single courses as networks grow and thin out."""

import pandas as pd

from netcourse.plots.style import letter, page
from pipeline.results import Output, Results
from study_b.panels import COLOUR, MARKER, legend_above, plot_all_pairs, plot_medians
from study_b.summaries import TUNINGS, tuned, where


def build(results: Results) -> Output:
    scores = tuned(results, replicate=0)
    edges = scores.groupby("nodes")["true_edges"].first()
    ticks = [f"{nodes}\n{count / (nodes * (nodes - 1)):.0%}" for nodes, count in zip(edges.index, edges, strict=True)]
    figure, tables = page(2.9), []
    for ax, panel, tuning in zip(figure.subplots(1, 2, sharey=True), "AB", TUNINGS, strict=True):
        drawn = [plot_all_pairs(ax, scores, "nodes")]
        for method, colour in COLOUR.items():
            own = where(scores, tuning=tuning, method=method)
            line = plot_medians(ax, own, "nodes", "f", label=method, color=colour, marker=MARKER[method])
            drawn.append(line.assign(method=method))
        tables.append(pd.concat(drawn).assign(tuning=tuning))
        ax.set_xticks(edges.index, ticks)
        ax.set_xlabel("Nodes and edge density")
        letter(ax, panel, tuning.capitalize())
    figure.axes[0].set(ylabel="Median F", ylim=(0, None))
    legend_above(figure, figure.axes)
    return Output(pd.concat(tables), figure)
