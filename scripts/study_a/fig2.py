"""Fig. 2: random networks of two and three nodes."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from netcourse.plots.network import draw_network
from netcourse.plots.style import letter, page
from pipeline.results import Measurement, Output, Results
from study_a.diagrams import draw_input
from study_a.estimates import accuracies, by_panel, named_parameters, oscillates, over_networks, typeset
from study_a.panels import noise_label, plot_accuracies, plot_course, plot_estimates_by_points, strips


def build(results: Results) -> Output:
    fits = {
        panel: named_parameters(results, "random", design=design, method="dlmra")
        for panel, design in (("e", "two"), ("f", "three"))
    }
    scores = {panel: accuracies(table) for panel, table in fits.items()}
    scores["g"] = accuracies(named_parameters(results, "random", method="mra-dynamic", kind="edge"))

    figure = page(7.6)
    examples, middle, summary = strips(figure, 1, 2.2, 1.4)
    diagram, *courses = examples.subplots(1, 5, width_ratios=[1.7, 1, 1, 1, 1])
    _draw_connections(diagram)
    tables = {"b": _plot_noise_levels(courses, results)}
    rows = middle.subplots(2, 4, sharex=True, sharey=True)
    for axes, panel, table in zip(rows, "cd", fits.values(), strict=True):
        tables[panel] = plot_estimates_by_points(axes, panel, table, true_limit=2.1, limit=10.5)
        axes[0].set_ylabel(f"Estimate, {table['target'].nunique()} nodes")
    for ax in rows[0]:
        ax.set_xlabel("")

    titles = {"e": "DL-MRA, 2 nodes", "f": "DL-MRA, 3 nodes", "g": "Dynamic MRA, 3 nodes"}
    for ax, (panel, title) in zip(summary.subplots(1, 3, sharey=True), titles.items(), strict=True):
        tables[panel] = plot_accuracies(ax, scores[panel])
        letter(ax, panel, title)
    summary.axes[0].legend(title="Signal to noise", loc="lower right", ncols=2, columnspacing=1)
    summary.axes[0].set_ylabel("Balanced sign accuracy")
    claims = _cell_claims(scores) | _trend_claims(scores)
    for design in ("two", "three"):
        claims[f"oscillatory_{design}"] = over_networks(np.mean, oscillates(results, design).to_numpy())
    return Output(by_panel(**tables), figure, claims)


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


def _cell_claims(scores: dict[str, pd.DataFrame]) -> dict[str, Measurement]:
    """Every point of panels e to g, named like f_11_20 for panel f, 11 points and 20 % noise."""
    claims = {
        f"{panel}_{points:.0f}_{100 * noise:.0f}": Measurement(accuracy, error)
        for panel, table in scores.items()
        for noise, points, accuracy, error in table.to_numpy().tolist()
    }
    return claims | {f"worst_{panel}": claims[f"{panel}_3_50"] for panel in "ef"}


def _trend_claims(scores: dict[str, pd.DataFrame]) -> dict[str, Measurement]:
    two, three, dynamic = (
        table.query("noise > 0").pivot(index="noise", columns="points", values="accuracy") for table in scores.values()
    )
    both, ahead = two + three, (three > dynamic).to_numpy()
    return {
        "more_points": Measurement(both.mean(axis=0).is_monotonic_increasing),
        "more_noise": Measurement(both.mean(axis=1).is_monotonic_decreasing),
        "more_nodes": Measurement(three.to_numpy().mean() < two.to_numpy().mean(), note=_means(two, three)),
        "beats_dynamic": Measurement(
            three.to_numpy().mean() > dynamic.to_numpy().mean(),
            note=f"{_means(three, dynamic)} Ahead in {ahead.sum()} of {ahead.size}.",
        ),
    }


def _means(first: pd.DataFrame, second: pd.DataFrame) -> str:
    return f"{first.to_numpy().mean():.3f} against {second.to_numpy().mean():.3f} over the noisy cells."
