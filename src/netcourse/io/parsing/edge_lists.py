"""Lists of edges as people have them: SIF, Cytoscape's .eda, OmniPath's export and plain tables."""

import re
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from netcourse.core.errors import InputError
from netcourse.io.parsing.numbers import is_missing, parse_number
from netcourse.io.parsing.sheets import Sheet, cell_text, open_sheets
from netcourse.io.parsing.table import label
from netcourse.io.parsing.vocabulary import words

Rows = dict[int, list[str]]
Stated = dict[float, dict[str, str]]
"""Each edge's cells by their roles, under its line's number. Fractions count the edges of one line."""

# Of several headings that could play one role, the one listed first does.
_HEADINGS = {
    "source": "source genesymbol|genesymbol a|source|from|regulator|tf|gene1|gene 1|node1|node 1|source node"
    "|source gene|parent|cause|entitya|protein1|enzyme genesymbol|upstream|kinase",
    "target": "target genesymbol|genesymbol b|target|to|gene2|gene 2|node2|node 2|target node|target gene|child"
    "|regulated|entityb|protein2|substrate genesymbol|downstream|substrate",
    "effect": "weight|sign|effect|mor|mode|interaction|type|relation|regulation|edge|value|exists",
    "sign": "sign|effect|mor|mode|interaction|type|relation|regulation",
    "stated sign": "sign|mor",
    "score": "score|probability|prob|confidence|prior|likelihood|combined score|edgescore|belief",
    "stimulation": "consensus stimulation|is stimulation",
    "inhibition": "consensus inhibition|is inhibition",
    "directed": "is directed",
    "called": "called",
}
_EFFECTS = {
    1.0: "+|->|-->|activates|activation|activator|activate|activating|positive|up|promotes|induces|stimulates"
    "|stimulation",
    -1.0: "-|−|–|inhibits|inhibition|inhibitor|inhibit|inhibitory|represses|repression|repressor|negative|down",
    0.0: "false|no|none|absent",
}
_EFFECT_OF = {word: effect for effect, spellings in _EFFECTS.items() for word in spellings.split("|")}
_EFFECT_OF |= {"-|": -1.0, "--|": -1.0}
_GRADES = {"a": 0.9, "b": 0.7, "c": 0.5, "d": 0.3, "e": 0.1, "high": 0.9, "medium": 0.5, "low": 0.2}
"""Scores for DoRothEA's classes of confidence, and for words."""
_ATTRIBUTE = re.compile(r"(.+?) \((.*?)\) (.+?) = (\S+)")


class Edge(NamedTuple):
    """An edge as its list has it.

    Attributes:
        effect: Its sign or weight; 0 if it is stated to be absent, and NaN if no sign is stated.
        score: How sure or strong it is, or NaN.
        sign: +1, -1, or 0 if unknown.
    """

    source: str
    target: str
    effect: float
    score: float = np.nan
    sign: int = 0


def text_rows(sheet: Sheet) -> Rows:
    """A sheet's rows by their numbers, without comments."""
    rows = dict(zip(sheet.numbers.tolist(), ([label(cell) for cell in row] for row in sheet.rows()), strict=True))
    return {line: row for line, row in rows.items() if any(row) and not row[0].startswith("#")}


def file_edges(path: Path) -> list[Edge]:
    """The edges in a file. A node that SIF lists alone comes as an absent edge to itself."""
    rows = text_rows(open_sheets(path)[0])
    if ".sif" in map(str.lower, path.suffixes):
        rows = {n: row for n, row in rows.items() if list(map(words, row)) != ["source", "interaction", "target"]}
        return _edges(_from_sif(rows, str(path)), str(path))
    lines = {line: _ATTRIBUTE.fullmatch(" ".join(filter(None, row))) for line, row in rows.items()}
    if sum(map(bool, lines.values())) >= max(len(lines) - 1, 1):
        # The interaction in brackets is 1 for every edge of HPN-DREAM's files.
        cells: Stated = {
            n: {"source": m[1], "effect": m[2], "target": m[3], "score": m[4]} for n, m in lines.items() if m
        }
        return _edges(cells, str(path))
    return _edges(_from_columns(rows, str(path)), str(path))


def frame_edges(frame: pd.DataFrame) -> list[Edge]:
    """The edges in a data frame."""
    frame = frame if frame.index.dtype.kind in "iu" else frame.reset_index(names=[n or "" for n in frame.index.names])
    grid = frame.astype(object).where(frame.notna(), "").to_numpy().tolist()
    grid = grid if frame.columns.dtype.kind in "iu" else [list(frame.columns), *grid]
    rows = {number: list(map(cell_text, row)) for number, row in enumerate(grid, 1)}
    return _edges(_from_columns(rows, "the data frame"), "the data frame")


def _from_sif(rows: Rows, origin: str) -> Stated:
    stated: Stated = {}
    for line, row in rows.items():
        source, *rest = filter(None, row)
        if len(rest) == 1:
            raise InputError(f"{origin}, line {line}: write a source, an interaction and one or more targets.")
        for number, target in enumerate(rest[1:] or [source]):
            stated[line + number / len(row)] = {"source": source, "target": target, "effect": rest[0] if rest else "0"}
    return stated


