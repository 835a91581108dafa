"""Builds each experiment's course, with its replicates side by side."""

from collections import Counter
from collections.abc import Collection
from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from netcourse.core.arrays import Bools, Ints
from netcourse.core.courses import Course, TimeCourses, natural_key
from netcourse.core.errors import InputError
from netcourse.core.wording import listed
from netcourse.io.parsing.design import CELLS_OTHERWISE, Design, crowding, design_of
from netcourse.io.parsing.grouping import REMEDY, Group, experiments, first_row_of_each_time, has_one_protocol
from netcourse.io.parsing.knockdowns import knockdowns_in, protein_speller
from netcourse.io.parsing.labels import Speller, codes, count_distinct, first_rows, occurrence, parts, speller
from netcourse.io.parsing.limits import check_limit
from netcourse.io.parsing.samples import Measurements
from netcourse.io.parsing.starts import with_shared_starts
from netcourse.io.parsing.vocabulary import means_nothing

_BLOCK = 1 << 20


def time_courses(found: Measurements, drugs: Collection[str], notes: list[str]) -> TimeCourses:
    """The samples as courses. The `drugs` have stated targets, so their labels are not taken for knockdowns."""
    design, (hashes, measured) = design_of(found, notes), _fingerprints(found)
    copies = np.zeros(len(hashes), bool)
    if not design.cells:
        copies = occurrence(codes(hashes, design.times, design.replicate, design.treatments, design.experiment)) > 0
        copies[copies] = _are_varied(found, np.flatnonzero(copies))
    groups = experiments(design, copies, found.by_condition, notes)
    if empty := [group for group in groups if not measured[group.rows].any()]:
        notes.append(f"Left out the experiments that have no values: {listed(_title(g, design) for g in empty)}.")
    groups = with_shared_starts([group for group in groups if group not in empty], design, found.by_condition, notes)
    groups = _with_two_times(groups, design, measured, notes)
    rows = np.concatenate([group.rows for group in groups])
    numbers = np.repeat(np.arange(len(groups)), [len(group.rows) for group in groups])
    cells = design.cells or crowding(numbers, design.times[rows], design.replicate[rows]) >= CELLS_OTHERWISE
    if cells:
        notes.append(
            "Each sample is taken for a single cell. If they are repeats, number them in a column 'replicate'."
        )
    else:
        groups = [_without_copies(group, design, found, hashes, notes) for group in groups]
    slots = [_slots(group, design, hashes, cells) for group in groups]
    remedy = "Keep fewer nodes with --nodes, or fewer samples."
    check_limit(sum(own.size for own in slots) * len(found.nodes), "values", "The study", remedy)
    courses = [_course(group, own, design, found) for group, own in zip(groups, slots, strict=True)]
    if "perturbed" not in design.samples.labels:
        courses = _with_labelled_knockdowns(
            courses, groups, design, protein_speller(found.nodes), speller(drugs), notes
        )
    repeats = Counter(course.name for course in courses)
    named = (replace(c, name=f"{c.name} ({n})") if repeats[c.name] > 1 else c for n, c in enumerate(courses, 1))
    return TimeCourses(tuple(found.nodes), tuple(named), time_unit=design.time_unit, single_cells=cells)


def _title(group: Group, design: Design) -> str:
    unnamed = "vehicle" if "perturbed" in design.samples.labels else "course"
    return ", ".join(filter(None, map(str.strip, group.name))) or unnamed


