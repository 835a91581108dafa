"""Samples of the first time that several experiments share."""

import re
from collections import defaultdict
from dataclasses import replace

import numpy as np

from netcourse.core.wording import listed
from netcourse.io.parsing.design import Design
from netcourse.io.parsing.grouping import Group
from netcourse.io.parsing.vocabulary import means_nothing


def with_shared_starts(groups: list[Group], design: Design, from_any: bool, notes: list[str]) -> list[Group]:
    """Give each experiment that begins late the start that is most like it and has nothing that it lacks.

    A start is a group with the first time alone, or with `from_any` the first samples of any group. If a context has no
    other samples of that time, it may have any name.
    """
    by_context = defaultdict(list)
    for group in groups:
        by_context[design.context[group.rows[0]], design.subject[group.rows[0]]].append(group)
    started, lent = dict[Group, Group](), set[Group]()
    for own in by_context.values():
        first = min(design.times[group.rows].min() for group in own)
        starts = [g for g in own if (np.min if from_any else np.max)(design.times[g.rows]) == first]
        traits = {group: _traits(group, design) for group in own} if starts else {}
        early = [group for group in traits if design.times[group.rows].min() == first]
        sole = not from_any and len(early) == 1 and not design.perturbed[early[0].rows[0]]
        for group in (group for group in traits if design.times[group.rows].min() > first):
            if fitting := [start for start in starts if sole or traits[start] <= traits[group]]:
                best = max(_likeness(traits[start]) for start in fitting)
                chosen = [start for start in fitting if _likeness(traits[start]) == best]
                rows = np.concatenate([start.rows for start in chosen])
                started[group] = replace(group, start=rows[design.times[rows] == first])
                lent.update(start for start in chosen if not np.ptp(design.times[start.rows]))
    if started:
        titles = listed(" ".join(filter(None, group.name)) for group in started)
        notes.append(f"These lack the first time, and start from the matching control of that time: {titles}.")
    return [started.get(group, group) for group in groups if group not in lent]


def _traits(group: Group, design: Design) -> set[object]:
    """All that was done to a group or is said of it, apart from words such as "control"."""
    row = group.rows[design.times[group.rows].argmin()]
    labels = (label for label in (design.experiment[row], *group.labels) if not means_nothing(label))
    said = (word for label in labels for word in re.findall(r"[^\s_+,;]+", label.casefold()))
    words = {word for word in said if not means_nothing(word) and word not in ("pre", "start", "none")}
    return {*words, *design.treatments[row], *(("perturbed", node) for node, _ in design.perturbed[row])}


def _likeness(traits: set[object]) -> tuple[int, int]:
    """Inhibitors come before a stimulus, so of two starts the inhibited one is the true one."""
    return sum(isinstance(trait, tuple) and trait[0].endswith("i") for trait in traits), len(traits)
