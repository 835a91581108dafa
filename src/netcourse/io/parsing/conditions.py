"""What was done to each sample: the nodes that were knocked down, and the treatments that act."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from netcourse.core.courses import natural_key
from netcourse.core.errors import InputError, unknown
from netcourse.core.wording import listed
from netcourse.io.parsing.headings import words
from netcourse.io.parsing.numbers import is_missing, parse_number
from netcourse.io.parsing.samples import Sample, spellings

_NOTHING = re.compile(
    r"(si|sh|sg|neg|negative)? ?(control|ctrl|ctl|scr|scramble|scrambled|nt|ntc|non targeting)"
    r"|vehicle|veh|dmso|pbs|mock|untreated|unperturbed|unstimulated|wt|wild ?type|no|no treatment|false|0"
)


class Condition(NamedTuple):
    """`perturbed` pairs each node with the fraction of it that is left, or None."""

    perturbed: tuple[tuple[str, float | None], ...]
    treatments: tuple[tuple[str, float], ...]


def conditions(samples: Sequence[Sample], nodes: Sequence[str], notes: list[str]) -> list[Condition]:
    """Each sample's condition."""
    names = {node.casefold(): node for node in nodes} | {node: node for node in nodes}
    texts = {sample.design.get(role, "") for sample in samples for role in ("perturbed", "treatment")}
    if controls := sorted(text for text in texts - names.keys() if _NOTHING.fullmatch(words(text))):
        notes.append(f"Took {listed(map(repr, controls))} to mean that nothing was perturbed or given.")
    return [Condition(_perturbed(s, names), given) for s, given in zip(samples, _treatments(samples), strict=True)]


def _is_nothing(text: str) -> bool:
    return is_missing(text) or bool(_NOTHING.fullmatch(words(text)))


def _perturbed(sample: Sample, names: dict[str, str]) -> tuple[tuple[str, float | None], ...]:
    text, nodes = sample.design.get("perturbed", ""), []
    for part in [text] if text in names else map(str.strip, re.split(r"[;,+]" if ";" not in text else ";", text)):
        if node := names.get(part) or names.get(part.casefold()):
            nodes.append(node)
        elif not _is_nothing(part):
            raise InputError(
                f"{sample.place}: {unknown('perturbed node', part, dict.fromkeys(names.values()))} If it is a drug "
                "or a node that was not measured, name it in a column headed 'treatment' instead."
            )
    return tuple(sorted(zip(nodes, _fractions(sample, len(nodes)), strict=True), key=lambda p: natural_key(p[0])))


def _fractions(sample: Sample, count: int) -> list[float | None]:
    text = sample.design.get("remaining", "")
    try:
        left = [None if is_missing(p.strip()) else parse_number(p.strip(), ".") for p in text.split(";")]
    except ValueError:
        left = []
    if count and (len(left) not in (1, count) or not all(0 <= (fraction or 0) <= 1 for fraction in left)):
        raise InputError(
            f"{sample.place}: 'remaining' is {text!r}. Give a fraction from 0 to 1 or a percentage such as 20%, "
            "once or for each perturbed node."
        )
    return (left * count)[:count]


def _treatments(samples: Sequence[Sample]) -> list[tuple[tuple[str, float], ...]]:
    """Each sample's treatments, with their doses."""
    given = list(map(_dosed, samples))
    spelt = spellings(label for pairs in given for label, _ in pairs)
    return [tuple(sorted((spelt[label], dose) for label, dose in pairs)) for pairs in given]


def _dosed(sample: Sample) -> list[tuple[str, float]]:
    labels = [label.strip() for label in sample.design.get("treatment", "").split(";")]
    text = sample.design.get("dose", "")
    try:
        doses = [1.0 if is_missing(dose.strip()) else parse_number(dose.strip(), ".") for dose in text.split(";")]
    except ValueError:
        doses = []
    if len(doses) not in (1, len(labels)) or min(doses) < 0:
        raise InputError(f"{sample.place}: the dose is {text!r}. Give a number of 0 or more for each treatment.")
    pairs = zip(labels, doses * len(labels), strict=False)
    return [(label, dose) for label, dose in pairs if dose and not _is_nothing(label)]