def _fingerprints(found: Measurements) -> tuple[NDArray[np.uint64], Bools]:
    """A hash of each sample's values that ignores the order of the nodes, and whether it has any value."""
    weights = pd.util.hash_array(np.array(found.nodes, object), categorize=False) | np.uint64(1)
    hashes, measured, step = [], [], max(_BLOCK // len(weights), 1)
    for start in range(0, len(found.values), step):
        block = np.asarray(found.values[start : start + step], float)
        bits = block.view(np.uint64)
        hashes.append((bits ^ bits >> np.uint64(31)) @ weights)
        measured.append(~np.isnan(block).all(axis=1))
    return np.concatenate(hashes), np.concatenate(measured)


def _are_varied(found: Measurements, rows: Ints) -> Bools:
    """Rows that were normalised to 1 are equal without being copies."""
    values = found.values[rows, :100]
    varied: Bools = np.fmax.reduce(values, axis=1) > np.fmin.reduce(values, axis=1)
    return varied


def _all_rows(group: Group) -> Ints:
    return group.rows if group.start is None else np.concatenate([group.start, group.rows])


def _with_two_times(groups: list[Group], design: Design, measured: Bools, notes: list[str]) -> list[Group]:
    """A named experiment with one time is likely a slip. A subject or treatment with one is only of no use."""
    short = [g for g in groups if count_distinct(design.times[(rows := _all_rows(g))[measured[rows]]]) < 2]
    uses = Counter((design.sheet[group.rows[0]], design.experiment[group.rows[0]]) for group in groups)
    for group in short:
        if len(short) == len(groups) or uses[design.sheet[group.rows[0]], design.experiment[group.rows[0]]] == 1:
            raise InputError(
                f"{design.samples.place(group.rows[0])}: the experiment {_title(group, design)!r} has one time point, "
                "and needs at least two. Check its name and times. If others start from it, call it 'control'."
            )
    if short:
        notes.append(f"Left out, because they have one time point: {listed(_title(g, design) for g in short)}.")
    return [group for group in groups if group not in set(short)] if short else groups


def _without_copies(
    group: Group, design: Design, found: Measurements, hashes: NDArray[np.uint64], notes: list[str]
) -> Group:
    """A row that was pasted twice would pass for a replicate without noise."""
    dropped = []
    for rows in (rows for rows in parts(group.rows, design.times, design.replicate) if len(rows) > 1):
        again = (occurrence(codes(hashes[rows])) > 0) & _are_varied(found, rows)
        if design.replicate[rows[0]]:  # In long form, a copy repeats only some nodes.
            values = found.values[rows]
            fullest = np.isfinite(values).sum(axis=1).argmax()
            again |= ((values == values[fullest]) | np.isnan(values)).all(axis=1) & (np.arange(len(rows)) != fullest)
        dropped += rows[again].tolist()
    if dropped:
        notes.append("Left out rows that are exact copies of others.")
    return replace(group, rows=np.setdiff1d(group.rows, dropped)) if dropped else group


def _slots(group: Group, design: Design, hashes: NDArray[np.uint64], cells: bool) -> Ints:
    """The row of each replicate and time, or -1. A labelled replicate keeps its place at every time.

    Rows that no label orders are ordered by a hash, never by their place in the file.
    """
    rows = _all_rows(group)
    times = np.unique(design.times[rows], return_inverse=True)[1]
    labels = np.zeros(len(rows), int) if cells else _natural_ranks(design.replicate[rows])
    order = np.lexsort((hashes[rows], _natural_ranks(design.batch[rows]), labels))
    rows, times, labels = rows[order], times[order], labels[order]
    # Labels that never return, such as the numbers of mice that were killed, share places.
    returns = np.bincount(labels[first_rows(codes(labels, times))])[labels] > 1
    labels = np.where(returns, labels, labels.max() + 1)
    if group.start is not None and not returns[times == 0].any():
        own = labels[times > 0]
        places = np.unique(own)
        labels[times == 0] = places[np.arange((times == 0).sum()) % len(places)]
    places = np.unique(labels * len(rows) + occurrence(codes(labels, times)), return_inverse=True)[1]
    check_limit(int(places.max() + 1) * int(times.max() + 1), "values", "The study")
    slots = np.full((places.max() + 1, times.max() + 1), -1)
    slots[places, times] = rows
    return slots


def _natural_ranks(labels: NDArray[np.object_]) -> Ints:
    numbers = codes(labels)
    keys = list(map(natural_key, labels[first_rows(numbers)]))
    return np.argsort(sorted(range(len(keys)), key=keys.__getitem__))[numbers]


def _course(group: Group, slots: Ints, design: Design, found: Measurements) -> Course:
    name, absent = _title(group, design), slots < 0
    firsts = first_row_of_each_time(group.rows, design)
    if not has_one_protocol(group.rows, design):
        usual = design.treatments[firsts][np.searchsorted(design.times[firsts], design.times[group.rows])]
        row = group.rows[design.treatments[group.rows] != usual][0]
        raise InputError(f"{design.samples.place(row)}: {name!r} has other treatments at this time elsewhere. {REMEDY}")
    acting = [dict(doses) for doses in design.treatments[firsts]]
    acting = acting if group.start is None else [acting[0], *acting]
    values = np.asarray(found.values[slots], float)
    values[absent] = np.nan
    batches = np.where(absent, "", design.batch[slots])
    censored = None if found.censored is None else found.censored[slots] & ~absent[..., np.newaxis]
    return Course(
        name,
        design.times[slots.max(axis=0)],
        values,
        _perturbed(name, group.rows, design),
        {label: np.array([now.get(label, 0.0) for now in acting]) for label in sorted(set().union(*acting))},
        design.context[group.rows[0]],
        batches.astype(str) if batches.any() else None,
        censored if censored is not None and censored.any() else None,
    )


def _perturbed(name: str, rows: Ints, design: Design) -> dict[str, float]:
    """What is perturbed throughout a course. One row is enough to say how much is left."""
    left = dict(design.perturbed[rows[0]])
    for row in rows[first_rows(codes(design.perturbed[rows]))]:
        own = dict(design.perturbed[row])
        left = {node: own.get(node) if fraction is None else fraction for node, fraction in left.items()}
        if own.keys() != left.keys() or any(fraction not in (None, left[node]) for node, fraction in own.items()):
            raise InputError(
                f"{design.samples.place(row)}: 'perturbed' or 'remaining' changes within the experiment {name!r}. "
                "Give all its rows the same, or give these rows another experiment's name."
            )
    return {node: np.nan if fraction is None else fraction for node, fraction in left.items()}


def _with_labelled_knockdowns(
    courses: list[Course], groups: list[Group], design: Design, spell: Speller, is_drug: Speller, notes: list[str]
) -> list[Course]:
    """Labels such as siRAF and RAF_KO are knockdowns."""
    found, changed = dict[str, list[str]](), []
    for course, group in zip(courses, groups, strict=True):
        if any(knockdowns_in(k, spell)[0] for k in course.treatments if is_drug(k)):
            changed.append(course)
            continue
        row = group.rows[0]
        lasting = [label for label, doses in course.treatments.items() if doses[:-1].all()]
        labels = (design.sheet[row], design.experiment[row], course.context, *group.labels, *lasting)
        parsed = {label: knockdowns_in(label, spell) for label in labels}
        found |= {label: nodes for label, (nodes, _) in parsed.items() if nodes}
        treatments = {parsed[k][1] if k in lasting else k: doses for k, doses in course.treatments.items()}
        changed.append(
            replace(
                course,
                perturbed={node: np.nan for nodes, _ in parsed.values() for node in nodes},
                treatments={label: doses for label, doses in treatments.items() if label},
                context=parsed[course.context][1],
            )
        )
    if any(course.context in found for course in courses):  # Their wild type is then no context of its own.
        changed = [replace(course, context=_without_control(course.context)) for course in changed]
    if found:
        meanings = listed(f"{' and '.join(nodes)} in {label}" for label, nodes in found.items())
        notes.append(f"Knocked down, going by the labels: {meanings}. A column headed 'perturbed' overrules this.")
    return changed


def _without_control(context: str) -> str:
    parts = context.replace("_", " ").split()
    kept = [part for part in parts if not means_nothing(part) and not part.endswith("+/+")]
    return "" if means_nothing(context) else context if kept == parts else " ".join(kept)
