"""True networks that several models share."""

from collections.abc import Sequence

import numpy as np

from netcourse.core.network import Network


def unconnected(names: Sequence[str], decaying: bool = True) -> Network:
    """Nodes that act on nothing but, if `decaying`, themselves."""
    own = np.eye(len(names), dtype=bool)
    return Network.of(names, called=own & decaying, weight=np.where(own, np.nan, 0))
