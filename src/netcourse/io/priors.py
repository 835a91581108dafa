"""Reads what a user knows of the edges beforehand, and ties its names to the measured nodes."""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from netcourse.core.errors import InputError
from netcourse.io.parsing.edge_lists import file_edges, frame_edges
from netcourse.io.parsing.vocabulary import protein_of


def read_prior(source: str | Path | pd.DataFrame, nodes: Sequence[str] = ()) -> pd.DataFrame:
    """A pathway map from SIF, Cytoscape's .eda, OmniPath's export, or a table of sources and targets.

    Returns:
        A row for each edge: `source`, `target`, `score` (from 0 to 1, or NaN if none is given) and `sign` (+1, -1, or
        0 if unknown). Names are spelt as in `nodes`, and others are kept, since paths may run through them. Scores
        that reach above 1 are divided by the largest. An edge that is listed twice has its higher score, and no sign
        if the two disagree.
    """
    if not isinstance(source, pd.DataFrame | str | os.PathLike):
        raise InputError(f"Give the prior as a path or a DataFrame of edges, not as a {type(source).__name__}.")
    table = pd.DataFrame(frame_edges(source) if isinstance(source, pd.DataFrame) else file_edges(Path(source)))
    table = table[(table["source"] != table["target"]) | (table["effect"] != 0)]
    stands_for = _matcher(nodes, {*table["source"], *table["target"]})
    for end in ("source", "target"):
        table = table.assign(**{end: table[end].map(stands_for)}).explode(end)
    table["score"] /= np.fmax(table["score"].max(), 1)
    edges = table.groupby(["source", "target"], sort=False).agg(
        score=("score", "max"), low=("sign", "min"), high=("sign", "max")
    )
    return edges[["score"]].assign(sign=np.sign(edges["low"] + edges["high"]).astype(int)).reset_index()


def _matcher(nodes: Sequence[str], names: set[str]) -> dict[str, list[str]]:
    """For each name the nodes that it stands for, by the closest spelling that finds any, or else itself."""
    found, free = dict[str, list[str]](), list(nodes)
    spellings: list[tuple[Callable[[str], str], Callable[[str], str]]] = [
        (str, str),
        (_letters, _letters),
        (_letters, lambda node: _letters(protein_of(node))),
    ]
    for of_name, of_node in spellings:
        by_key = defaultdict(list)
        for node in free:
            by_key[of_node(node)].append(node)
        found = {name: by_key[of_name(name)] for name in names if of_name(name) in by_key} | found
        taken = {node for own in found.values() for node in own}
        free = [node for node in free if node not in taken]
    return {name: found.get(name, [name]) for name in names}


def _letters(name: str) -> str:
    """R and other programs respell punctuation, so that p-ERK becomes p.ERK."""
    return re.sub(r"[^\w+*]|_", "", name).casefold() or name
