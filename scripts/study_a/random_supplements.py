"""Figs. S1-S5: more on the random networks of Fig. 2."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import seaborn as sns

from netcourse.plots.layout import layout
from netcourse.plots.network import draw_network
from netcourse.plots.style import PALETTE, letter, page
from pipeline.claims import Claims, gain
from pipeline.results import Measurement, Output, Results
from study_a.diagrams import ROOMY, draw_jacobian, draw_productions
from study_a.estimates import (
    accuracies,
    by_network,
    by_panel,
    measured,
    named_parameters,
    oscillates,
    over_networks,
    sign_scores,
    with_right,
)
from study_a.panels import by_noise, course_table, noise_label, noise_legend, plot_accuracies, plot_estimates, strips

_SIZE_BIN = 0.4
_LINES = {"style": "noise", "dashes": False, "markeredgewidth": 0, "errorbar": None}


def _fits(results: Results, design: str, **key: Any) -> pd.DataFrame:
    return with_right(named_parameters(results, "random", design=design, method="dlmra", **key))


def edge_sizes(results: Results, design: str) -> Output:
    """Figs. S1 and S2: the model, its courses, and how a weight's size bears on its sign being found."""
    edges = _fits(results, design, kind="edge")
    figure = page(5.2)
    top, bottom = strips(figure, 1.7, 1)
    diagram, courses = top.subplots(1, 2)
    draw_productions(diagram, draw_jacobian(diagram, np.full((edges["target"].nunique(),) * 2, np.nan)))
    letter(diagram, "a", "Model")

    vehicles = []
    for key, data in results.cases("random", exact=True, design=design, points=edges["points"].max()):
        vehicle = data.courses[0]
        courses.set_prop_cycle(color=PALETTE[: len(data.nodes)])
        lines = courses.plot(vehicle.times, vehicle.mean, linewidth=0.5, alpha=0.7)
        vehicles.append(course_table(data.nodes, vehicle).assign(replicate=key["replicate"]))
    courses.legend(lines, data.nodes, loc="center left", bbox_to_anchor=(1, 0.5))
    courses.set(xlabel="Time", ylabel="Activity")
    letter(courses, "b", "Vehicle courses of all networks")

    edges["size"] = ((edges["true_weight"].abs() // _SIZE_BIN + 0.5) * _SIZE_BIN).round(9)
    shares = edges.groupby(["points", "noise", "size"])["right"].mean().reset_index()
    tables = {"b": pd.concat(vehicles)}
    for ax, panel, (points, table) in zip(
        bottom.subplots(1, 4, sharey=True), "cdef", shares.groupby("points"), strict=False
    ):
        sns.lineplot(table, x="size", y="right", markersize=4.2, ax=ax, **_LINES, **by_noise(table["noise"]))
        ax.set(xlabel="Size of the true weight", xlim=(0, 2), ylim=(0.35, 1.02))
        letter(ax, panel, f"{points} points")
        tables[panel] = table
    bottom.axes[0].set_ylabel("Right sign")
    noise_legend(ax, edges["noise"], loc="lower right")
    return Output(by_panel(**tables), figure, measured(_size_claims, edges.query("noise > 0")))


def _size_claims(edges: pd.DataFrame) -> Claims:
    large, small = (
        with_right(edges[side]).groupby("replicate")["right"].mean() for side in (edges["size"] > 1, edges["size"] < 1)
    )
    return {"larger_is_easier": gain(large - small, "The share of right signs above a size of 1.2 less that below 0.8")}


def oscillators(results: Results) -> Output:
    """Fig. S3: Fig. 2e and 2f for the networks with damped oscillations."""
    figure, tables = page(2.6), {}
    claims: Claims = {}
    for ax, panel, design in zip(figure.subplots(1, 2, sharey=True), "ab", ("two", "three"), strict=True):
        fits, oscillating = _fits(results, design), oscillates(results, design)
        chosen = fits[fits["replicate"].map(oscillating)]
        everything = plot_accuracies(ax, accuracies(fits), linestyle=":", marker="", elinewidth=0, label=None)
        subset = plot_accuracies(ax, accuracies(chosen))
        letter(
            ax, panel, f"{design.capitalize()} nodes: {oscillating.sum()} of {len(oscillating)} networks (dotted: all)"
        )
        tables[panel] = pd.concat([everything.assign(networks="all"), subset.assign(networks="oscillatory")])
        claims |= measured(partial(_similar, design=design, oscillating=oscillating), fits.query("noise > 0"))
    figure.axes[0].set_ylabel("Balanced sign accuracy")
    figure.axes[0].legend(title="Signal to noise", loc="lower right", ncols=2)
    return Output(by_panel(**tables), figure, claims)


def _similar(fits: pd.DataFrame, design: str, oscillating: pd.Series[bool]) -> Claims:
    right = with_right(fits).groupby("replicate")["right"].mean()
    return {f"similar_{design}": over_networks(_excess, right.to_numpy(), oscillating[right.index].to_numpy())}


def _excess(values: Any, chosen: Any) -> float:
    return float(values[chosen].mean() - values.mean()) if chosen.any() else 0.0


def hidden_node(results: Results) -> Output:
    """Fig. S4: two nodes of each three-node network, fitted alone."""
    fits = _fits(results, "hidden", points=11)
    figure = page(1.95)
    diagram, *axes = figure.subplots(1, 5, width_ratios=[1.25, 1, 1, 1, 1])
    unseen = np.array([[False, False, True]] * 2 + [[True] * 3])
    positions = layout(unseen) * ROOMY
    draw_network(diagram, ["x1", "x2", "?"], np.full((3, 3), np.nan), positions=positions, dashed=unseen, grey=unseen)
    letter(diagram, "a", "x3 is hidden")
    tables, claims = {}, {}
    for ax, panel, (_, table) in zip(axes, "bcde", fits.groupby("noise"), strict=False):
        level = table["noise"].iloc[0]
        tables[panel] = plot_estimates(ax, table, true_limit=2.1, limit=10.5)
        claims[f"correct_{100 * level:.0f}"] = sign_scores(_share_right, *by_network(table))
        letter(ax, panel, f"{noise_label(level)}, {table['right'].mean():.0%}")
    axes[0].set_ylabel("Estimate")
    return Output(by_panel(**tables), figure, claims)


def _share_right(estimate: Any, true: Any) -> float:
    return float(np.mean(np.sign(estimate) == np.sign(true)))


def convergence(results: Results) -> Output:
    """Fig. S5: how much the parameters vary among the starts that fit well."""
    fits = results.diagnostics("random", "dlmra", design="three")
    spreads = pd.DataFrame(_variations(fits), columns=["points", "noise", "cv"]).explode("cv").astype(float)
    edges = np.linspace(0, 1.1, 12)
    centres = (edges[1:] + edges[:-1]) / 2
    bins = pd.cut(spreads["cv"].clip(upper=1.05), edges.tolist(), right=False, labels=centres.tolist())
    by_bin = spreads.assign(cv=bins).groupby(["points", "noise"])["cv"].value_counts(normalize=True)
    shares = by_bin.sort_index().rename("share").reset_index().astype(float)
    figure, tables = page(2.1), {}
    axes = figure.subplots(1, 4, sharey=True)
    for ax, panel, (points, table) in zip(axes, "abcd", shares.groupby("points"), strict=False):
        sns.lineplot(table, x="cv", y="share", markersize=3, linewidth=0.8, ax=ax, **_LINES, **by_noise(table["noise"]))
        ax.set(xlabel="Coefficient of variation", ylim=(-0.02, 1.02))
        ax.set_xticks([0, 0.5, 1.05], ["0", "0.5", "> 1"])
        letter(ax, panel, f"{points:.0f} points")
        tables[panel] = table
    axes[0].set_ylabel("Share of parameters")
    noise_legend(ax, shares["noise"], loc="upper right")
    small = (spreads["cv"] < edges[1]).mean()
    peak = Measurement(small > 0.5, note=f"{small:.0%} are below 0.1.", trivial=(True, True))  # neither ever varies
    return Output(by_panel(**tables), figure, {"peak_at_zero": peak})


def _variations(fits: pd.DataFrame) -> Iterator[tuple[int, float, Any]]:
    """The paper keeps the starts whose SSE is below 1e-4 or below twice the least."""
    for points, level, diagnostics in fits[["points", "noise", "diagnostics"]].to_numpy():
        starts = diagnostics["starts"]
        errors = np.array([start["sse"] for start in starts])
        parameters = np.array([np.column_stack([s["basal"], s["stimulus"], s["weight"]]).ravel() for s in starts])
        good = parameters[errors < max(1e-4, 2 * errors.min())]
        if len(good) > 1:
            yield points, level, good.std(axis=0, ddof=1) / np.abs(good.mean(axis=0))
