"""What a diagram of a fitted network holds, and where. The report and the figures draw the same scene."""

from dataclasses import dataclass, replace
from itertools import chain
from typing import Literal, NamedTuple

import numpy as np

from netcourse.core.arrays import Bools, Floats
from netcourse.core.errors import InputError, unknown
from netcourse.core.network import Network
from netcourse.io.graphs import linked_pairs, ranked_edges, signs
from netcourse.plots.heads import with_heads_apart
from netcourse.plots.labels import literal, text_width, wrapped
from netcourse.plots.routing import HEAD_LENGTH, Pair, place, route
from netcourse.plots.style import ACTIVATING, INHIBITING

type Kind = Literal["activates", "inhibits", "regulates", "linked"]

FONT_SIZE, LINE_HEIGHT = 12, 14
MOST_NODES, MOST_EDGES = 150, 400
"""Past these, names are too small for a page and routing takes many seconds, so a diagram keeps the best edges."""

_PADDING = np.array([12, 7])
_FEW_NODES = 30  # up to this many, a figure also shows the nodes that have no edge
_MOST_SPARE = 80  # each takes some milliseconds to route


class Look(NamedTuple):
    """How a kind of line is drawn. The `head` is an outline that points along x, from 0 to `HEAD_LENGTH`."""

    meaning: str
    colour: str
    head: list[tuple[float, float]]


_BAR = [(0, -0.7), (5.5, -0.7), (5.5, -4.5), (7.5, -4.5), (7.5, 4.5), (5.5, 4.5), (5.5, 0.7), (0, 0.7)]
LOOKS: dict[Kind, Look] = {
    "activates": Look("activates", ACTIVATING, [(-1, -3.5), (HEAD_LENGTH, 0), (-1, 3.5)]),
    "inhibits": Look("inhibits", INHIBITING, _BAR),
    "regulates": Look("sign unknown", "#444444", [(-1, 0), (3.5, -3.5), (HEAD_LENGTH, 0), (3.5, 3.5)]),
    "linked": Look("linked, direction unknown", "#7F7F7F", []),
}
KINDS: dict[int, Kind] = {1: "activates", -1: "inhibits", 0: "regulates"}
"""By the sign of an edge."""


class Box(NamedTuple):
    lines: list[str]
    centre: Floats
    size: Floats


class Line(NamedTuple):
    """An edge or a linked pair, along a `way` from `routing.route`. A `spare` one is hidden until it is asked for."""

    source: int
    target: int
    kind: Kind
    called: bool
    spare: bool
    way: Floats


@dataclass(frozen=True)
class Scene:
    """Boxes by their node's position in the network, and the lines between them.

    Attributes:
        edges, links: How many edges and linked pairs qualify, drawn or not.
        focus: The node whose neighbourhood this is.
    """

    boxes: dict[int, Box]
    lines: list[Line]
    nodes: int
    edges: int
    links: int
    focus: int | None = None

    def bounds(self) -> tuple[Floats, Floats]:
        """The top left and bottom right corners of all that is drawn, with a margin."""
        corners = [box.centre + side * box.size / 2 for box in self.boxes.values() for side in (-1, 1)]
        points = np.vstack([*corners, *(line.way for line in self.lines)])
        return points.min(axis=0) - 6, points.max(axis=0) + 6

    def for_print(self) -> Scene:
        """Without the spare lines and, in a large network, without the nodes that then have no line."""
        lines = [line for line in self.lines if not line.spare]
        joined = {node for line in lines for node in (line.source, line.target)}
        keeps_all = self.nodes <= _FEW_NODES or not lines
        return replace(self, lines=lines, boxes={n: box for n, box in self.boxes.items() if keeps_all or n in joined})

    def omissions(self) -> str:
        """What qualifies but is not drawn, as sentences for a legend."""
        links = sum(line.kind == "linked" for line in self.lines)
        edges = sum(not line.spare for line in self.lines) - links
        counts = [("edges", edges, self.edges), ("linked pairs", links, self.links)]
        notes = [
            f"The best {drawn:,} of {of:,} {what} {'is' if drawn == 1 else 'are'} drawn."
            if drawn
            else f"There is no room for the {what}."
            for what, drawn, of in counts
            if drawn < of
        ]
        if not self.edges:
            notes.insert(0, "There is no edge to draw.")
        if self.focus is None and len(self.boxes) < self.nodes:
            notes.append(f"{len(self.boxes):,} of {self.nodes:,} nodes are shown.")
        return " ".join(notes)


