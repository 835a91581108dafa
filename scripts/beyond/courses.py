"""More courses or more points, at a fixed number of samples."""

import pandas as pd

from beyond._comparison import shared_legend
from beyond._trends import log_axis, plot_trend
from netcourse.plots.style import letter, page
from pipeline.results import Output, Results


def build(results: Results) -> Output:
    """The labels of the axis `split` read "courses x points"."""
    scores = results.scores("courses")
    scores[["courses", "points"]] = scores["split"].str.split("x", expand=True).astype(int)
    splits = scores[["courses", "points"]].drop_duplicates().sort_values("courses")
    figure, tables = page(2.5), []
    axes = figure.subplots(1, 2)
    for ax, panel, measure in zip(axes, "ab", ("aupr", "f"), strict=True):
        tables.append(plot_trend(ax, scores, "courses", measure))
        log_axis(ax, scores["courses"], "Courses × points")
        ax.set_xticklabels([f"{courses} × {points}" for courses, points in splits.to_numpy()])
        letter(ax, panel)
    shared_legend(figure)
    return Output(pd.concat(tables).merge(splits), figure)
