"""Diagrams of signed, directed networks. Matrices have a row a target and a column a source."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Circle, FancyArrowPatch
from matplotlib.path import Path

from netcourse.core.arrays import Bools, Floats
from netcourse.plots.layout import direction, layout
from netcourse.plots.style import ACTIVATING, BLACK, GREY, INHIBITING

NODE_RADIUS = 0.22
"""In the units of `layout`, where neighbours are 1 apart."""

_GAP = 0.035  # between a node and the end of an edge
_LABEL_OFFSET = np.array([11, 7])  # points; text is wider than it is high
_ALONG = np.linspace(0, 1, 101)[:, np.newaxis]


def draw_network(
    ax: Axes,
    names: Sequence[str],
    weight: Floats,
    *,
    positions: Floats | None = None,
    dashed: Bools | None = None,
    grey: Bools | None = None,
    widths: Floats | None = None,
    labels: Mapping[tuple[int, int], str] | None = None,
) -> Axes:
    """Draw every edge whose weight is not 0: an arrow if positive, a bar if negative, a black arrow if NaN.

    Args:
        positions: From `layout`, so that several diagrams can share them.
        dashed, grey: The edges to draw so.
        widths: Each edge's line width, in points.
        labels: Text beside an edge, by (target, source).
    """
    drawn = weight != 0
    positions = layout(drawn) if positions is None else positions
    for target, source in np.argwhere(drawn).tolist():
        edge = target, source
        if source == target:
            curve, side = _self_loop(positions[source], positions.mean(axis=0))
        else:
            curve, side = _link(positions, source, target, reciprocal=bool(drawn[source, target]))
        style: dict[str, Any] = {"linewidth": 1.0 if widths is None else widths[edge]}
        style |= {"color": GREY} if grey is not None and grey[edge] else {}
        draw_edge(ax, curve, weight[edge], dashed=dashed is not None and bool(dashed[edge]), **style)
        if labels and edge in labels:
            middle, offset = tuple(curve[len(curve) // 2]), tuple(side * _LABEL_OFFSET)
            ax.annotate(labels[edge], middle, offset, textcoords="offset points", ha="center", va="center")
    for name, position in zip(names, positions, strict=True):
        ax.add_patch(Circle(tuple(position), NODE_RADIUS, facecolor="#F2F2F2", edgecolor=GREY, linewidth=0.6, zorder=2))
        ax.text(position[0], position[1], name, ha="center", va="center", zorder=3, parse_math=False)
    margin = NODE_RADIUS + (0.3 if drawn.diagonal().any() else 0.06) + (0.2 if labels else 0)
    (left, bottom), (right, top) = positions.min(axis=0) - margin, positions.max(axis=0) + margin
    ax.set(xlim=(left, right), ylim=(bottom, top), aspect="equal")
    ax.set_axis_off()
    return ax


def draw_edge(ax: Axes, curve: Floats, sign: float, dashed: bool = False, **style: Any) -> None:
    """A line along points of shape (points, 2) that ends in an arrow or, for a negative sign, a bar."""
    style = {"color": ACTIVATING if sign > 0 else INHIBITING if sign < 0 else BLACK, "linewidth": 1.0, **style}
    head = "|-|, widthA=0, widthB=0.4" if sign < 0 else "-|>, head_length=0.55, head_width=0.25"
    ax.plot(*curve[: max(2, len(curve) - 2)].T, linestyle=(0, (2, 1.5)) if dashed else "-", zorder=1, **style)
    # The head is a patch of its own, so that it stays solid on a dashed line.
    tip = Path(curve[[max(-5, -len(curve)), -1]])
    ax.add_patch(FancyArrowPatch(path=tip, arrowstyle=head, mutation_scale=7, zorder=1, **style))


def _link(positions: Floats, source: int, target: int, reciprocal: bool) -> tuple[Floats, Floats]:
    """The curve between two nodes' rims, and the direction in which its label stands.

    It bends no more than it must to clear other nodes. Opposite edges bend apart, each to its own left.
    """
    start, step = positions[source], positions[target] - positions[source]
    left = np.array([-step[1], step[0]]) / np.linalg.norm(step)
    bulges = np.array([0.13, 0.26, 0.4, 0.55] if reciprocal else [0, 0.15, -0.15, 0.3, -0.3, 0.45, -0.45])
    curves = start + _ALONG * step + bulges[:, np.newaxis, np.newaxis] * 4 * _ALONG * (1 - _ALONG) * left
    room = np.linalg.norm(curves[:, :, np.newaxis] - positions, axis=3) - NODE_RADIUS - _GAP
    best = np.delete(room, [source, target], axis=2).min(axis=(1, 2), initial=_GAP).argmax()
    outside = (room[best][:, [source, target]] > 0).all(axis=1)
    return curves[best, outside], left


def _self_loop(node: Floats, centre: Floats) -> tuple[Floats, Floats]:
    """A loop that faces away from the centre, and the direction in which its label stands."""
    away = np.arctan2(*(node - centre)[::-1])
    outward = direction(np.array([away]))[0]
    circle = node + 1.5 * NODE_RADIUS * outward + 0.7 * NODE_RADIUS * direction(away + np.pi * (1 - 2 * _ALONG[:, 0]))
    outside = np.linalg.norm(circle - node, axis=1) > NODE_RADIUS + _GAP
    return circle[outside], outward
