"""Where the nodes of a network diagram stand. Nothing here needs Matplotlib."""

import numpy as np

from netcourse.core.arrays import Bools, Floats

_LARGEST_RING = 20
_GOLDEN_ANGLE = np.pi * (3 - np.sqrt(5))


def layout(edges: Bools) -> Floats:
    """A position for each node, shape (nodes, 2): centred on 0, at least 1 apart, and linked nodes near each other.

    Small networks stand on a ring, and larger ones fill a disc.

    >>> layout(np.ones((2, 2), bool)).round(9).tolist()
    [[-0.5, 0.0], [0.5, 0.0]]
    """
    size = len(edges)
    if size > _LARGEST_RING:
        rank = np.arange(size) + 0.5
        seats = 0.65 * np.sqrt(rank)[:, np.newaxis] * direction(rank * _GOLDEN_ANGLE)
    else:
        first = np.pi if size == 2 else np.pi / 2
        seats = direction(first - 2 * np.pi * np.arange(size) / size) / (2 * np.sin(np.pi / max(size, 2)))
    return np.asarray(seats if size <= 3 else seats[_seating(edges | edges.T, seats)])


def direction(angles: Floats) -> Floats:
    """Unit vectors at these angles, shape (angles, 2)."""
    return np.column_stack([np.cos(angles), np.sin(angles)])


def _seating(linked: Bools, seats: Floats) -> list[int]:
    """Each node's seat. Two nodes change places for as long as that shortens the edges."""
    links = np.where(np.eye(len(linked), dtype=bool), 0.0, linked)
    distance = np.linalg.norm(seats[:, np.newaxis] - seats, axis=2)
    seat = np.arange(len(seats))
    cost = links @ distance  # the length of each node's edges from each seat
    improved = True
    while improved:
        improved = False
        for node in range(len(seat)):
            here, staying = seat[node], cost[np.arange(len(seat)), seat]
            saving = staying[node] + staying - cost[node, seat] - cost[:, here] - 2 * links[node] * distance[here, seat]
            if saving[other := saving.argmax()] > 1e-9:
                pull = links[node] - links[other]
                cost[pull != 0] += np.outer(pull[pull != 0], distance[seat[other]] - distance[here])
                seat[node], seat[other], improved = seat[other], here, True
    return list(seat)
