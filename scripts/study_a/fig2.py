"""Fig. 2: random networks of two and three nodes."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from netcourse.plots.network import draw_network
from netcourse.plots.style import GREY, letter, page
from pipeline.claims import Claims, gain
from pipeline.results import Measurement, Output, Results
from study_a.diagrams import draw_input
from study_a.estimates import (
    accuracies,
    by_panel,
    measured,
    named_parameters,
    oscillates,
    over_networks,
    typeset,
    with_right,
)
from study_a.panels import noise_label, plot_accuracies, plot_course, plot_estimates_by_points, strips


def build(results: Results, vanishing: float) -> Output:
    fits = {
        panel: named_parameters(results, "random", design=design, method="dlmra")
        for panel, design in (("e", "two"), ("f", "three"))
    }
    fits["g"] = named_parameters(results, "dynamic", kind="edge")
    scores = {panel: accuracies(table) for panel, table in fits.items()}

    figure = page(7.6)
    examples, middle, summary = strips(figure, 1, 2.2, 1.4)
    diagram, *courses = examples.subplots(1, 5, width_ratios=[1.7, 1, 1, 1, 1])
    _draw_connections(diagram)
    tables = {"b": _plot_noise_levels(courses, results)}
    rows = middle.subplots(2, 4, sharex=True, sharey=True)
    for axes, panel, table in zip(rows, "cd", (fits["e"], fits["f"]), strict=True):
        tables[panel] = plot_estimates_by_points(axes, panel, table, true_limit=2.1, limit=10.5)
        axes[0].set_ylabel(f"Estimate, {table['target'].nunique()} nodes")
    for ax in rows[0]:
        ax.set_xlabel("")

    two, three, dynamic = summary.subplots(1, 3, sharey=True)
    tables |= {"e": plot_accuracies(two, scores["e"]), "f": plot_accuracies(three, scores["f"])}
    tables["g"] = _plot_dynamic(dynamic, scores["g"], vanishing)
    for ax, panel, title in zip(summary.axes, "efg", ("DL-MRA, 2", "DL-MRA, 3", "Dynamic MRA, 3"), strict=True):
        letter(ax, panel, f"{title} nodes")
    two.legend(title="Signal to noise", loc="lower right", ncols=2, columnspacing=1)
    two.set_ylabel("Balanced sign accuracy")
    noisy = pd.concat(fits, names=["panel"]).reset_index(level=0).query("noise > @vanishing")
    claims = _cell_claims(scores, vanishing) | measured(_trend_claims, noisy) | _oscillation_claims(results)
    return Output(by_panel(**tables), figure, claims)


def _plot_dynamic(ax: Axes, table: pd.DataFrame, vanishing: float) -> pd.DataFrame:
    """On exact data the equations are singular, so vanishing noise takes the place of no noise."""
    plot_accuracies(ax, table[table["noise"] > vanishing], label=None)
    plot_accuracies(ax, table[table["noise"] == vanishing], label="Vanishing noise")
    plot_accuracies(ax, table[table["noise"] == 0], label="Exact data", color=GREY, linestyle=":", marker="")
    ax.legend(loc="center right", bbox_to_anchor=(1, 0.39), labelspacing=0.2)
    return table


def _draw_connections(ax: Axes) -> None:
    positions = np.array([[-0.55, 0], [0.55, 0]])
    labels = {(0, 0): typeset("Fii"), (0, 1): typeset("Fij"), (1, 0): typeset("Fji")}
    draw_network(ax, "ij", np.array([[np.nan, np.nan], [np.nan, 0]]), positions=positions, labels=labels)
    draw_input(ax, positions[0], 90, typeset("Si,ex"))
    draw_input(ax, positions[0], 270, typeset("Si,b"))
    ax.set_xlim(right=0.85)
    letter(ax, "a", "Edges around node i")


def _plot_noise_levels(axes: list[Axes], results: Results) -> pd.DataFrame:
    tables = []
    cases = results.cases("random", design="two", replicate=0, points=11)
    highest = max(data.courses[0].values.max() for _, data in cases)
    for ax, (key, data) in zip(axes, cases, strict=False):
        tables.append(plot_course(ax, data.nodes, data.courses[0]).assign(noise=key["noise"]))
        ax.set(title=noise_label(key["noise"]), xlabel="Time", ylim=(0, 1.08 * highest))
    axes[0].set_ylabel("Activity")
    axes[-1].legend(loc="center left", bbox_to_anchor=(1, 0.5), handletextpad=0)
    letter(axes[0], "b")
    return pd.concat(tables)


def _cell_claims(scores: dict[str, pd.DataFrame], vanishing: float) -> Claims:
    """Every point of panels e to g, named like f_11_20 for panel f, 11 points and 20 % noise."""
    claims = {}
    for panel, table in scores.items():
        for noise, points, accuracy, error in table.to_numpy().tolist():
            level, note = ("vanishing", f"Noise of {noise:g}") if noise == vanishing else (f"{100 * noise:.0f}", "")
            # A balanced accuracy is 0 without calls, and a half if every call has the same sign.
            claims[f"{panel}_{points:.0f}_{level}"] = Measurement(accuracy, error, note, trivial=(0, 0.5))
    return claims | {f"worst_{panel}": claims[f"{panel}_3_50"] for panel in "ef"}


def _trend_claims(noisy: pd.DataFrame) -> Claims:
    """By each network's share of right signs."""
    fits = with_right(noisy)
    by_points, by_noise = (fits.query("panel != 'g'").pivot_table("right", "replicate", x) for x in ("points", "noise"))
    panels, weights = (rows.pivot_table("right", "replicate", "panel") for rows in (fits, fits.query("kind == 'edge'")))
    losses = -by_noise.diff(axis=1).iloc[:, 1:].rename(columns=lambda level: f"the step to {noise_label(level)}")
    return {
        "more_points": gain(by_points.iloc[:, -1] - by_points.iloc[:, 0], "Right signs with most points less fewest"),
        "more_noise": gain(losses, "Loss of right signs"),
        "more_nodes": gain(panels["e"] - panels["f"], "The share of right signs on 2 nodes less that on 3"),
        "beats_dynamic": gain(weights["f"] - weights["g"], "Its lead in the share of weights with the right sign"),
    }


def _oscillation_claims(results: Results) -> Claims:
    first = oscillates(results, "three", slice(1)).to_numpy()
    claims = {f"oscillatory_{n}": over_networks(np.mean, oscillates(results, n).to_numpy()) for n in ("two", "three")}
    return claims | {"first_eigenvalue": over_networks(np.mean, first, note="Doing the same on our networks")}
