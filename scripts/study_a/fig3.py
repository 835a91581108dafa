"""Fig. 3: cells that switch between states."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from netcourse.models.cell_states import SUM159, SUM159_STATES
from netcourse.plots.layout import layout
from netcourse.plots.network import draw_network
from netcourse.plots.style import BLUE, GREY, letter, page
from pipeline.claims import Claims
from pipeline.results import Measurement, Output, Results
from study_a.bars import plot_bars
from study_a.diagrams import ROOMY
from study_a.estimates import by_panel, fitted_courses, measured, named_parameters
from study_a.panels import plot_estimates_by_points, plot_experiments, strips

NEGLIGIBLE = 0.001
"""The authors count a rate of at most this as zero."""

CLOSE = 0.01
"""An error in a rate that Fig. 3d is too small to show."""


def build(results: Results) -> Output:
    data, network = results.cases("sum159")[0].data, results.networks("sum159", "dlmra")[0].network
    order = [network.names.index(state) for state in SUM159_STATES]
    rates = pd.DataFrame(
        {"Markov, M − I": (SUM159 - np.eye(3)).ravel(), "DL-MRA": network.weight[np.ix_(order, order)].ravel()},
        index=[f"F{target}{source}" for target in "123" for source in "123"],
    )
    parameters = named_parameters(results, "cells", kind="edge")

    figure = page(6)
    (chain, courses), (comparison, scatter) = (
        row.subfigures(1, 2, squeeze=False, width_ratios=[1, 1.25]).flat for row in strips(figure, 1, 1)
    )
    _draw_chain(chain.subplots())
    bars = comparison.subplots()
    course_axes, scatter_axes = (part.subplots(2, 2, sharex=True, sharey=True).ravel() for part in (courses, scatter))
    fitted = fitted_courses(data, results.diagnostics("sum159", "dlmra")["diagnostics"][0])
    tables = {
        "b": plot_experiments(course_axes, "b", data, fitted, xlabel="Day", ylabel="Proportion"),
        "c": plot_bars(bars, rates, [GREY, BLUE]),
        "d": plot_estimates_by_points(scatter_axes, "d", parameters, true_limit=1.05, limit=2.05),
    }
    letter(bars, "c", "Rates (1 stem, 2 basal, 3 luminal)")
    bars.set_ylabel("Rate per day")
    bars.legend(loc="upper left")
    scatter_axes[-1].legend(loc="center left", bbox_to_anchor=(1, 0.5), markerscale=2.5, handletextpad=0)
    for axes, quantity in ((course_axes, "Proportion"), (scatter_axes, "Estimate")):
        for ax in axes:
            ax.set_ylabel(quantity)
            ax.label_outer()

    sum159 = measured(_sum159_claims, rates.set_axis(["true_weight", "weight"], axis=1))
    return Output(by_panel(**tables), figure, sum159 | measured(_random_claims, parameters))


def _draw_chain(ax: Axes) -> None:
    labels = {(target, source): f"{SUM159[target, source]:.2f}" for target, source in np.ndindex(3, 3)}
    draw_network(ax, SUM159_STATES, SUM159, positions=layout(SUM159 > 0) * ROOMY, labels=labels)
    for name in ax.texts[-3:]:
        name.set_fontsize(6)
    letter(ax, "a", "SUM159: daily transition probabilities")


def _sum159_claims(rates: pd.DataFrame) -> Claims:
    classes = np.sign(rates) * (rates.abs() > NEGLIGIBLE)
    return {"sum159": Measurement((classes["weight"] == classes["true_weight"]).all())}


def _random_claims(parameters: pd.DataFrame) -> Claims:
    exact = parameters.query("noise == 0")
    exact = exact.assign(error=(exact["weight"] - exact["true_weight"]).abs())
    errors = exact.groupby(["points", "replicate"])["error"].max().groupby("points").median()
    sparse, dense = errors.iloc[0], errors.iloc[1:].max()
    return {
        "three_points": Measurement(sparse > CLOSE, note=f"The median network's largest error is {sparse:.2g}."),
        "more_points": Measurement(dense < CLOSE, note=f"The median network's largest error is at most {dense:.2g}."),
    }
