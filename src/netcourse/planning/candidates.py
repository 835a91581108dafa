"""The experiments that a lab could do next, as courses in which nothing is measured yet."""

from collections.abc import Mapping, Sequence
from itertools import product

import numpy as np

from netcourse.core.arrays import Floats
from netcourse.core.courses import Course, TimeCourses
from netcourse.core.prediction.courses import time_span, tried_doses
from netcourse.core.prediction.question import checked_context, checked_doses, checked_fraction, checked_times

type Reagents = Mapping[str, float | Sequence[float] | None] | Sequence[str]
"""Treatments with the doses to choose from. A label alone, or with None, has its tried doses."""

type _Amounts = dict[str, float]

# Of the whole course. Responses are quickest at the start, so the candidates are densest there.
_SHARES = np.array([0, 0.01, 0.02, 0.035, 0.05, 0.075, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.7, 1])


def candidate_times(data: TimeCourses, times: Sequence[float] | None, until: float | None) -> Floats:
    """The data's first time, and those given or else round ones."""
    first, chosen = time_span(data)[0], checked_times(data, times, until, _SHARES)
    if times is None:
        chosen[:-1] = [first + float(f"{time - first:.2g}") for time in chosen[:-1]]
    return np.union1d([first], chosen)


def candidate_courses(
    data: TimeCourses,
    times: Floats,
    perturb: Sequence[str] | None,
    remaining: Sequence[float] | None,
    treat: Reagents | None,
    contexts: Sequence[str] | None,
) -> list[Course]:
    """In each context the vehicle, the knockdowns and the treatments, as `design` describes them."""
    if perturb is None and treat is None:
        tried = {node for course in data.courses for node in course.perturbed}
        perturb, treat = sorted(tried) if data.targets and remaining is None else data.nodes, data.treatments
    knockdowns = _knockdowns(data, data.nodes if perturb is None and remaining else perturb or (), remaining)
    settings = [({}, {}), *((each, {}) for each in knockdowns), *(({}, each) for each in _mixtures(data, treat or ()))]
    blank = np.full((1, len(times), len(data.nodes)), np.nan)
    return [
        Course(
            _name(data, context, left, doses),
            times,
            blank,
            left,
            {label: np.full(len(times), dose) for label, dose in doses.items()},
            context,
        )
        for context in dict.fromkeys(checked_context(data, context) for context in contexts or data.contexts)
        for left, doses in settings
    ]


def _knockdowns(data: TimeCourses, nodes: Sequence[str], remaining: Sequence[float] | None) -> list[_Amounts]:
    if remaining is None:
        stated = [left for course in data.courses for left in course.perturbed.values()]
        strongest = min((left for left in stated if left > 0 or (left == 0 and data.scale != "log")), default=0.2)
        remaining = [strongest, (1 + strongest) / 2]
    fractions = sorted({checked_fraction(data, left) for left in remaining})
    return [{data.nodes[node]: left} for node in sorted(set(map(data.index, nodes))) for left in fractions]


def _mixtures(data: TimeCourses, treat: Reagents) -> list[_Amounts]:
    """Each treatment at each dose: alone, as the pilot combined it, and each drug of known targets with each other."""
    asked = treat if isinstance(treat, Mapping) else dict.fromkeys([treat] if isinstance(treat, str) else treat)
    doses = {}
    for label, given in asked.items():
        checked_doses(data, [label])
        offered = tried_doses(data, label) if given is None else np.unique(given)
        doses[label] = [dose for dose in offered.tolist() if checked_doses(data, {label: dose})[label] > 0]
    groups = [{label} for label in doses]
    groups += [{drug, other} for drug in doses.keys() & data.targets for other in doses.keys() - data.targets]
    groups += [{label for label, acting in course.treatments.items() if acting.any()} for course in data.courses]
    distinct = {tuple(sorted(group)) for group in groups if group and group <= doses.keys()}
    return [
        dict(zip(labels, map(float, chosen), strict=True))
        for labels in sorted(distinct, key=lambda labels: (len(labels), labels))
        for chosen in product(*(doses[label] for label in labels))
    ]


def _name(data: TimeCourses, context: str, remaining: _Amounts, doses: _Amounts) -> str:
    parts = [f"{node} at {100 * left:.4g} %" for node, left in remaining.items()]
    for label, dose in doses.items():
        parts.append(label if tried_doses(data, label).tolist() == [dose] == [1] else f"{label} at {dose:g}")
    return (" + ".join(parts) or "vehicle") + (f" in {context}" if context else "")
