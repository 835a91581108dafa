"""Which nodes were knocked down: as a column says, or as a label such as siRAF or RAF_KO does."""

import re
from collections import defaultdict
from collections.abc import Sequence
from string import digits

from netcourse.core.courses import natural_key
from netcourse.core.errors import InputError, unknown
from netcourse.core.wording import listed
from netcourse.io.parsing.labels import Labels, Speller, by_row, speller
from netcourse.io.parsing.numbers import is_missing, parse_number
from netcourse.io.parsing.samples import Samples
from netcourse.io.parsing.selection import MAX_NODES
from netcourse.io.parsing.vocabulary import (
    CONTROL_GUIDE,
    KNOCKDOWN_AFTER,
    KNOCKDOWN_BEFORE,
    means_nothing,
    protein_of,
    words,
)

Perturbed = tuple[tuple[str, float | None], ...]
"""Each node with the fraction of it that is left, or None."""

_BEFORE = re.compile(rf"(?<![^\W_])(?:{KNOCKDOWN_BEFORE})(?: ?\(|[ _.:-])?(?=\w)", re.IGNORECASE)
_AFTER = re.compile(rf"(?<=\w)(?: ?\(|[ _.-])?(?:{KNOCKDOWN_AFTER})\d?(?![^\W_])", re.IGNORECASE)
_EDGE = re.compile(r"[\W_]|$")
_GUIDE = re.compile(r"(?:[ _.#-]+(?:s?g|guide|sgRNA|gRNA|[cC]l(?:one)?)?[ _#.]?|(?<=[A-Z\d])s?g)\d+$")


def knockdowns_in(label: str, spell: Speller) -> tuple[list[str], str]:
    """The nodes that a label names as knocked down, and the rest of the label.

    >>> knockdowns_in("HeLa siRaf+MEK-KO", speller(["RAF", "MEK"])), knockdowns_in("SHP2", speller(["P2"]))
    ((['RAF', 'MEK'], 'HeLa'), ([], 'SHP2'))
    """
    edges = [match.start() for match in _EDGE.finditer(label)]
    starts = [0, *(edge + 1 for edge in edges)]
    spans = [[(m.start(), end, m.end(), end) for end in reversed(edges)] for m in _BEFORE.finditer(label)]
    spans += [[(start, m.end(), start, m.start()) for start in starts] for m in _AFTER.finditer(label)]
    nodes, rest = [], list(label)
    for candidates in spans:
        for start, end, first, last in candidates:
            name, whole = label[first:last], label[start:end]
            named = [spell(name)] if spell(name) else list(map(spell, name.split("/")))
            if not all(named) and first > start and re.fullmatch(r".*[A-Z]\d", name):  # A second oligo, or an isoform.
                named = [spell(name[:-1])]
            # Without a separator or a change of case, the letters may belong to another word: SHP2, sham.
            set_off = not whole.isalnum() or not (whole.isupper() or whole.islower()) or len(name) > 2
            if all(named) and set_off and not spell(whole) and all(rest[start:end]):
                nodes += named
                rest[start:end] = [""] * (end - start)
                break
    return nodes, _GUIDE.sub("", "".join(rest)).strip(" _+;,/&-)") if nodes else label


def protein_speller(nodes: Sequence[str]) -> Speller:
    """A `speller` that also finds pRAF under RAF, if that is the protein's only site."""
    spell, sites = speller(nodes), defaultdict(list)
    for node in nodes if len(nodes) <= MAX_NODES else ():
        sites[protein_of(node).casefold()].append(node)
    sole = {protein: own[0] for protein, own in sites.items() if len(own) == 1}
    return lambda name: spell(name) or sole.get(name.casefold(), "")


def stated_knockdowns(samples: Samples, nodes: Sequence[str], cells: bool, notes: list[str]) -> tuple[Labels, Labels]:
    """For each sample what is `Perturbed`, and the genes that were knocked down but not measured."""
    spell, texts, remaining = speller(nodes), samples["perturbed"], samples["remaining"]
    heading = samples.headings.get("perturbed", "")
    strict = not cells and words(heading) in ("perturbed", "perturbed node", "perturbed nodes", "knockdown", "knockout")
    controls, absent = set[str](), set[str]()

    def parse(row: int) -> tuple[Perturbed, tuple[str, ...]]:
        text, found, others = texts[row], list[str](), list[str]()
        for part in [text] if spell(text) else map(str.strip, re.split(r";" if ";" in text else r"[,+|]", text)):
            if named := nodes_named(part, spell):
                found += named
            elif is_control(part):
                controls.add(part)
            elif not is_missing(part):
                if strict and not re.match(r"s[ihg][A-Z]", part):
                    raise InputError(
                        f"{samples.place(row)}: {unknown('perturbed node', part, nodes)} If it is a drug or a node "
                        f"that was not measured, name it as a treatment instead, as --column treatment={heading} does."
                    )
                others.append(part)
        absent.update(others)
        left = dict(zip(found, _fractions(remaining[row], len(found), samples.place(row)), strict=True))
        return tuple((node, left[node]) for node in sorted(left, key=natural_key)), tuple(others)

    parsed = by_row(parse, texts, remaining)
    if controls:
        notes.append(f"Took {listed(map(repr, sorted(controls)))} to mean that nothing was perturbed.")
    if absent:
        notes.append(f"These in {heading!r} are not measured nodes, so they are treatments: {listed(sorted(absent))}.")
    return by_row(lambda row: parsed[row][0], texts, remaining), by_row(lambda row: parsed[row][1], texts)


def nodes_named(part: str, spell: Speller) -> list[str]:
    """The nodes that a cell of a column of knockdowns names: RAF, siRAF, RAF_g2 or RAF_MEK."""
    if node := spell(part) or spell(_GUIDE.sub("", part)):
        return [node]
    pair = list(map(spell, part.split("_")))
    return pair if all(pair) else knockdowns_in(part, spell)[0]


def is_control(part: str) -> bool:
    """Whether a cell of a column of knockdowns names a control: NT, sgNT1, NTg2 or AAVS1."""
    stems = part, _GUIDE.sub("", part), part.rstrip(digits)
    return any(means_nothing(stem) or CONTROL_GUIDE.fullmatch(words(stem)) for stem in stems)


def _fractions(text: str, count: int, place: str) -> list[float | None]:
    try:
        left = [None if is_missing(p.strip()) else parse_number(p.strip(), ".") for p in text.split(";")]
    except ValueError:
        left = []
    if count and (len(left) not in (1, count) or not all(0 <= (fraction or 0) <= 1 for fraction in left)):
        raise InputError(
            f"{place}: 'remaining' is {text!r}. Give a fraction from 0 to 1 or a percentage such as 20%, once or for "
            "each perturbed node."
        )
    return (left * count)[:count]
