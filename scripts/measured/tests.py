"""Swapped, shuffled, halved and planted data."""

import pandas as pd

from beyond._comparison import shared_legend
from beyond._rows import false_shares, means, plot_rows, shares
from netcourse.evaluation.measured import calls, recurring
from netcourse.plots.style import GREY, letter, page
from pipeline.results import Output, Results
from study_a.estimates import by_panel

_NULLS = ("swapped", "shuffled")


def call_counts(results: Results) -> pd.DataFrame:
    """A row for each set and method. Only auto's scores are probabilities, so only it has the halves' counts."""
    rows = []
    for method in results.experiments["tests"]["networks"]:
        real = {key["set"]: network for key, network in results.networks("sets", method)}
        fits = {(key["set"], key["test"]): network for key, network in results.networks("tests", method, replicate=0)}
        for name in dict.fromkeys(name for name, _ in fits):
            row = {"set": name, "method": method, "real": calls(real[name])}
            row |= {test: calls(fits[name, test]) for test in _NULLS}
            if method == "auto":
                row["back"], row["confident"] = recurring(fits[name, "first-half"], fits[name, "second-half"])
            rows.append(row)
    return pd.DataFrame(rows).sort_values("set", kind="stable")


def planted_scores(results: Results) -> pd.DataFrame:
    """A fit a row, with the name of its `row` in a figure."""
    scores = results.scores("planted")
    return scores.assign(row=scores["set"] + scores["test"].map({"plain": "", "loading": ", loading"}))


def table(results: Results) -> Output:
    headings = {"confident": "Over 0.9 in a half", "back": "Back in the other"}
    called = {test: f"Calls, {test}" for test in ("real", *_NULLS)}
    return Output(call_counts(results)[["set", "method", *called, *headings]].rename(columns=called | headings))


def build(results: Results) -> Output:
    counts, planted = call_counts(results), planted_scores(results)
    ours = planted[planted["method"] == "auto"]
    swapped, shuffled = (
        counts[["set", "method"]].assign(value=counts[test] / counts["real"].clip(1)) for test in _NULLS
    )
    panels = {
        "a": ("Swapped", "Calls over those on the real data", swapped),
        "b": ("Shuffled", "Calls over those on the real data", shuffled),
        "c": ("Halves", "Share that comes back", shares(counts, "set", "back", "confident")),
        "d": ("Planted", "F of the called edges", means(planted, "row", "f")),
        "e": ("Planted", "False share of the edges over 0.9", false_shares(ours, "row", "confident", "confident_true")),
    }
    figure = page(4.8)
    upper, lower = figure.subfigures(2, height_ratios=[2, 3], squeeze=False).flat
    axes = [*upper.subplots(1, 3, sharey=True), *lower.subplots(1, 2, sharey=True)]
    for ax, (panel, (title, label, values)) in zip(axes, panels.items(), strict=True):
        row, source = ("row", planted) if "row" in values else ("set", counts)
        plot_rows(ax, values, row, list(source[row].unique()))
        if panel in "ab":
            ax.axvline(1, color=GREY, linestyle=":")
        ax.set(xlabel=label, xlim=(-0.03, 1.05 * values["value"].clip(1).max() if len(values) else 1.05))
        letter(ax, panel, title)
    shared_legend(figure)
    return Output(by_panel(**{panel: values for panel, (_, _, values) in panels.items()}), figure)
