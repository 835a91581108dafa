"""How well each method ranks the edges of the references that come with measured data."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from beyond._comparison import shared_legend, timed_scores
from beyond._rows import plot_rows, with_bars
from netcourse.evaluation.measured import downstream_auroc, reference_auroc
from netcourse.models import hpn, renge
from netcourse.plots.style import GREY, page
from pipeline.results import Output, Results

_HEADINGS = {
    "value": "AUROC",
    "error": "Its standard error",
    "aupr": "AUPR",
    "aupr_chance": "AUPR by chance",
    "predicted": "Calls among judged pairs",
    "seconds": "CPU seconds",
}


def _aurocs(results: Results, quoted: Mapping[str, float]) -> Iterator[tuple[Any, ...]]:
    """The set, the method, the AUROC and its standard error."""
    folder = results.inputs["folder"]
    fits = [(m, *fit) for m in results.experiments["sets"]["networks"] for fit in results.networks("sets", m)]
    for key, truth in results.truths("sets"):
        name, networks = key["set"], {method: network for method, own, network in fits if own == key}
        if name == "renge":
            networks["published"] = renge.published(folder)
        for method, network in networks.items():
            if name in hpn.LINES:
                yield name, method, *downstream_auroc(network, hpn.MTOR, hpn.changed_by_test_drug(folder, name))
            else:
                yield name, method, *reference_auroc(network, truth)
        if name in quoted:
            yield name, "published", quoted[name], np.nan


def _scores(results: Results, quoted: Mapping[str, float], apart: Sequence[str]) -> pd.DataFrame:
    """A row for each set and method, and then each method's mean over the sets that are not `apart`."""
    scores = pd.DataFrame(_aurocs(results, quoted), columns=["set", "method", "value", "error"])
    groups = scores[~scores["set"].isin(apart) & (scores["method"] != "published")].groupby("method", sort=False)
    errors = groups["error"].apply(np.linalg.norm) / groups.size()
    mean = pd.DataFrame({"value": groups["value"].mean(), "error": errors})
    return pd.concat([scores, mean.reset_index().assign(set="mean")], ignore_index=True)


def build(results: Results, quoted: Mapping[str, float], apart: Sequence[str]) -> Output:
    scores = with_bars(_scores(results, quoted, apart))
    sets = list(scores["set"].unique())
    ax = (figure := page(1 + 0.42 * len(sets), width=4.8)).subplots()
    plot_rows(ax, scores, "set", sets)
    ax.axvline(0.5, color=GREY, linestyle=":")
    ax.set_xlabel("AUROC")
    shared_legend(figure)
    return Output(scores, figure)


def table(results: Results, quoted: Mapping[str, float], apart: Sequence[str]) -> Output:
    scores = _scores(results, quoted, apart).merge(timed_scores(results, "sets"), "left")
    scores["predicted"] = scores["predicted"].where(scores["true_edges"] > 0)
    return Output(scores[["set", "method", *_HEADINGS]].rename(columns=_HEADINGS))
