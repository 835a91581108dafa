"""The study's four main results on one page."""

import pandas as pd

from beyond._comparison import shared_legend
from beyond._rows import means, plot_rows, with_bars
from measured.tests import call_counts, planted_scores
from netcourse.plots.style import GREY, letter, page
from pipeline.results import Output, Results
from study_a.estimates import by_panel

_PREDICTED = {"left out": "", "unseen inhibitor": ", unseen inhibitor"}


def _predictions(results: Results) -> pd.DataFrame:
    trials = pd.concat(pd.read_csv(results.inputs[name], sep="\t") for name in ("left_out", "challenges", "inhibitors"))
    trials = trials[trials["measure"].isin(_PREDICTED)]
    return with_bars(trials.assign(row=trials["set"] + trials["measure"].map(_PREDICTED), method="auto"))


def build(results: Results) -> Output:
    swapped = call_counts(results).rename(columns={"set": "row", "swapped": "value"})[["row", "method", "value"]]
    planted = means(planted_scores(results), "row", "f")
    ranking = pd.read_csv(results.inputs["ranking"], sep="\t").rename(columns={"set": "row"})
    panels = {
        "a": ("False edges where nothing is coupled", "Edges called (fewer is better)", swapped),
        "b": ("Finding planted edges", "F (higher is better)", planted),
        "c": ("Ranking known edges", "AUROC (higher is better)", ranking),
        "d": ("Predicting unseen experiments", "Error ÷ best naive guess's (lower is better)", _predictions(results)),
    }
    figure = page(6)
    axes = figure.subplot_mosaic("ab;cd", height_ratios=[1, 1.8])
    for panel, (title, label, values) in panels.items():
        plot_rows(axes[panel], values, "row", list(values["row"].unique()))
        axes[panel].set_xlabel(label)
        letter(axes[panel], panel, title)
    axes["a"].set_xscale("symlog", linthresh=1, linscale=0.5)
    axes["a"].set_xlim(-0.3, 2 * swapped["value"].max() + 1)
    axes["a"].xaxis.set_major_formatter("{x:,.0f}")
    axes["b"].set_xlim(0, 1.03)
    for panel, mark in (("c", 0.5), ("d", 1)):
        axes[panel].axvline(mark, color=GREY, linestyle=":")
    shared_legend(figure)
    return Output(by_panel(**{panel: values for panel, (_, _, values) in panels.items()}), figure)
