"""Ties drugs to the nodes whose activity they block."""

import os
import re
from collections.abc import Collection, Mapping
from dataclasses import replace
from itertools import filterfalse
from pathlib import Path

from netcourse.core.courses import TimeCourses
from netcourse.core.errors import InputError, unknown
from netcourse.core.wording import listed
from netcourse.io.parsing.edge_lists import Rows, text_rows
from netcourse.io.parsing.labels import speller
from netcourse.io.parsing.numbers import is_missing
from netcourse.io.parsing.sheets import open_sheets
from netcourse.io.parsing.vocabulary import role_of, words

Targets = Mapping[str, str | Collection[str]]

_STATED = re.compile(r"([^,=:]+?)\s*(?:=|: )(.*)")
_DRUGS = ("label", "name")
_NODES = re.compile(r"(target|node|protein|gene|block)s?( (node|protein|gene)s?)?|target ?\d")


def stated_targets(targets: Targets | str | Path) -> dict[str, list[str]]:
    """Each drug's targets, from a mapping or from a file with a drug and its targets in each row."""
    if isinstance(targets, str | os.PathLike):
        return _read(Path(targets))
    if not isinstance(targets, Mapping):
        raise InputError(f"Give targets as drugs with their nodes, such as {{'U0126': ['MEK']}}, not {targets!r}.")
    lists = {str(drug): [own] if isinstance(own, str) else own or () for drug, own in targets.items()}
    return {drug: list(map(str, own)) for drug, own in lists.items()}


def _read(path: Path) -> dict[str, list[str]]:
    sheet, targets, drug = open_sheets(path)[0], dict[str, list[str]](), ""
    for line, (name, *cells) in _under_headings(text_rows(sheet)).items():
        if stated := _STATED.fullmatch(
            ", ".join([name, *cells]) if sheet.delimiter != " " else " ".join([name, *cells])
        ):
            name, cells = stated[1], [stated[2]]
        if not cells and targets:
            raise InputError(f"{path}, line {line}: {name!r} has no target. Give a drug and the nodes that it blocks.")
        if cells and (drug := name or drug):  # Merged cells name a drug once.
            nodes = (node.strip() for cell in cells for node in re.split("[,;]", cell))
            targets.setdefault(drug, []).extend(filterfalse(is_missing, nodes))
    if not any(targets.values()):
        raise InputError(f"{path} lists no targets. Give each drug a row with its name and the nodes that it blocks.")
    return targets


def _under_headings(rows: Rows) -> Rows:
    """If the file has headings, the rows below them, each as its drug and its targets."""
    for line, row in rows.items():
        drugs = [c for c, heading in enumerate(row) if role_of(heading) == "treatment" or words(heading) in _DRUGS]
        nodes = [c for c, heading in enumerate(row) if _NODES.fullmatch(words(heading))]
        columns = [(drugs or [0])[0], *(nodes or range(1, len(row)))]
        if (drugs or nodes) and len(set(columns)) == len(columns) and any(row[1:]):
            return {
                n: [own[c] for c in columns if c < len(own)] + own[len(row) :] for n, own in rows.items() if n > line
            }
    return rows


def with_targets(data: TimeCourses, stated: Mapping[str, Collection[str]], by_name: bool) -> TimeCourses:
    """The data with these targets, in its own spelling. With `by_name`, MEKi blocks MEK, as it does in MIDAS."""
    if not stated and not by_name:
        return data
    spell_drug, spell_node = speller(data.treatments), speller(data.nodes)
    stems = {drug: drug[:-1] for drug in data.treatments if by_name and drug.endswith("i")}
    found = {drug: [spell_node(f"{p}{stem}") for p in ("", "p", "p-", "p.", "p_")] for drug, stem in stems.items()}
    targets = guessed = {drug: tuple(filter(None, nodes))[:1] for drug, nodes in found.items() if any(nodes)}
    for name, blocked in stated.items():
        if not (drug := spell_drug(name) or (by_name and spell_drug(f"{name}i"))):
            raise InputError(f"--targets names a drug that no sample got. {unknown('drug', name, data.treatments)}")
        for node in (node for node in blocked if not spell_node(node)):
            raise InputError(
                f"{drug} cannot block {node!r}, which is not a measured node. Leave the drug out of --targets, and "
                f"its effects are learnt. {unknown('node', node, data.nodes)}"
            )
        targets = targets | {drug: tuple(dict.fromkeys(map(spell_node, blocked)))}
    notes = data.notes
    if blocks := [f"{drug} blocks {nodes[0]}" for drug, nodes in guessed.items() if targets[drug] is nodes]:
        notes += (f"Going by their names, {listed(blocks)}. --targets DRUG= overrules this.",)
    return replace(data, targets={drug: nodes for drug, nodes in targets.items() if nodes}, notes=notes)
