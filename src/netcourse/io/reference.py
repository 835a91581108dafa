"""Reads lists of edges and names: reference networks, known edges, and our own edges.tsv."""

from collections.abc import Sequence
from itertools import chain
from pathlib import Path

import numpy as np

from netcourse.core.courses import natural_key
from netcourse.core.errors import InputError
from netcourse.core.network import Network
from netcourse.io.parsing.edge_lists import Edge, file_edges, text_rows
from netcourse.io.parsing.finding import find_table
from netcourse.io.parsing.labels import Labels, codes, mapped, occurrence, spellings
from netcourse.io.parsing.sheets import open_sheets
from netcourse.io.parsing.vocabulary import words

_LIST_HEADINGS = "node|nodes|gene|genes|name|names|symbol|gene symbol|protein|regulator|regulators"


def read_edges(path: str | Path) -> list[Edge]:
    """The rows of SIF, or of source, target and perhaps a sign, a weight or 0/1, with or without headings.

    A node that SIF lists alone comes as an absent edge to itself. A column of nothing but 0 and 1 states no signs.
    """
    edges = file_edges(Path(path))
    spelt = spellings(name for edge in edges for name in edge[:2])
    return [edge._replace(source=spelt[edge.source], target=spelt[edge.target]) for edge in edges]


def read_network(path: str | Path, nodes: Sequence[str] | None = None) -> Network:
    """A list of edges as a network over `nodes`, in any case, or over all that it names. Other edges are dropped.

    `called` says which edges exist. `weight` is their sign or weight, NaN if not stated, and 0 for other pairs.
    """
    edges = read_edges(path)
    names = sorted({name for edge in edges for name in edge[:2]}, key=natural_key) if nodes is None else nodes
    positions = {name.casefold(): n for n, name in enumerate(names)} | {name: n for n, name in enumerate(names)}
    weight = np.zeros((len(names), len(names)))
    for edge in edges:
        source, target = (positions.get(name, positions.get(name.casefold())) for name in edge[:2])
        if source is not None and target is not None and edge.effect != 0:
            earlier = float(weight[target, source])
            # An edge that is listed with both signs exists, but its sign is unknown.
            weight[target, source] = edge.effect if earlier == 0 or earlier * edge.effect > 0 else np.nan
    return Network.of(names, called=weight != 0, weight=weight, score=(weight != 0).astype(float))


def read_result(path: str | Path) -> Network:
    """A table such as edges.tsv, with its weights, scores and calls. Pairs that it omits rank last."""
    table = find_table(open_sheets(path)[0])
    columns = {words(heading): column for column, heading in enumerate(table.headings)}
    if not {"source", "target", "score", "called"} <= columns.keys():
        raise InputError(f"{path} lacks source, target, score or called. Give what `netcourse infer` wrote first.")
    for column in (columns["source"], columns["target"]):
        for row in np.flatnonzero(table.labels(column) == ""):
            raise table.error(int(row), column, "the node's name is missing. Name it, or delete the row")
    ends = _in_one_spelling(table.labels(columns["target"]), table.labels(columns["source"]))
    positions = {name: n for n, name in enumerate(sorted(set().union(*ends), key=natural_key))}
    where = tuple([positions[name] for name in names] for names in ends)
    matrices = {name: np.full((len(positions),) * 2, np.nan) for name in ("weight", "score") if name in columns}
    for name, matrix in matrices.items():
        matrix[where] = table.numbers(columns[name])
    called = np.zeros((len(positions),) * 2, bool)
    called[where] = [text.casefold() in ("true", "1", "yes") for text in table.labels(columns["called"])]
    flags = {"forbidden": np.zeros_like(called)}
    flags["forbidden"][where] = "flag" in columns and [text == "forbidden" for text in table.labels(columns["flag"])]
    return Network.of(
        list(positions), called=called, weight=matrices.get("weight"), score=matrices["score"], flags=flags
    )


def _in_one_spelling(targets: Labels, sources: Labels) -> list[Labels]:
    """Names that differ only in case are one node, unless they have an edge between them or the same edge twice."""
    spelt = spellings(chain(targets, sources))
    ends = [mapped(spelt.__getitem__, names) for names in (targets, sources)]
    apart = set(ends[0][(ends[0] == ends[1]) & (targets != sources)])
    for own, merged, other in ((targets, ends[0], sources), (sources, ends[1], targets)):
        apart.update(merged[occurrence(codes(merged, other)) > occurrence(codes(own, other))])
    return [mapped(lambda name: name if spelt[name] in apart else spelt[name], names) for names in (targets, sources)]


def read_names(path: str | Path) -> list[str]:
    """The names in a file's only row, or else in its first column, less a heading such as "gene"."""
    sheet = open_sheets(path)[0]
    rows = [list(filter(None, row)) for row in text_rows(sheet).values()]
    names = rows[0] if len(rows) == 1 else [" ".join(row) if sheet.delimiter == " " else row[0] for row in rows]
    return names[1:] if names and words(names[0]) in _LIST_HEADINGS.split("|") else names
