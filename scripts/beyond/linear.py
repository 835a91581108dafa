"""Paper A's random networks: ours of Fig. 2, and those that its authors saved."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from beyond._comparison import plot_means, shared_legend
from netcourse.models.dlmra_authors import saved_estimate
from netcourse.plots.style import letter, page
from pipeline.results import Output, Results
from study_a.estimates import by_panel

_MEASURES = {"signs": "Weights with the right sign", "rmse": "RMSE of the weights"}


def build(results: Results) -> Output:
    """The paper's own method is read from `study_a`, on the data sets that ours were fitted to."""
    key = ["design", "replicate", "points", "noise"]
    ours = _errors(results.parameters("random", kind="edge"), key)
    paper = _errors(results.parameters("study_a/random", kind="edge", method="dlmra"), key)
    scores = pd.concat([ours, paper.merge(ours[key].drop_duplicates())])
    return _figure(scores.assign(nodes=scores["design"].map({"two": 2, "three": 3})))


def authors(results: Results) -> Output:
    key = ["nodes", "network", "points", "level"]
    saved = pd.DataFrame(_saved_errors(results, key))
    scores = pd.concat([_errors(results.parameters("authors", kind="edge"), key), saved])
    return _figure(scores.rename(columns={"level": "noise"}))


def _errors(edges: pd.DataFrame, key: Sequence[str]) -> pd.DataFrame:
    """A row a fit."""
    each = edges.assign(
        signs=np.sign(edges["weight"]) == np.sign(edges["true_weight"]),
        rmse=(edges["weight"] - edges["true_weight"]) ** 2,
    )
    means = each.groupby(["method", *key])[list(_MEASURES)].mean().reset_index()
    return means.assign(rmse=np.sqrt(means["rmse"]))


def _saved_errors(results: Results, key: Sequence[str]) -> Iterator[dict[str, Any]]:
    for found, truth in results.truths("authors"):
        options = {name: found[name] for name in key}
        saved = saved_estimate(results.inputs["saved"], **options)
        yield options | {
            "method": "the authors' saved fits",
            "signs": np.mean(np.sign(saved.weight) == np.sign(truth.weight)),
            "rmse": np.sqrt(np.mean((saved.weight - truth.weight) ** 2)),
        }


def _figure(scores: pd.DataFrame) -> Output:
    figure, tables = page(2.4), {}
    cells = ((measure, nodes) for measure in _MEASURES for nodes in (2, 3))
    for ax, panel, (measure, nodes) in zip(figure.subplots(1, 4), "abcd", cells, strict=True):
        tables[panel] = plot_means(ax, scores[scores["nodes"] == nodes], "noise", measure).assign(nodes=nodes)
        ax.set(xlabel="Noise level", ylabel=_MEASURES[measure], ylim=(0.5, 1.02) if measure == "signs" else (0, None))
        letter(ax, panel, f"{nodes} nodes")
    shared_legend(figure)
    return Output(by_panel(**tables), figure)