def _from_columns(rows: Rows, origin: str) -> Stated:
    columns = {"source": 0, "target": 1, "effect": 2}
    for line, row in list(rows.items())[:20]:
        headings = list(map(words, row))
        keys = ((role, key) for role, own in _HEADINGS.items() for key in reversed(own.split("|")))
        named = {role: headings.index(key) for role, key in keys if key in headings}
        if {"source", "target"} <= named.keys() and not row[-1].isdigit():
            columns, rows = named, {number: row for number, row in rows.items() if number > line}
            break
    else:
        _refuse_matrix(rows, origin)
        signs = _EFFECT_OF.keys() | {"1", "-1", "+1"}
        if rows and all(len(row) == 3 and row[1].casefold() in signs for row in rows.values()):
            columns = {"source": 0, "effect": 1, "target": 2}
        elif rows and all(
            len(row) > 2 and row[1].casefold() in signs and not _is_number(row[2]) for row in rows.values()
        ):
            return _from_sif(rows, origin)
        elif rows and all(len(row) == 4 and row[3].casefold() in signs | {"0", ""} for row in rows.values()):
            columns |= {"score": 2, "sign": 3}
    stated: Stated = {}
    for line, row in rows.items():
        cells = {role: row[column] for role, column in columns.items() if column < len(row)}
        if cells.get("source") and cells.get("target"):
            stated[line] = cells
        elif stated and line != max(rows):
            raise InputError(
                f"{origin}, line {line}: an edge needs a source and a target. Complete or delete the line."
            )
    return stated


def _refuse_matrix(rows: Rows, origin: str) -> None:
    """Programs differ in whether a matrix's rows are its sources or its targets."""
    body = list(rows.values())[1:]
    numeric = bool(body) and all(len(row) > 2 and all(map(_is_number, row[1:])) for row in body)
    if numeric and (len(body[0]) > 4 or not any(_is_number(row[0]) for row in body)):
        raise InputError(
            f"{origin} is a matrix, which does not show which way its edges point. Give each edge a row with its "
            "source, its target and perhaps a number."
        )


def _is_number(cell: str) -> bool:
    try:
        parse_number(cell, ".")
    except ValueError:
        return False
    return True


def _edges(rows: Stated, origin: str) -> list[Edge]:
    """A column of nothing but 0 and 1 states no signs, and one of positive weights none for a prior."""
    if not rows:
        raise InputError(f"{origin} lists no edges. Give each a row with its source and its target.")
    places = [f"{origin}, line {int(line)}" for line in rows]
    cells = list(rows.values())
    texts = [row.get("effect", "") for row in cells]
    effects = np.array(list(map(_effect, texts, places, strict=True)))
    numeric = np.array([text.casefold() not in _EFFECT_OF for text in texts]) & np.isfinite(effects)
    graded = bool((numeric & ~np.isin(effects, (-1, 0, 1))).any())
    signed = bool((effects < 0).any()) | ~numeric | np.array([text.startswith("+") for text in texts])
    has_sign = [
        "stated sign" in row or ("sign" in row and (row["sign"] != text or "score" in row))
        for row, text in zip(cells, texts, strict=True)
    ]
    edges = []
    for row, place, effect, is_signed, apart in zip(cells, places, effects.tolist(), signed, has_sign, strict=True):
        sign = np.sign(_effect(row["sign"], place)) if apart else np.sign(effect) if is_signed else 0
        if "stimulation" in row or "inhibition" in row:
            effect = (sign := _is_true(row.get("stimulation", "")) - _is_true(row.get("inhibition", ""))) or np.nan
        if "score" in row:
            score = _score(row["score"], place)
            sign, score = (-1, -score) if score < 0 else (sign, score)
        else:
            score = abs(effect) if graded or (effect == 0 and "sign" not in row) else np.nan
        if apart and (graded or "stated sign" in row) and sign in (-1, 1):
            effect = sign * abs(effect)
        elif effect and not (is_signed or graded or "stimulation" in row):
            effect = np.nan
        effect = 0.0 if _EFFECT_OF.get(row.get("called", "").casefold()) == 0 or row.get("called") == "0" else effect
        edges.append(Edge(row["source"], row["target"], effect, score, int(np.nan_to_num(sign))))
        if "directed" in row and not _is_true(row["directed"]):
            edges.append(edges[-1]._replace(source=row["target"], target=row["source"]))
    return edges


def _is_true(text: str) -> bool:
    return text.casefold() in ("1", "1.0", "true", "yes")


def _effect(text: str, place: str) -> float:
    """Any word may name a kind of edge, but a number must be readable."""
    if (word := text.casefold()) in _EFFECT_OF:
        return _EFFECT_OF[word]
    if word.startswith(("up-regulates", "down-regulates")):  # SIGNOR's terms
        return 1.0 if word.startswith("up") else -1.0
    try:
        return parse_number(text, ".")
    except ValueError:
        if re.fullmatch(r"\W*\d[\d\W]*", text):
            raise InputError(f"{place}: {text!r} is not a sign or a weight. Write +, -, 0 or a number.") from None
        return np.nan


def _score(text: str, place: str) -> float:
    try:
        score = _GRADES.get(text.casefold()) or (np.nan if is_missing(text) else parse_number(text, "."))
    except ValueError:
        score = np.inf
    if np.isinf(score):
        raise InputError(f"{place}: {text!r} is not a score. Write a number from 0 to 1.")
    return score
