"""Figs. S1-S5: more on the random networks of Fig. 2."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from netcourse.plots.layout import layout
from netcourse.plots.network import draw_network
from netcourse.plots.style import PALETTE, letter, page
from pipeline.results import Measurement, Output, Results
from study_a.diagrams import ROOMY, draw_jacobian, draw_productions
from study_a.estimates import accuracies, by_network, by_panel, named_parameters, oscillates, over_networks
from study_a.panels import course_table, noise_label, noise_style, plot_accuracies, plot_estimates, strips

_SIZE_BIN = 0.4


def _fits(results: Results, design: str, **key: Any) -> pd.DataFrame:
    fits = named_parameters(results, "random", design=design, method="dlmra", **key)
    return fits.assign(right=np.sign(fits["weight"]) == np.sign(fits["true_weight"]))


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
        for level, line in table.groupby("noise"):
            ax.plot(line["size"], line["right"], **noise_style(level))
        ax.set(xlabel="Size of the true weight", xlim=(0, 2), ylim=(0.35, 1.02))
        letter(ax, panel, f"{points} points")
        tables[panel] = table
    bottom.axes[0].set_ylabel("Right sign")
    ax.legend(loc="lower right")

    noisy = edges.query("noise > 0")
    large, small = (noisy["right"][side].mean() for side in (noisy["size"] > 1, noisy["size"] < 1))
    claim = Measurement(large > small, note=f"{large:.3f} above a size of 1.2, and {small:.3f} below 0.8.")
    return Output(by_panel(**tables), figure, {"larger_is_easier": claim})


def oscillators(results: Results) -> Output:
    """Fig. S3: Fig. 2e and 2f for the networks with damped oscillations."""
    figure, tables, claims = page(2.6), {}, {}
    for ax, panel, design in zip(figure.subplots(1, 2, sharey=True), "ab", ("two", "three"), strict=True):
        fits, oscillating = _fits(results, design), oscillates(results, design)
        chosen = fits[fits["replicate"].map(oscillating)]
        everything = plot_accuracies(ax, accuracies(fits), linestyle=":", marker="", elinewidth=0, label=None)
        subset = plot_accuracies(ax, accuracies(chosen))
        letter(
            ax, panel, f"{design.capitalize()} nodes: {oscillating.sum()} of {len(oscillating)} networks (dotted: all)"
        )
        tables[panel] = pd.concat([everything.assign(networks="all"), subset.assign(networks="oscillatory")])
        right = fits.query("noise > 0").groupby("replicate")["right"].mean()
        claims[f"similar_{design}"] = over_networks(_excess, right.to_numpy(), oscillating[right.index].to_numpy())
    figure.axes[0].set_ylabel("Balanced sign accuracy")
    figure.axes[0].legend(title="Signal to noise", loc="lower right", ncols=2)
    return Output(by_panel(**tables), figure, claims)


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
        estimate, true = by_network(table)
        claims[f"correct_{100 * level:.0f}"] = over_networks(np.mean, np.sign(estimate) == np.sign(true))
        letter(ax, panel, f"{noise_label(level)}, {table['right'].mean():.0%}")
    axes[0].set_ylabel("Estimate")
    return Output(by_panel(**tables), figure, claims)


def convergence(results: Results) -> Output:
    """Fig. S5: how much the parameters vary among the starts that fit well."""
    fits = results.diagnostics("random", "dlmra", design="three")
    spreads = pd.DataFrame(_variations(fits), columns=["points", "noise", "cv"]).explode("cv").astype(float)
    edges = np.linspace(0, 1.1, 12)
    figure, tables = page(2.1), {}
    axes = figure.subplots(1, 4, sharey=True)
    for ax, panel, (points, table) in zip(axes, "abcd", spreads.groupby("points"), strict=False):
        drawn = []
        for level, values in table.groupby("noise")["cv"]:
            share = np.histogram(values.clip(upper=1.05), edges)[0] / len(values)
            centres = (edges[1:] + edges[:-1]) / 2
            ax.plot(centres, share, markersize=2.5, linewidth=0.8, **noise_style(level))
            drawn.append(pd.DataFrame({"points": points, "noise": level, "cv": centres, "share": share}))
        ax.set(xlabel="Coefficient of variation", ylim=(-0.02, 1.02))
        ax.set_xticks([0, 0.5, 1.05], ["0", "0.5", "> 1"])
        letter(ax, panel, f"{points:.0f} points")
        tables[panel] = pd.concat(drawn)
    axes[0].set_ylabel("Share of parameters")
    ax.legend(loc="upper right")
    small = (spreads["cv"] < edges[1]).mean()
    return Output(
        by_panel(**tables), figure, {"peak_at_zero": Measurement(small > 0.5, note=f"{small:.0%} are below 0.1.")}
    )


def _variations(fits: pd.DataFrame) -> Iterator[tuple[int, float, Any]]:
    """The paper keeps the starts whose SSE is below 1e-4 or below twice the least."""
    for points, level, diagnostics in fits[["points", "noise", "diagnostics"]].to_numpy():
        starts = diagnostics["starts"]
        errors = np.array([start["sse"] for start in starts])
        parameters = np.array([np.column_stack([s["basal"], s["stimulus"], s["weight"]]).ravel() for s in starts])
        good = parameters[errors < max(1e-4, 2 * errors.min())]
        if len(good) > 1:
            yield points, level, good.std(axis=0, ddof=1) / np.abs(good.mean(axis=0))
