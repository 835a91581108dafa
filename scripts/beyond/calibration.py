"""Whether probabilities and intervals mean what they say."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from statsmodels.stats.proportion import proportion_confint

from beyond._comparison import in_order, look, plot_means, shared_legend
from beyond.public import DEVELOPMENT_NETWORKS
from netcourse.plots.style import GREY, letter, page
from pipeline.results import Output, Results
from study_a.estimates import by_panel

_BINS = [0, 0.1, 0.3, 0.5, 0.7, 0.9, 1]
_FEWEST_PAIRS = 5
_PROBABILISTIC = ["auto", "bayes"]


def build(results: Results) -> Output:
    """On simulations."""
    edges = {
        "NetSim": _edges(results, "netsim"),
        "siRNA study of the loops": _edges(results, "sirna"),
        "Sparse linear, 20 nodes": _edges(results, "sparse"),
    }
    figure = page(2.5)
    *axes, intervals = figure.subplots(1, 4, sharey=True)
    tables = _plot_sets(axes, edges)
    tables["d"] = plot_means(intervals, results.scores("random", design="three", points=11), "noise", "coverage")
    intervals.axhline(0.95, color=GREY, linestyle=":")
    intervals.set(xlabel="Noise level", ylabel="True weights in the 95 % interval")
    letter(intervals, "d", "Random, 3 nodes")
    shared_legend(figure)
    return Output(by_panel(**tables), figure)


def public(results: Results) -> Output:
    """On DREAM4 with its treatment window, and on DREAM3."""
    dream4 = pd.concat(
        _edges(results, experiment).query("window == 'given'") for experiment in ("dream4", "dream4_large")
    )
    development = dream4["network"].isin(DEVELOPMENT_NETWORKS)
    edges = {
        "DREAM4 1-2 (development)": dream4[development],
        "DREAM4 3-5 (scoring)": dream4[~development],
        "DREAM3 (scoring)": _edges(results, "dream3"),
    }
    figure = page(2.7)
    tables = _plot_sets(list(figure.subplots(1, 3, sharey=True)), edges)
    shared_legend(figure)
    return Output(by_panel(**tables), figure)


def _edges(results: Results, experiment: str) -> pd.DataFrame:
    edges = results.parameters(experiment, kind="edge")
    return edges[(edges["source"] != edges["target"]) & edges["method"].isin(_PROBABILISTIC)]


def _plot_sets(axes: list[Axes], edges: Mapping[str, pd.DataFrame]) -> dict[str, pd.DataFrame]:
    tables = {}
    for ax, panel, (title, pairs) in zip(axes, "abc", edges.items(), strict=True):
        binned = pairs.groupby(["method", np.digitize(pairs["score"], _BINS[1:-1])])
        table = binned.agg(probability=("score", "mean"), real=("exists", "mean"), pairs=("exists", "size"))
        table = table.reset_index("method").reset_index(drop=True)
        table["lower"], table["upper"] = proportion_confint(
            table["real"] * table["pairs"], table["pairs"], method="wilson"
        )
        for method in in_order(table["method"]):
            rows = table[(table["method"] == method) & (table["pairs"] >= _FEWEST_PAIRS)]
            error = (rows[["lower", "upper"]].T - rows["real"]).abs().to_numpy()
            ax.errorbar(rows["probability"], rows["real"], error, elinewidth=0.6, capsize=0, **look(method))
        ax.plot([0, 1], [0, 1], ":", color=GREY, label="as stated")
        ax.set(xlabel="Stated probability", ylim=(-0.03, 1.03), xticks=[0, 0.5, 1])
        letter(ax, panel, title)
        tables[panel] = table
    axes[0].set_ylabel("Share of the pairs that are edges")
    return tables
