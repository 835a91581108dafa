"""What the comparisons of methods share: a look for each method, and means over networks."""

from collections.abc import Iterable
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from netcourse.plots.style import BLACK, BLUE, GREEN, GREY, ORANGE, PURPLE, SKY, VERMILION
from pipeline.results import Results

LOOKS = {
    "auto": (VERMILION, "o"),
    "bayes": (GREEN, "^"),
    "dlmra-ml": (BLUE, "s"),
    "dlmra": (BLACK, "D"),
    "lasso": (PURPLE, "v"),
    "random-forest": (ORANGE, "P"),
    "spearman": (BLUE, "x"),
    "stepwise": (SKY, "<"),
    "pls-broken-stick": (SKY, ">"),
    "pls-bartlett": (SKY, "X"),
    "tsni-integral": (SKY, "*"),
    "td-aracne": (SKY, "d"),
}
"""Each method's colour and marker, in the order in which they are listed. Paper B's five share a colour."""


def look(method: Any) -> dict[str, Any]:
    """A name that is no method's, such as a quoted result, is grey. `auto` is a ring, as it often hides another."""
    colour, marker = LOOKS.get(method, (GREY, "h"))
    ring = {"markerfacecolor": "none", "markersize": 6, "zorder": 3} if method == "auto" else {}
    return {"color": colour, "marker": marker, "label": method} | ring


def in_order(methods: Iterable[Any]) -> list[Any]:
    """The distinct names, ours first."""
    present = dict.fromkeys(methods)
    return [method for method in LOOKS | present if method in present]


def timed_scores(results: Results, experiment: str) -> pd.DataFrame:
    """The scores of every fit beside its CPU `seconds`."""
    scores = results.scores(experiment)
    times = [results.diagnostics(experiment, method).assign(method=method) for method in scores["method"].unique()]
    return scores.merge(pd.concat(times).drop(columns="diagnostics"))


def plot_means(ax: Axes, scores: pd.DataFrame, x: str, y: str) -> pd.DataFrame:
    """A line a method: the mean of `y` over networks at each `x`, with one standard error. Gives those numbers."""
    means = scores.dropna(subset=y).groupby(["method", x])[y].agg(["mean", "sem", "count"]).reset_index()
    for method in in_order(means["method"]):
        line = means[means["method"] == method]
        ax.errorbar(line[x], line["mean"], line["sem"], elinewidth=0.6, capsize=0, **look(method))
    ax.set_xticks(means[x].unique(), [f"{value:g}" for value in means[x].unique()])
    return means.assign(measure=y)


def shared_legend(figure: Figure, columns: int = 6) -> None:
    """One entry for each label on any Axes, beneath them all."""
    entries: dict[str, Any] = {}
    for ax in figure.axes:
        handles, labels = ax.get_legend_handles_labels()
        entries |= dict(zip(labels, handles, strict=True))
    names = in_order(entries)
    figure.legend(handles=[entries[name] for name in names], loc="outside lower center", ncols=columns)
