"""Which edges differ between two contexts."""

import numpy as np
import pandas as pd

from netcourse.core.arrays import Floats
from netcourse.core.errors import InputError, unknown
from netcourse.core.network import ContextEdges, Network


def compare(network: Network, a: str, b: str) -> pd.DataFrame:
    """The probability that each edge differs between two contexts that were fitted together.

    A row an ordered pair of different nodes, the likeliest difference first: `source`, `target`, `weight_a`, `weight_b`
    and `probability`.
    """
    edges, first, second = _contexts(network, a, b)
    probability = difference_probability(network, a, b)
    if np.isnan(probability).all():
        raise InputError(
            f"This fit pooled its {len(edges.weight)} contexts, which are too many to tell apart. "
            f"Infer the network again from {a} and {b} alone, or with a few others."
        )
    sources, targets = np.nonzero(~np.eye(len(network.names), dtype=bool))
    names, (weight_a, weight_b) = np.array(network.names, object), edges.weight[[first, second]][:, targets, sources]
    table = pd.DataFrame(
        {"source": names[sources], "target": names[targets], "weight_a": weight_a, "weight_b": weight_b}
    )
    table["probability"] = probability[targets, sources]
    return table.sort_values("probability", ascending=False, kind="stable", ignore_index=True)


def difference_probability(network: Network, a: str, b: str) -> Floats:
    """Shape (targets, sources), and NaN if the fit pooled its contexts."""
    edges, first, second = _contexts(network, a, b)
    return np.asarray(np.broadcast_to(edges.differs, (len(edges.weight), *edges.weight.shape))[first, second])


def _contexts(network: Network, a: str, b: str) -> tuple[ContextEdges, int, int]:
    contexts = network.data.contexts if network.data else ()
    if len(contexts) < 2:
        raise InputError("This fit has only one context. Name each sample's cell line in a column `context`.")
    for context in (a, b):
        if context not in contexts:
            raise unknown("context", context, contexts)
    if a == b:
        raise InputError(f"Name two different contexts, not {a!r} twice.")
    if network.by_context is None:
        method = network.diagnostics.get("method", "that was used")
        raise InputError(f"The method {method} gave one network for all contexts. Infer the network with bayes.")
    return network.by_context, contexts.index(a), contexts.index(b)
