"""Network diagrams with the paper's labels and inputs."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from netcourse.core.arrays import Bools, Floats
from netcourse.models._design import node_names
from netcourse.plots.layout import layout
from netcourse.plots.network import NODE_RADIUS, draw_edge, draw_network
from netcourse.plots.style import GREEN
from study_a.estimates import typeset

ROOMY = 1.7
"""Spreads a layout so that the labels of opposite edges fit inside a triangle."""

PRODUCTION_SIDES = {2: [(90, 270), (90, 270)], 3: [(175, 5), (55, 245), (125, 295)]}
"""By the number of nodes, the directions in degrees from which each node's stimulus and basal production arrive."""


def draw_jacobian(ax: Axes, weight: Floats, absent: Bools | None = None) -> Floats:
    """A network with each edge labelled F_ij, and any `absent` ones dashed in grey. Gives the nodes' positions."""
    size = len(weight)
    if absent is not None:
        weight = np.where(absent, np.nan, weight)
    positions = layout(weight != 0) * (ROOMY if size > 2 else 1.1)
    labels = {(target, source): typeset(f"F{target + 1}{source + 1}") for target, source in np.ndindex(size, size)}
    draw_network(ax, node_names(size), weight, positions=positions, dashed=absent, grey=absent, labels=labels)
    return positions


def draw_input(ax: Axes, node: Floats, degrees: float, label: str, sign: float = 1, **style: Any) -> None:
    """An edge from outside the network, arriving from this direction. The Axes grows to hold it."""
    outward = np.array([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))])
    reach = np.linspace(NODE_RADIUS + 0.35, NODE_RADIUS + 0.04, 30)[:, np.newaxis]
    draw_edge(ax, node + reach * outward, sign, **{"color": GREEN, **style})
    text = node + (NODE_RADIUS + 0.5 + 0.12 * abs(outward[0])) * outward
    ax.text(text[0], text[1], label, ha="center", va="center")
    extent = np.array([0.25, 0.12])
    corners = np.array([text - extent, text + extent, *np.transpose([ax.get_xlim(), ax.get_ylim()])])
    (left, bottom), (right, top) = corners.min(axis=0), corners.max(axis=0)
    ax.set(xlim=(left, right), ylim=(bottom, top))


def draw_productions(ax: Axes, positions: Floats) -> None:
    """The basal and stimulated production of every node, clear of its self-loop."""
    for number, (node, sides) in enumerate(zip(positions, PRODUCTION_SIDES[len(positions)], strict=True), 1):
        for degrees, kind in zip(sides, ("ex", "b"), strict=True):
            draw_input(ax, node, degrees, typeset(f"S{number},{kind}"))