def scene_of(
    network: Network, *, node: str | None = None, threshold: float | None = None, spare: bool = False
) -> Scene:
    """The called edges between nodes, and the linked pairs that have none.

    Args:
        node: Keep only this node, its regulators, its targets and the nodes that are linked to it.
        threshold: Take the edges with at least this score, in place of the called ones.
        spare: Also route the next best edges, for a reader who lowers the threshold.
    """
    names, focus = network.names, _position(network, node)
    chosen = network.called if threshold is None else _reaching(network, threshold)
    edges, links = ranked_edges(network, chosen), linked_pairs(network, chosen)
    if focus is not None:
        edges, links = ([pair for pair in pairs if focus in pair] for pairs in (edges, links))
    kept = _leading(edges, set())
    kept_links = _leading(links[: max(len(names), _FEW_NODES)], set(chain(*kept)))[: MOST_EDGES - len(kept)]
    nodes = set(chain(*kept, *kept_links))
    nodes |= {focus} if focus is not None else set(range(len(names))) if len(names) <= MOST_NODES else set()
    spares = []
    if spare and len(kept) == len(edges):
        others = ranked_edges(network, ~chosen & (network.flag == "") & np.isfinite(network.score), _MOST_SPARE)
        spares = _leading(others, nodes)
    ordered = sorted(nodes.union(*spares) or range(_FEW_NODES))
    lines = {node: wrapped(names[node]) for node in ordered}
    sizes, number = _sizes(list(lines.values())), {node: box for box, node in enumerate(ordered)}
    pairs = [*kept, *kept_links, *spares]
    numbered = [(number[source], number[target]) for source, target in pairs]
    sign, first_link, first_spare = signs(network), len(kept), len(pairs) - len(spares)
    activating = [(number[source], number[target]) for source, target in kept if sign[target, source] > 0]
    centres = place(sizes, numbered[:first_spare], activating)
    ways = route(sizes, centres, numbered)
    ways[:first_spare] = with_heads_apart(ways[:first_spare], numbered[:first_spare], first_link, sizes, centres)
    drawn = []
    for rank, ((source, target), way) in enumerate(zip(pairs, ways, strict=True)):
        kind = "linked" if first_link <= rank < first_spare else KINDS[sign[target, source]]
        drawn.append(Line(source, target, kind, bool(network.called[target, source]), rank >= first_spare, way))
    boxes = dict(zip(ordered, map(Box, lines.values(), centres, sizes, strict=True), strict=True))
    return Scene(boxes, drawn, len(names), len(edges), len(links), focus)


def _position(network: Network, node: str | None) -> int | None:
    if node is not None and node not in network.names:
        raise unknown("node", node, network.names)
    return None if node is None else network.names.index(node)


def _reaching(network: Network, threshold: float) -> Bools:
    if np.isnan(threshold):
        raise InputError("The threshold must be a number, such as 0.9.")
    if np.isnan(network.score).all():
        raise InputError("This network has no scores, so it takes no threshold.")
    return np.asarray((network.score >= threshold) & (network.flag == ""))


def _leading(pairs: list[Pair], nodes: set[int]) -> list[Pair]:
    """As many of the first pairs as fit into a diagram that has these nodes already."""
    for count, pair in enumerate(pairs[:MOST_EDGES]):
        if len(nodes := nodes | set(pair)) > MOST_NODES:
            return pairs[:count]
    return pairs[:MOST_EDGES]


def _sizes(labels: list[list[str]]) -> Floats:
    families = literal(chain(*labels))["fontfamily"]
    widths = [max(text_width(line, families, FONT_SIZE) for line in lines) for lines in labels]
    heights = [LINE_HEIGHT * len(lines) for lines in labels]
    return np.asarray(np.column_stack([np.maximum(widths, 1.5 * FONT_SIZE), heights]) + _PADDING)
