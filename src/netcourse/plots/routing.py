"""Graphviz places the boxes of a diagram and leads lines around them. Lengths are in points, and y runs down."""

from collections.abc import Iterable, Sequence
from itertools import chain

import numpy as np
from pygraphviz import AGraph

from netcourse.core.arrays import Floats

type Pair = tuple[int, int]

HEAD_LENGTH = 8.0
_POINTS_AN_INCH = 72
_RIM = 2  # between a box and the end of a line
_CLEARANCE = 5  # between that rim and a line that passes
_ROOM = 15  # around each box. Graphviz gives up routing unless this exceeds the clearance.
_LANE = 3.5  # from the middle of a route to each of two opposite edges
_MOST_LAYERED = 16  # boxes; layers read like a pathway, but grow too wide for more
_NARROWEST_ROW = 480


def place(sizes: Floats, edges: Sequence[Pair]) -> Floats:
    """The centre of each box, shape (boxes, 2). Those without an edge stand in rows beneath the others."""
    centres, joined = np.zeros_like(sizes), sorted(set(chain(*edges)))
    if joined:
        graph = _graph(sizes, joined, edges, directed=len(joined) <= _MOST_LAYERED)
        if graph.directed:
            graph.graph_attr.update(nodesep=2 * _ROOM / _POINTS_AN_INCH, ranksep=0.6, splines="none")
            graph.layout("dot")
        else:
            graph.graph_attr.update(overlap="vpsc", sep=f"+{_ROOM}", pack=_ROOM // 2, splines="none")
            graph.edge_attr["len"] = (np.median(sizes[joined].sum(axis=1)) / 2 + 2 * _ROOM) / _POINTS_AN_INCH
            graph.layout("neato")
        centres[joined] = [_points(graph.get_node(box).attr["pos"])[0] for box in joined]
        centres[joined] -= (centres - sizes / 2)[joined].min(axis=0)
    width, top = (centres + sizes / 2)[joined].max(axis=0, initial=0)
    if alone := sorted(set(range(len(sizes))) - set(joined)):
        cell = sizes[alone].max(axis=0) + 2 * _ROOM
        width_of_a_square = np.sqrt(len(alone) * cell.prod())
        columns = int(np.clip(max(width, _NARROWEST_ROW, width_of_a_square) // cell[0], 1, len(alone)))
        corner = (width - columns * cell[0]) / 2, top + _ROOM
        centres[alone] = corner + cell * (np.column_stack(np.divmod(np.arange(len(alone)), columns)[::-1]) + 0.5)
    return centres


def route(sizes: Floats, centres: Floats, edges: Sequence[Pair]) -> list[Floats]:
    """The way of each edge, which passes under no box, shape (3 × pieces + 3, 2).

    The first and last points are at the boxes. The others are the control points of a cubic Bézier spline, which
    leaves room for a head at either end.
    """
    if not edges:
        return []
    pairs = sorted({(min(edge), max(edge)) for edge in edges})
    graph = _graph(sizes, range(len(sizes)), pairs, directed=True)
    for box, (x, y) in enumerate(centres):
        graph.get_node(box).attr["pos"] = f"{x},{-y}"
    graph.graph_attr.update(splines="true", esep=f"+{_CLEARANCE}", notranslate="true")
    graph.edge_attr.update(dir="both", arrowsize=HEAD_LENGTH / 11)
    graph.layout("nop2")  # keeps the boxes where they are
    ways = {}
    for first, second in pairs:
        start, end, *spline = _points(graph.get_edge(first, second).attr["pos"])
        ways[first, second] = np.array([start, *spline, end])
        ways[second, first] = ways[first, second][::-1]
    wanted = set(edges)
    return [_aside(ways[edge]) if edge[::-1] in wanted else ways[edge] for edge in edges]


def _graph(sizes: Floats, boxes: Iterable[int], edges: Iterable[Pair], directed: bool) -> AGraph:
    """Boxes go by number, so that Graphviz never reads a user's text."""
    graph = AGraph(directed=directed)
    graph.node_attr.update(shape="box", fixedsize="true", label="")
    for box in boxes:
        width, height = (sizes[box] + 2 * _RIM) / _POINTS_AN_INCH
        graph.add_node(box, width=width, height=height)
    graph.add_edges_from(edges)
    return graph


def _points(position: str) -> Floats:
    """The points of a `pos` attribute, in which a spline's two ends come first.

    >>> _points("s,1,2 e,3,4 5,6").tolist()
    [[1.0, -2.0], [3.0, -4.0], [5.0, -6.0]]
    """
    return np.array([(float(x), -float(y)) for *_, x, y in (point.split(",") for point in position.split())])


def _aside(way: Floats) -> Floats:
    """The way moved to one side, so that the opposite edge has the other."""
    along = np.gradient(way, axis=0)
    along /= np.maximum(np.linalg.norm(along, axis=1, keepdims=True), 1e-9)
    moved: Floats = way + _LANE * along[:, ::-1] * [1, -1]
    return moved
