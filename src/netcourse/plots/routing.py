"""Graphviz places the boxes of a diagram and leads lines around them. Lengths are in points, and y runs down."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain

import numpy as np
from pygraphviz import AGraph

from netcourse.core.arrays import Floats

type Pair = tuple[int, int]

HEAD_LENGTH = 8.0
RIM = 2  # between a box and the end of a line
_POINTS_AN_INCH = 72
_CLEARANCE = 5  # between that rim and a line that passes
_ROOM = 15  # around each box. Graphviz gives up routing unless this exceeds the clearance.
_LANE = 3.5  # from the middle of a route to each of two opposite edges
_MOST_LAYERED = 16  # boxes; layers read like a pathway, but grow too wide for more
_SPARSENESS = 2.3  # the area of a larger diagram, over that of its boxes and their room
_EVENNESS = 0.8  # 0 keeps the springs' spacing, and 1 only their order along each axis
_COLUMN, _NARROWEST_ROW = 360, 480


def place(sizes: Floats, edges: Sequence[Pair], activating: Sequence[Pair]) -> Floats:
    """The centre of each box, shape (boxes, 2). Those without an edge stand in rows beneath the others.

    A loop reads as a pathway with its feedback if those of the edges that are `activating` point forwards.
    """
    centres, joined = np.zeros_like(sizes), sorted(set(chain(*edges)))
    if joined:
        few = len(joined) <= _MOST_LAYERED
        centres[joined] = _in_layers(sizes, joined, edges, activating) if few else _in_a_square(sizes, joined, edges)
        centres[joined] -= (centres - sizes / 2)[joined].min(axis=0)
    width, top = (centres + sizes / 2)[joined].max(axis=0, initial=0)
    if alone := sorted(set(range(len(sizes))) - set(joined)):
        cell = sizes[alone].max(axis=0) + 2 * _ROOM
        width_of_a_square = np.sqrt(len(alone) * cell.prod())
        columns = int(np.clip(max(width, _NARROWEST_ROW, width_of_a_square) // cell[0], 1, len(alone)))
        corner = (width - columns * cell[0]) / 2, top + _ROOM
        centres[alone] = corner + cell * (np.column_stack(np.divmod(np.arange(len(alone)), columns)[::-1]) + 0.5)
    return centres


def _in_layers(sizes: Floats, boxes: list[int], edges: Sequence[Pair], activating: Sequence[Pair]) -> Floats:
    """From the top down or, if that is too wide for a column and this is narrower, from left to right."""
    order = _upstream_first(boxes, [*edges, *activating])
    forwards = [(a, b) if order.index(a) < order.index(b) else (b, a) for a, b in edges]
    gap = 2 * _ROOM / _POINTS_AN_INCH
    down, across = (
        _laid_out(_graph(sizes, boxes, forwards, directed=True), boxes, "dot", rankdir=way, nodesep=gap, ranksep=apart)
        for way, apart in (("TB", 0.6), ("LR", 1))
    )
    return across if np.ptp(down[:, 0]) > max(np.ptp(across[:, 0]), _COLUMN) else down


def _upstream_first(boxes: list[int], edges: Sequence[Pair]) -> list[int]:
    """An order in which few edges point back. One that is listed twice counts twice.

    >>> _upstream_first([0, 1, 2], [(0, 2), (2, 1), (1, 0), (2, 1), (1, 0)])
    [2, 1, 0]
    """
    order: list[int] = []
    while left := [box for box in boxes if box not in order]:
        among = [(source, target) for source, target in edges if source in left and target in left]
        out, into = Counter(source for source, _ in among), Counter(target for _, target in among)
        order.append(min(left, key=lambda box: (into[box] > 0, into[box] - out[box])))
    return order


def _in_a_square(sizes: Floats, boxes: list[int], edges: Sequence[Pair]) -> Floats:
    """Springs alone crowd the boxes around a hub and leave the rest of the page empty, so they are evened out."""
    sprung = _laid_out(_graph(sizes, boxes, edges), boxes, "neato", pack=_ROOM)
    shares = (sprung - sprung.min(axis=0)) / np.maximum(np.ptp(sprung, axis=0), 1)
    ranks = sprung.argsort(axis=0).argsort(axis=0) / (len(boxes) - 1)
    side = np.sqrt(_SPARSENESS * (sizes[boxes] + 2 * _ROOM).prod(axis=1).sum())
    graph = _graph(sizes, boxes, [], side * (_EVENNESS * ranks + (1 - _EVENNESS) * shares))
    return _laid_out(graph, boxes, "nop", overlap="vpsc", sep=f"+{_ROOM}")  # only moves apart those that overlap


def _laid_out(graph: AGraph, boxes: list[int], program: str, **settings: object) -> Floats:
    graph.graph_attr.update(splines="none", **settings)
    graph.layout(program)
    return np.array([_points(graph.get_node(box).attr["pos"])[0] for box in boxes])


def route(sizes: Floats, centres: Floats, edges: Sequence[Pair]) -> list[Floats]:
    """The way of each edge, which passes under no box, shape (3 × pieces + 3, 2).

    The first and last points are at the boxes. The others are the control points of a cubic Bézier spline, which
    leaves room for a head at either end.
    """
    if not edges:
        return []
    pairs = sorted({(min(edge), max(edge)) for edge in edges})
    graph = _graph(sizes, range(len(sizes)), pairs, centres, directed=True)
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


def _graph(
    sizes: Floats, boxes: Iterable[int], edges: Iterable[Pair], centres: Floats | None = None, directed: bool = False
) -> AGraph:
    """Boxes go by number, so that Graphviz never reads a user's text."""
    graph = AGraph(directed=directed)
    graph.node_attr.update(shape="box", fixedsize="true", label="")
    for row, box in enumerate(boxes):
        width, height = (sizes[box] + 2 * RIM) / _POINTS_AN_INCH
        position = {} if centres is None else {"pos": f"{centres[row, 0]},{-centres[row, 1]}"}
        graph.add_node(box, width=width, height=height, **position)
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
