"""Every method on DREAM4, DREAM3 and IRMA, with the development sets apart from the scoring sets."""

import numpy as np
import pandas as pd

from beyond._comparison import in_order, look, timed_scores
from netcourse.plots.style import GREY, letter, page
from pipeline.results import Output, Results

DEVELOPMENT_NETWORKS = (1, 2)
"""Of DREAM4. Defaults are chosen on these and on simulations, and on no other public data."""

_WINDOWS = {"given": "", "withheld": ", no window"}


def public_scores(results: Results) -> pd.DataFrame:
    """A row a fit, with its `role` (development or scoring) and the name of its data `set`."""
    tables = []
    for experiment in results.experiments:
        scores = timed_scores(results, experiment)
        if experiment.startswith("dream4"):
            development = scores["network"].isin(DEVELOPMENT_NETWORKS)
            scores["role"] = np.where(development, "development", "scoring")
            scores["set"] = "DREAM4, " + scores["size"].astype(str) + " genes" + scores["window"].map(_WINDOWS)
        else:
            scores["role"], scores["set"] = "scoring", experiment.upper()
            scores["network"] = scores["shift" if experiment == "irma" else "network"]
        tables.append(scores)
    return pd.concat(tables, ignore_index=True)


def build(results: Results) -> Output:
    scores = public_scores(results)
    methods, sets = in_order(scores["method"]), list(scores["set"].unique())
    dream4 = [name for name in sets if name.startswith("DREAM4")]
    rows = [("development", dream4), ("scoring", dream4), ("scoring", [name for name in sets if name not in dream4])]
    figure, panels = page(7), iter("abcdefghijkl")
    for strip, (role, row) in zip(figure.subfigures(3, squeeze=False).flat, rows, strict=True):
        strip.suptitle(f"{role.capitalize()} sets", weight="bold")
        axes = strip.subplots(1, len(row), sharey=True, squeeze=False)[0]
        for ax, name in zip(axes, row, strict=True):
            fits = scores[(scores["role"] == role) & (scores["set"] == name)]
            for method, own in fits.groupby("method")["aupr"]:
                height = methods.index(method)
                ax.barh(height, own.mean(), 0.7, color=look(method)["color"], alpha=0.55)
                ax.plot(own, np.full(len(own), height), "k.", markersize=2.5)
            ax.axvline(fits["aupr_chance"].mean(), color=GREY, linestyle=":")
            ax.set(xlim=(0, 1), xlabel="AUPR", xticks=[0, 0.5, 1])
            letter(ax, next(panels), name.replace(", no", ",\nno").replace("DREAM4, ", "DREAM4 "))
        axes[0].set_yticks(range(len(methods)), methods)
        axes[0].set_ylim(len(methods) - 0.4, -0.6)
    return Output(scores[["role", "set", "network", "method", "aupr", "aupr_chance"]], figure)


def table(results: Results) -> Output:
    columns = {
        "aupr": "AUPR",
        "aupr_chance": "AUPR by chance",
        "auroc": "AUROC",
        "f": "F",
        "f_all_pairs": "F of all pairs",
        "seconds": "CPU seconds",
    }
    groups = public_scores(results).groupby(["role", "set", "method"])
    means = groups[list(columns)].mean().assign(networks=groups.size()).reset_index()
    ranked = means.sort_values(["role", "set", "aupr"], ascending=[True, True, False])
    return Output(ranked.rename(columns=columns))
