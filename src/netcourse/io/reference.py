"""Reads lists of edges and names: reference networks, what a user knows beforehand, and our own edges.tsv."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from netcourse.core.courses import natural_key
from netcourse.core.errors import InputError
from netcourse.core.network import Network
from netcourse.io.parsing.headings import words
from netcourse.io.parsing.numbers import parse_number
from netcourse.io.parsing.samples import spellings
from netcourse.io.parsing.sheets import Sheet, open_sheets
from netcourse.io.parsing.tables import find_table, label

_HEADINGS = {
    "source": "source|from|regulator|tf|gene1|gene 1|node1|node 1|source node|source gene|parent|cause",
    "target": "target|to|gene2|gene 2|node2|node 2|target node|target gene|child|regulated",
    "effect": "weight|sign|type|interaction|effect|mode|mor|relation|regulation|edge|value|exists",
    "called": "called",
}
_LIST_HEADINGS = "node|nodes|gene|genes|name|names|symbol|gene symbol|protein|regulator|regulators"
_EFFECTS = {
    1.0: "+|->|activates|activation|activator|activate|positive|up|promotes|induces|stimulates|stimulation",
    -1.0: "-|−|–|inhibits|inhibition|inhibitor|inhibit|represses|repression|repressor|negative|down",
    0.0: "false|no|none|absent",
}
_EFFECT_OF = {word: effect for effect, spellings in _EFFECTS.items() for word in spellings.split("|")} | {"-|": -1.0}


class Edge(NamedTuple):
    """`effect` is 0 for an edge that is stated to be absent, and NaN for one whose sign is not stated."""

    source: str
    target: str
    effect: float


def read_edges(path: str | Path) -> list[Edge]:
    """The rows of SIF, or of source, target and perhaps a sign, a weight or 0/1, with or without headings.

    A node that SIF lists alone comes as an absent edge to itself. A column of nothing but 0 and 1 states no signs.
    """
    rows = _rows(open_sheets(path)[0])
    stated = _from_sif(rows, path) if Path(path).suffix.lower() == ".sif" else _from_columns(rows, path)
    if not stated:
        raise InputError(f"{path} lists no edges. Give each a row with its source and its target.")
    unsigned = {text for _, _, text in stated} <= {"0", "1", "0.0", "1.0", ""}
    spelt, effects = spellings(name for row in stated for name in row[:2]), [_effect(text) for _, _, text in stated]
    return [
        Edge(spelt[source], spelt[target], np.nan if unsigned and effect else effect)
        for (source, target, _), effect in zip(stated, effects, strict=True)
    ]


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
    ends = [table.labels(columns[end]) for end in ("target", "source")]
    positions = {name: n for n, name in enumerate(sorted(set().union(*ends), key=natural_key))}
    where = tuple([positions[name] for name in names] for names in ends)
    matrices = {name: np.full((len(positions),) * 2, np.nan) for name in ("weight", "score") if name in columns}
    for name, matrix in matrices.items():
        matrix[where] = table.numbers([columns[name]])[:, 0]
    called = np.zeros((len(positions),) * 2, bool)
    called[where] = [text.casefold() in ("true", "1", "yes") for text in table.labels(columns["called"])]
    flags = {"forbidden": np.zeros_like(called)}
    flags["forbidden"][where] = "flag" in columns and [text == "forbidden" for text in table.labels(columns["flag"])]
    return Network.of(
        list(positions), called=called, weight=matrices.get("weight"), score=matrices["score"], flags=flags
    )


def read_names(path: str | Path) -> list[str]:
    """The names in a file's only row, or else in its first column, less a heading such as "gene"."""
    sheet = open_sheets(path)[0]
    rows = [list(filter(None, row)) for row in _rows(sheet).values()]
    names = rows[0] if len(rows) == 1 else [" ".join(row) if sheet.delimiter == " " else row[0] for row in rows]
    return names[1:] if names and words(names[0]) in _LIST_HEADINGS.split("|") else names


def _rows(sheet: Sheet) -> dict[int, list[str]]:
    rows = {line: [label(cell) for cell in row] for line, row in sheet.rows.items()}
    return {line: row for line, row in rows.items() if any(row) and not row[0].startswith("#")}


def _effect(text: str) -> float:
    try:
        return _EFFECT_OF[text.casefold()] if text.casefold() in _EFFECT_OF else parse_number(text, ".")
    except ValueError:
        return np.nan


def _from_sif(rows: dict[int, list[str]], path: str | Path) -> list[tuple[str, str, str]]:
    stated = []
    for line, row in rows.items():
        source, *rest = filter(None, row)
        if len(rest) == 1:
            raise InputError(f"{path}, line {line}: write a source, an interaction and one or more targets.")
        stated += [(source, target, rest[0]) for target in rest[1:]] or [(source, source, "0")]
    return stated


def _from_columns(rows: dict[int, list[str]], path: str | Path) -> list[tuple[str, str, str]]:
    columns = {"source": 0, "target": 1, "effect": 2}
    for line, row in list(rows.items())[:20]:
        named = {r: c for r, keys in _HEADINGS.items() for key in keys.split("|")[::-1] for c in _headed(row, key)}
        if {"source", "target"} <= named.keys() and not row[-1].isdigit():
            columns, rows = named, {number: row for number, row in rows.items() if number > line}
            break
    else:
        if rows and all(
            len(row) == 3 and row[1].casefold() in _EFFECT_OF.keys() | {"1", "-1"} for row in rows.values()
        ):
            columns = {"source": 0, "effect": 1, "target": 2}
    stated = []
    for line, row in rows.items():
        cells = {role: row[column] for role, column in columns.items() if column < len(row)}
        if cells.get("source") and cells.get("target"):
            _check_effect(cells.get("effect", ""), f"{path}, line {line}")
            absent = _effect(cells.get("called", "")) == 0
            stated.append((cells["source"], cells["target"], "0" if absent else cells.get("effect", "")))
        elif stated and line != max(rows):
            raise InputError(f"{path}, line {line}: an edge needs a source and a target. Complete or delete the line.")
    return stated


def _check_effect(text: str, place: str) -> None:
    """Any word may name a kind of edge, but a number must be readable."""
    if re.fullmatch(r"\W*\d[\d\W]*", text) and np.isnan(_effect(text)):
        raise InputError(f"{place}: {text!r} is not a sign or a weight. Write +, -, 0 or a number.")


def _headed(row: list[str], key: str) -> list[int]:
    return [column for column, heading in enumerate(row) if words(heading) == key]
