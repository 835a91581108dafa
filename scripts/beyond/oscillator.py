"""A sustained oscillator against the rate of sampling."""

import pandas as pd
from matplotlib.axes import Axes

from beyond._trends import log_axis, plot_trend
from netcourse.plots.style import BLACK, GREY, LIGHT_GREY, letter, page
from pipeline.results import Output, Results

_NYQUIST = 2


def build(results: Results) -> Output:
    scores, figure = results.scores("oscillator"), page(2.4)
    example, *axes = figure.subplots(1, 3)
    tables = [_example(example, results, scores["per_period"].min(), scores["per_period"].max())]
    for ax, panel, measure in zip(axes, "bc", ("signed_recall", "null_called"), strict=True):
        tables.append(plot_trend(ax, scores, "per_period", measure))
        ax.axvline(_NYQUIST, color=LIGHT_GREY, zorder=0)
        log_axis(ax, scores["per_period"], "Samples a period")
        letter(ax, panel)
    figure.legend(*axes[1].get_legend_handles_labels(), loc="outside lower center", ncols=3)
    return Output(pd.concat(tables), figure)


def _example(ax: Axes, results: Results, slowest: float, fastest: float) -> pd.DataFrame:
    """One node's vehicle course as the two extreme rates see it."""
    tables = []
    for rate, colour in ((slowest, GREY), (fastest, BLACK)):
        course = results.cases("oscillator", exact=True, replicate=0, per_period=rate)[0].data.courses[0]
        ax.plot(course.times, course.mean[:, 0], "o-", color=colour, markersize=2, linewidth=0.7, label=f"{rate:g}")
        tables.append(
            pd.DataFrame({"measure": "x1", "per_period": rate, "time": course.times, "mean": course.mean[:, 0]})
        )
    ax.set(xlabel="Time", ylabel="x1 in the vehicle", ylim=(0, 1.35 * ax.get_ylim()[1]))
    ax.legend(title="Samples a period", ncols=2, loc="upper right", borderaxespad=0)
    letter(ax, "a")
    return pd.concat(tables)
