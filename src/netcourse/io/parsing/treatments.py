"""What each sample was given, and how much of it."""

import re
from collections import defaultdict
from collections.abc import Callable
from typing import NamedTuple

from netcourse.core.errors import InputError
from netcourse.core.wording import listed
from netcourse.io.parsing import vocabulary
from netcourse.io.parsing.labels import Labels, by_row, count_distinct, repeated, spellings
from netcourse.io.parsing.numbers import is_missing, parse_number
from netcourse.io.parsing.roles import Roles
from netcourse.io.parsing.vocabulary import AMOUNT, dosed_name, means_nothing, ranked_role, role_of, words

_DOSE = re.compile(r"(?P<number>[+−–-]?[\d.,]*\d(?:[eE][+-]?\d+)?)\s*(?P<unit>[^\d\s.,].*)?")
_DOSED_LABEL = re.compile(rf"(?P<label>.+?)[ _(]+(?P<number>\d*\.?\d+)[ _]?(?P<unit>{AMOUNT})\)?")
_PREFIXES = {"p": 1e-12, "n": 1e-9, "u": 1e-6, "µ": 1e-6, "μ": 1e-6, "m": 1e-3, "": 1.0}


class Given(NamedTuple):
    """A treatment as a table states it. `amount` is None if it states no dose, or one in words such as "high".

    A dose in words ends the label, and is also kept as `in_words`.
    """

    label: str
    amount: float | None = None
    unit: str = ""
    in_words: str = ""


Doses = tuple[tuple[str, float], ...]
"""Each treatment that acts on a sample, with its dose."""


def given(roles: Roles) -> Labels:
    """For each row, a tuple of what its columns of treatments and doses say was `Given`."""
    table = roles.table
    pairs = _pairs(roles)

    def of_row(row: int) -> tuple[Given, ...]:
        found: dict[str, Given] = {}
        for labels, column in pairs:
            names = [name.strip() for name in labels[row].split(";")]
            doses = [""] if column is None else [dose.strip() for dose in table.labels(column)[row].split(";")]
            try:
                if len(doses) not in (1, len(names)):
                    raise ValueError("give one dose for each treatment, as in 1;0.1")
                for name, dose in zip(names, doses * len(names), strict=False):
                    if not is_missing(name) and not means_nothing(name):
                        found[name] = _dosed(name, dose, table.decimal)
            except ValueError as problem:
                raise table.error(row, column or 0, str(problem)) from None
        return tuple(item for item in found.values() if item.amount != 0)

    if controls := sorted({name for labels, _ in pairs for name in set(labels) if means_nothing(name)}):
        table.notes.append(f"Took {listed(map(repr, controls))} to mean that nothing was given.")
    columns = [labels for labels, _ in pairs] + [table.labels(column) for _, column in pairs if column is not None]
    return by_row(of_row, *columns)


def _pairs(roles: Roles) -> list[tuple[Labels, int | None]]:
    """Each source of labels, with the column of its doses. A column of doses may name its own treatment."""
    table, rows = roles.table, len(roles.table.rows)
    columns = sorted(roles.of("treatment"), key=lambda column: ranked_role(table.headings[column]))
    numeric = [c for c in columns if not role_of(table.headings[c]) and table.is_numeric(c)]
    doses: dict[int, int | None] = dict.fromkeys(column for column in columns if column not in numeric)
    own: list[tuple[Labels, int | None]] = []
    for column in (*roles.of("dose"), *numeric):
        name = dosed_name(table.headings[column])
        unnamed = not name or (column not in roles.guessed and column not in numeric and not table.format)
        owners = [c for c in doses if words(table.headings[c]) == words(name)]
        owners += [c for c in doses if unnamed and not (name and name in table.labels(c))]
        if free := [owner for owner in owners if doses[owner] is None]:
            doses[free[0]] = column
        else:
            own.append((repeated(name, rows) if name else _dosed_experiments(roles, column), column))
    return [(_treatment_labels(roles, column), dose) for column, dose in doses.items()] + own


def _treatment_labels(roles: Roles, column: int) -> Labels:
    """A column of yes and no stands for the treatment that heads it."""
    labels, heading = roles.table.labels(column), roles.table.headings[column]
    if words(heading) != "treatment" and vocabulary.is_switch(labels):
        return by_row(lambda row: heading if labels[row].casefold() in vocabulary.PRESENT else "", labels)
    return labels


