"""True networks that several models share."""

from collections.abc import Collection, Iterable, Sequence

import numpy as np

from netcourse.core.network import Network
from netcourse.core.simulation import UNJUDGED


def unconnected(names: Sequence[str], decaying: bool = True) -> Network:
    """Nodes that act on nothing but, if `decaying`, themselves."""
    own = np.eye(len(names), dtype=bool)
    return Network.of(names, called=own & decaying, weight=np.where(own, np.nan, 0))


def reference(
    names: Sequence[str],
    edges: Iterable[tuple[str, str, float]],
    sources: Collection[str] | None = None,
    targets: Collection[str] | None = None,
) -> Network:
    """A reference that judges only the pairs from `sources` to `targets`, by default all. The rest are `UNJUDGED`.

    Each edge is a source, a target and a weight, which is NaN if unknown. Edges between other nodes are dropped.
    """
    positions, weight = {name: position for position, name in enumerate(names)}, np.zeros((len(names),) * 2)
    for source, target, effect in edges:
        if source in positions and target in positions:
            weight[positions[target], positions[source]] = effect
    rows, columns = ([ends is None or name in ends for name in names] for ends in (targets, sources))
    return Network.of(names, called=weight != 0, weight=weight, flags={UNJUDGED: ~np.outer(rows, columns)})
