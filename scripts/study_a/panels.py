"""The kinds of panel that recur in paper A. Each draws on Axes, and returns the numbers that it drew."""

from collections.abc import Iterable, Sequence
from typing import Any, Literal

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure, SubFigure
from matplotlib.lines import Line2D
from matplotlib.patches import Rectangle

from netcourse.core.courses import Course, TimeCourses
from netcourse.plots.style import BLACK, BLUE, GREEN, MARKERS, ORANGE, PALETTE, letter

_NOISE_COLOURS = {0.1: BLUE, 0.2: GREEN, 0.5: ORANGE}


def strips(figure: Figure, *heights: float) -> list[SubFigure]:
    """Rows of these relative heights, each with its own columns."""
    return list(figure.subfigures(len(heights), squeeze=False, height_ratios=heights).flat)


def noise_label(level: float) -> str:
    """The paper's name for a noise level, which is its signal-to-noise ratio.

    >>> noise_label(0), noise_label(0.2)
    ('No noise', '5:1')
    """
    return f"{1 / level:,.0f}:1" if level else "No noise"


def noise_style(level: Any, **changes: Any) -> dict[str, Any]:
    """The colour, marker and label that a noise level has in every figure."""
    marker = dict(zip(_NOISE_COLOURS, MARKERS[1:], strict=False)).get(level, MARKERS[0])
    return {"color": _NOISE_COLOURS.get(level, BLACK), "marker": marker, "label": noise_label(level)} | changes


def by_noise(levels: Iterable[float]) -> dict[str, Any]:
    """seaborn's keywords for a series of each noise level, in its usual colour and marker."""
    styles = {level: noise_style(level) for level in sorted(set(levels))}
    return {
        "hue": "noise",
        "palette": {level: style["color"] for level, style in styles.items()},
        "markers": [style["marker"] for style in styles.values()],
        "legend": False,
    }


def noise_legend(ax: Axes, levels: Iterable[float], line: Literal["-", ""] = "-", **placement: Any) -> None:
    """Name the series of `by_noise`."""
    ax.legend(
        handles=[Line2D([], [], linestyle=line, **noise_style(level)) for level in sorted(set(levels))], **placement
    )


def plot_course(
    ax: Axes, nodes: Sequence[str], course: Course, line: Course | None = None, markersize: float = 2.5
) -> pd.DataFrame:
    """Each node's samples as dots, joined by a thin line or else set against another course, such as a fit."""
    curve = line or course
    for position, node in enumerate(nodes):
        colour = PALETTE[position]
        ax.plot(curve.times, curve.mean[:, position], color=colour, linewidth=1.0 if line else 0.5)
        ax.plot(
            course.times, course.mean[:, position], MARKERS[position], color=colour, markersize=markersize, label=node
        )
    drawn = {"data": course} | ({"fit": line} if line else {})
    return pd.concat(course_table(nodes, one).assign(series=series) for series, one in drawn.items())


def course_table(nodes: Sequence[str], course: Course) -> pd.DataFrame:
    """A row for each node at each time."""
    wide = pd.DataFrame(course.mean, columns=list(nodes)).assign(experiment=course.name, time=course.times)
    return wide.melt(["experiment", "time"], var_name="node")


def plot_experiments(
    axes: Sequence[Axes], panel: str, data: TimeCourses, fitted: Sequence[Course] = (), **labels: str
) -> pd.DataFrame:
    """A course an Axes, under its name. `labels` are the xlabel of all and the ylabel of the first."""
    tables = []
    lines: Sequence[Course | None] = fitted or [None for _ in axes]
    for ax, course, line in zip(axes, data.courses, lines, strict=True):
        tables.append(plot_course(ax, data.nodes, course, line))
        ax.set(xlabel=labels["xlabel"], title=course.name)
    axes[0].set_ylabel(labels["ylabel"])
    axes[-1].legend(loc="center left", bbox_to_anchor=(1, 0.5), handletextpad=0)
    letter(axes[0], panel)
    return pd.concat(tables)


def plot_estimates(ax: Axes, parameters: pd.DataFrame, true_limit: float, limit: float) -> pd.DataFrame:
    """Estimated against true values by noise level. The quadrants of the right sign are shaded."""
    for side in (1, -1):
        ax.add_patch(Rectangle((0, 0), side * true_limit, side * limit, color="#E9E9E9", linewidth=0, zorder=0))
    for level, fits in parameters.groupby("noise"):
        style = noise_style(level, markersize=1.5, markeredgewidth=0, zorder=3 - fits["noise"].iloc[0])
        ax.plot(fits["true_weight"], fits["weight"], linestyle="", rasterized=True, **style)
    ax.set(xlim=(-true_limit, true_limit), ylim=(-limit, limit), xlabel="True value")
    return parameters[["replicate", "points", "noise", "parameter", "true_weight", "weight"]]


def plot_estimates_by_points(
    axes: Sequence[Axes], panel: str, parameters: pd.DataFrame, true_limit: float, limit: float
) -> pd.DataFrame:
    """`plot_estimates` for each number of time points."""
    tables = []
    for ax, (points, fits) in zip(axes, parameters.groupby("points"), strict=False):
        tables.append(plot_estimates(ax, fits, true_limit, limit))
        ax.set_title(f"{points} points")
    letter(axes[0], panel)
    return pd.concat(tables)


def plot_accuracies(ax: Axes, table: pd.DataFrame, **style: Any) -> pd.DataFrame:
    """The table of `accuracies`, a line a noise level, with one standard error."""
    for level, cells in table.groupby("noise"):
        line = noise_style(level, elinewidth=0.6, capsize=0) | style
        ax.errorbar(cells["points"], cells["accuracy"], cells["standard_error"], **line)
    ax.set(xticks=table["points"].unique(), xlabel="Time points", ylim=(0.45, 1.02))
    return table
