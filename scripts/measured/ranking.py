"""How well each method ranks the edges of the references that come with measured data."""

from collections.abc import Mapping, Sequence

import pandas as pd

from beyond._comparison import shared_legend, timed_scores
from beyond._rows import plot_rows
from netcourse.evaluation.measured import downstream_auroc
from netcourse.evaluation.scores import aligned, score_network
from netcourse.models import hpn, renge
from netcourse.plots.style import GREY, page
from pipeline.results import Output, Results

_COLUMNS = {
    "auroc": "AUROC",
    "aupr": "AUPR",
    "aupr_chance": "AUPR by chance",
    "seconds": "CPU seconds",
}


def _scores(results: Results, quoted: Mapping[str, float], apart: Sequence[str]) -> pd.DataFrame:
    """A row for each set and method, and then each method's mean over the sets that are not `apart`."""
    folder, scores = results.inputs["folder"], timed_scores(results, "sets").set_index(["set", "method"])
    for method in scores.index.unique("method"):
        for key, network in results.networks("sets", method):
            if key["set"] in hpn.LINES:
                changed = hpn.changed_by_test_drug(folder, key["set"])
                scores.loc[(key["set"], method), "auroc"] = downstream_auroc(network, hpn.MTOR, changed)
    ours = scores.reset_index()
    published = [{"set": name, "auroc": value} for name, value in quoted.items() if name in set(ours["set"])]
    for key, truth in results.truths("sets", set="renge"):
        network = renge.published(folder)
        published.append({"set": key["set"]} | score_network(network, aligned(truth, network.names)))
    mean = ours[~ours["set"].isin(apart)].groupby("method", sort=False)[["auroc"]].mean().reset_index()
    table = pd.concat([ours, pd.DataFrame(published).assign(method="published"), mean.assign(set="mean")])
    order = {name: place for place, name in enumerate(table["set"].unique())}
    return table.sort_values("set", key=lambda names: names.map(order), kind="stable")[["set", "method", *_COLUMNS]]


def build(results: Results, quoted: Mapping[str, float], apart: Sequence[str]) -> Output:
    scores = _scores(results, quoted, apart)[["set", "method", "auroc"]]
    sets = list(scores["set"].unique())
    ax = (figure := page(1 + 0.36 * len(sets), width=4.8)).subplots()
    plot_rows(ax, scores.rename(columns={"auroc": "value"}), "set", sets)
    ax.axvline(0.5, color=GREY, linestyle=":")
    ax.set_xlabel("AUROC")
    shared_legend(figure)
    return Output(scores, figure)


def table(results: Results, quoted: Mapping[str, float], apart: Sequence[str]) -> Output:
    return Output(_scores(results, quoted, apart).rename(columns=_COLUMNS))
