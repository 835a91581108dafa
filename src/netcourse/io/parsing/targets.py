"""Ties drugs to the nodes whose activity they block."""

import os
from collections.abc import Collection, Mapping
from dataclasses import replace
from pathlib import Path

from netcourse.core.courses import TimeCourses
from netcourse.core.errors import InputError, unknown
from netcourse.core.wording import listed
from netcourse.io.parsing.labels import speller
from netcourse.io.parsing.sheets import open_sheets
from netcourse.io.parsing.table import label
from netcourse.io.parsing.vocabulary import role_of, words

Targets = Mapping[str, str | Collection[str]]


def stated_targets(targets: Targets | str | Path) -> dict[str, list[str]]:
    """Each drug's targets, from a mapping or from a file with a drug and its targets in each row."""
    if isinstance(targets, str | os.PathLike):
        return _read(Path(targets))
    if not isinstance(targets, Mapping):
        raise InputError(f"Give targets as drugs with their nodes, such as {{'U0126': ['MEK']}}, not {targets!r}.")
    lists = {str(drug): [own] if isinstance(own, str) else own or () for drug, own in targets.items()}
    return {drug: list(map(str, own)) for drug, own in lists.items()}


def _read(path: Path) -> dict[str, list[str]]:
    sheet, targets = open_sheets(path)[0], dict[str, list[str]]()
    for number, row in zip(sheet.numbers, sheet.rows(), strict=True):
        cells = [part for cell in row for part in label(cell).split("=") if part]
        if not cells or cells[0].startswith("#"):
            continue
        drug, *rest = map(str.strip, cells)
        if rest and (role_of(drug) == "treatment" or words(drug) == "label" or role_of(rest[0].rstrip("s")) == "node"):
            targets.clear()  # These are the headings, and what stood above them was a title.
            continue
        if not rest and targets:
            raise InputError(
                f"{path}, line {number}: {drug!r} has no target. Give a drug and the nodes that it blocks."
            )
        for node in (node.strip() for cell in rest for node in cell.replace(",", ";").split(";")):
            targets.setdefault(drug, []).append(node)
    if not targets:
        raise InputError(f"{path} lists no targets. Give each drug a row with its name and the nodes that it blocks.")
    return targets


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
