"""Which pairs a list of known edges speaks about. Its silence on the others is no evidence against them."""

from collections.abc import Sequence
from typing import Literal

import numpy as np

from netcourse.core.arrays import Bools
from netcourse.io.parsing.edge_lists import Edge

Scope = Literal["listed", "sources", "named", "all"]

SCOPES: dict[Scope, str] = {
    "listed": "the pairs that it lists as present or absent",
    "sources": "its regulators against every node",
    "named": "the pairs among the nodes that it names",
    "all": "all pairs",
}


def scope_of(edges: Sequence[Edge]) -> Scope:
    """A table that is at least half absent edges lists what it judges. Otherwise it is a list of some regulators'
    targets if under a third of its nodes are sources, and else a network on the nodes that it names.

    >>> scope_of([Edge("TF", gene, 1) for gene in "abc"]), scope_of([Edge("a", "b", 1), Edge("b", "c", 1)])
    ('sources', 'named')
    """
    between = [edge for edge in edges if edge.source != edge.target]
    if 2 * sum(edge.effect == 0 for edge in between) >= len(between):
        return "listed"
    sources, named = {edge.source for edge in between}, {name for edge in edges for name in edge[:2]}
    return "sources" if 3 * len(sources) < len(named) else "named"


def judged_pairs(edges: Sequence[Edge], names: Sequence[str], scope: Scope) -> Bools:
    """A row a target and a column a source. Names match in any case."""
    folded, pairs = [name.casefold() for name in names], {(e.source.casefold(), e.target.casefold()) for e in edges}
    if scope == "listed":
        return np.array([[(source, target) in pairs for source in folded] for target in folded])
    everything = np.ones(len(names), bool)
    if scope == "sources":
        return np.outer(everything, np.isin(folded, [source for source, target in pairs if source != target]))
    named = np.isin(folded, [name for pair in pairs for name in pair]) if scope == "named" else everything
    return np.outer(named, named)
