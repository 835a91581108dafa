"""Measurements against the fitted curves, as a figure for a paper."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from rich.cells import cell_len

from netcourse.core.courses import Course, TimeCourses
from netcourse.core.errors import InputError, unknown
from netcourse.core.network import Network
from netcourse.plots.labels import literal, wrapped
from netcourse.plots.style import DOUBLE_COLUMN, MARKERS, PALETTE, SINGLE_COLUMN, new_figure, styled
from netcourse.report.curves import Curve, fit_curves, in_natural_order, titles

MOST_PANELS = 48
_USUAL_NODES = 12
_PANEL_WIDTH, _PANEL_HEIGHT, _TITLE_LINE = 1.7, 1.4, 0.13  # inches
_MOST_POINTS = 12  # replicates; of more, the mean and the quartiles are drawn


def plot_fit(
    network: Network,
    nodes: str | Sequence[str] | None = None,
    *,
    experiments: str | Sequence[str] | None = None,
    width: float | None = None,
    pyplot: bool = True,
) -> Figure:
    """A panel for each node, with its measurements, fitted curves and 90 % bands in every experiment.

    Args:
        nodes: By default all or, of over 12, those with the most called edges.
        experiments: By name; all by default. Past eight, colours cannot be told apart, so a node gets more panels.
        width: In inches. By default a journal's one column, or two for over two panels.
        pyplot: Whether a notebook or `plt.show` is to show the figure.
    """
    if (data := network.data) is None:
        raise InputError("This network has no data to plot. Get the network from netcourse.infer.")
    named = _experiments(data, experiments)
    groups = [named[first : first + len(PALETTE)] for first in range(0, len(named), len(PALETTE))]
    positions = _nodes(network, data, nodes, min(_USUAL_NODES, max(MOST_PANELS // len(groups), 1)))
    if (panels := len(positions) * len(groups)) > MOST_PANELS:
        raise InputError(
            f"That makes {panels} panels, and a figure holds {MOST_PANELS}. Name fewer nodes or experiments."
        )
    courses = [course for _, course in named]
    curves = dict(zip(courses, fit_curves(network, courses), strict=False))
    text = literal([*data.nodes, *(title for title, _ in named), data.time_unit])
    width = width or (SINGLE_COLUMN if panels <= 2 else DOUBLE_COLUMN)
    columns = int(np.clip(width // _PANEL_WIDTH, 1, len(positions)))
    rows = -(-len(positions) // columns)
    longest = max(cell_len(line) for title, _ in named for line in wrapped(title, 40))
    keys = int(np.clip(width // (0.6 + 0.062 * longest), 1, len(groups[0])))
    legend_height = 0.15 * -(-len(groups[0]) // keys) * max(len(wrapped(title, 40)) for title, _ in named)
    panel_height = _PANEL_HEIGHT + _TITLE_LINE * max(len(wrapped(data.nodes[node])) - 1 for node in positions)
    with styled():
        figure = new_figure(width, len(groups) * (rows * panel_height + 0.25 + legend_height), pyplot)
        for part, group in zip(figure.subfigures(len(groups), squeeze=False)[:, 0], groups, strict=True):
            for panel, node in enumerate(positions):
                ax = part.add_subplot(rows, columns, panel + 1)
                for number, (_, course) in enumerate(group):
                    _draw_course(ax, course, curves.get(course), node, number)
                ax.set_title("\n".join(wrapped(data.nodes[node])), **text)
                ax.locator_params(nbins=4)
                if panel >= len(positions) - columns:
                    ax.set_xlabel(f"Time ({data.time_unit})" if data.time_unit else "Time", **text)
                if panel % columns == 0:
                    ax.set_ylabel("Level (log)" if data.scale == "log" else "Level")
            handles = [Line2D([], [], ls="-" if curves else "", **_look(number)) for number in range(len(group))]
            legend = part.legend(handles, ["-"] * len(group), loc="outside lower center", ncols=keys)
            # Set afterwards, since a legend drops a label that begins with an underscore.
            for label, (title, _) in zip(legend.get_texts(), group, strict=True):
                label.set(text="\n".join(wrapped(title, 40)), **text)
    return figure


def _experiments(data: TimeCourses, wanted: str | Sequence[str] | None) -> list[tuple[str, Course]]:
    courses = in_natural_order(data)
    named = list(zip(titles(courses), courses, strict=True))
    if not wanted:
        return named
    chosen = []
    for name in [wanted] if isinstance(wanted, str) else wanted:
        if not (found := [(title, course) for title, course in named if name in (title, course.name)]):
            raise unknown("experiment", name, dict(named))
        chosen += found
    return list(dict.fromkeys(chosen))


def _nodes(network: Network, data: TimeCourses, wanted: str | Sequence[str] | None, usual: int) -> list[int]:
    if wanted is not None and len(wanted):
        return [data.index(node) for node in ([wanted] if isinstance(wanted, str) else wanted)]
    degree = network.called.sum(axis=0) + network.called.sum(axis=1)
    return sorted(np.argsort(-degree, kind="stable")[:usual].tolist())


def _look(number: int) -> dict[str, Any]:
    return {"color": PALETTE[number], "marker": MARKERS[number], "markersize": 3, "markeredgewidth": 0}


def _draw_course(ax: Axes, course: Course, curve: Curve | None, node: int, number: int) -> None:
    """The axes take in the points and the curve. A band, which may have no end, does not widen them."""
    values, colour = course.values[:, :, node], PALETTE[number]
    if len(values) <= _MOST_POINTS:
        ax.plot(np.tile(course.times, len(values)), values.ravel(), linestyle="", **_look(number))
    elif (seen := course.counts[:, node] > 0).any():
        ax.vlines(course.times[seen], *np.nanquantile(values[:, seen], [0.25, 0.75], axis=0), color=colour, lw=0.6)
        ax.plot(course.times, course.mean[:, node], linestyle="", **_look(number))
    if curve:
        ax.plot(curve.times, curve.fit[:, node], color=colour, linewidth=1)
        limits = ax.dataLim.frozen()
        reach = 3 * (limits.height or 1)
        ends = np.clip([curve.lower[:, node], curve.upper[:, node]], limits.y0 - reach, limits.y1 + reach)
        ax.fill_between(curve.times, *ends, color=colour, alpha=0.15, linewidth=0)
        ax.dataLim.set(limits)
