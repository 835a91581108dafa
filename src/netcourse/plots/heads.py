"""Graphviz aims every line at the middle of its box, where a bar can hide under an arrow. This moves them apart."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from netcourse.core.arrays import Floats
from netcourse.plots.routing import RIM, Pair

_HEAD_WIDTH, _TAIL_WIDTH = 11.0, 2.0  # points, along a box's rim
_FURTHEST = 14  # that an end moves; beyond this a line would meet its box at a slant
_CORNERS = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1)])
_ALONG = np.linspace(0, 1, 40)[:, np.newaxis]
_BERNSTEIN = np.array([1, 3, 3, 1]) * _ALONG ** np.arange(4) * (1 - _ALONG) ** np.arange(3, -1, -1)


def with_heads_apart(
    ways: Sequence[Floats], edges: Sequence[Pair], headed: int, sizes: Floats, centres: Floats
) -> list[Floats]:
    """The ways of `routing.route`, of which the first `headed` end in a head. One stays if it would touch a box."""
    ends = defaultdict(list)
    for line, (source, target) in enumerate(edges):
        ends[source].append((line, 0, _TAIL_WIDTH))
        ends[target].append((line, -1, _HEAD_WIDTH if line < headed else _TAIL_WIDTH))
    moved = [way.copy() for way in ways]
    for box, own in ends.items():
        points, widths = np.array([ways[line][end] for line, end, _ in own]), np.array([width for *_, width in own])
        for (line, end, _), shift in zip(
            own, _shifts(points - centres[box], widths, sizes[box] / 2 + RIM), strict=True
        ):
            moved[line][slice(-3, None) if end else slice(3)] += shift
    return [old if _touches(new, sizes, centres) else new for old, new in zip(ways, moved, strict=True)]


def _shifts(points: Floats, widths: Floats, half: Floats) -> Floats:
    """How to slide points along the rim of a box at the origin, in order, so that each has its width."""
    corners = _CORNERS * half
    lengths = np.append(0, np.abs(np.diff(corners, axis=0)).sum(axis=1).cumsum())
    around = lengths[-1]

    def at(distances: Floats) -> Floats:
        return np.column_stack([np.interp(distances % around, lengths, axis) for axis in corners.T])

    marks = np.arange(0, around, 0.5)
    old = marks[np.linalg.norm(points[:, np.newaxis] - at(marks), axis=2).argmin(axis=1)]
    # The ring is opened at its widest gap.
    first = np.sort(old)[np.diff(np.sort(old), prepend=old.max() - around).argmax()]
    old = first + (old - first) % around
    order = np.argsort(old, kind="stable")
    taken = (widths[order].cumsum() - widths[order] / 2) * min(around / widths.sum(), 1)
    slack, new = old[order] - taken, np.empty_like(old)
    new[order] = taken + (np.maximum.accumulate(slack) + np.minimum.accumulate(slack[::-1])[::-1]) / 2
    return at(np.clip(new, old - _FURTHEST, old + _FURTHEST)) - at(old)


def _touches(way: Floats, sizes: Floats, centres: Floats) -> bool:
    points = np.vstack([_BERNSTEIN @ way[first : first + 4] for first in range(1, len(way) - 2, 3)])
    return bool((np.abs(points[:, np.newaxis] - centres) < sizes / 2 + 1).all(axis=2).any())