def _dosed_experiments(roles: Roles, column: int) -> Labels:
    """Doses of no named treatment are of the conditions, if those come at several doses."""
    table, experiment = roles.table, roles.one("experiment")
    if experiment is not None and words(table.headings[experiment]).startswith("cond"):
        names = table.labels(experiment)
        if count_distinct(names, table.labels(column)) > count_distinct(names):
            return names
    return repeated("treatment", len(table.rows))


def _dosed(label: str, dose: str, decimal: str) -> Given:
    if is_missing(dose):
        return Given(label)
    if means_nothing(dose) and not dose[0].isdigit():
        return Given(label, 0)
    if not (match := _DOSE.fullmatch(dose)):
        return Given(f"{label} {dose}", in_words=dose)  # Doses such as "low" and "high" lie on no curve.
    if (amount := parse_number(match["number"], decimal)) < 0:
        raise ValueError(f"the dose {dose} is negative. Give 0 or more, as an amount and not its logarithm")
    return Given(label, amount, match["unit"] or "")


def in_common_units(stated: Labels, place: Callable[[int], str], notes: list[str]) -> Labels:
    """For each row its `Doses`, with one spelling and one unit for each treatment."""
    meanings = _meanings({item for items in set(stated) for item in items})
    spelt = spellings(part.label for items in set(stated) for item in items for part in meanings[item])
    units = defaultdict(set)
    for part in (part for parts in meanings.values() for part in parts if part.amount is not None):
        units[spelt[part.label]].add(part.unit)
    common = {label: min(own, key=lambda unit: (_size(unit), unit)) for label, own in units.items()}
    if named := [f"{label} in {unit}" for label, unit in sorted(common.items()) if unit]:
        notes.append(f"Doses: {listed(named)}.")

    def dose(part: Given, row: int) -> float:
        label = spelt[part.label]
        if part.in_words and (name := spelt.get(part.label.removesuffix(f" {part.in_words}"))) in common:
            raise InputError(
                f"{place(row)}: the dose {part.in_words!r} is not a number, while other doses of {name} are. Give it "
                "as a number, or give that treatment a name of its own."
            )
        if label not in common:
            return 1.0
        (kind, size), (common_kind, common_size) = _size(part.unit), _size(common[label])
        if part.amount is None or kind != common_kind:
            problem = "no dose here" if part.amount is None else "doses in units that cannot be compared"
            raise InputError(f"{place(row)}: {label} has {problem}. Give each of its doses, all in one unit.")
        return part.amount if size == common_size else float(f"{part.amount * size / common_size:.12g}")

    def of_row(row: int) -> Doses:
        parts = (part for item in stated[row] for part in meanings[item] if part.amount != 0)
        return tuple(sorted({spelt[part.label]: dose(part, row) for part in parts}.items()))

    return by_row(of_row, stated)


def _meanings(items: set[Given]) -> dict[Given, list[Given]]:
    """A+B is two treatments if one is also given alone, and "EGF 10 nM" has a dose if EGF comes at another too."""
    plain = [item for item in items if item.amount is None]
    alone = {item.label.casefold() for item in items}
    meanings, series = {item: [item] for item in items}, defaultdict(list)
    for item in plain:
        names = [name.strip() for name in item.label.split("+")]
        if len(names) > 1 and all(names) and not alone.isdisjoint(map(str.casefold, names)):
            meanings[item] = [Given(name) for name in names if not means_nothing(name)]
    for label in {part.label for item in plain for part in meanings[item]}:
        if (match := _DOSED_LABEL.fullmatch(label)) and match["label"].casefold() not in alone:
            series[match["label"]].append((label, Given(match["label"], float(match["number"]), match["unit"])))
    dosed = {label: part for members in series.values() if len(members) > 1 for label, part in members}
    return {item: [dosed.get(part.label, part) for part in parts] for item, parts in meanings.items()}


def _size(unit: str) -> tuple[str, float]:
    """The kind of a unit, and its size among those of its kind."""
    match = re.fullmatch(AMOUNT, unit)
    return (re.sub(r"[\W_]", "", match["base"]).casefold(), _PREFIXES[match["prefix"]]) if match else (unit, 1.0)
