"""The three ways to lay out a study in one table: a row per sample, a row per value, and a row per node."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import accumulate

import numpy as np

from netcourse.core.arrays import Ints
from netcourse.core.errors import InputError
from netcourse.core.wording import listed
from netcourse.io.parsing import names, vocabulary
from netcourse.io.parsing.labels import (
    Labels,
    as_labels,
    codes,
    count_distinct,
    first_rows,
    folded,
    mapped,
    occurrence,
    parts,
    repeated,
)
from netcourse.io.parsing.limits import check_limit
from netcourse.io.parsing.roles import DESIGN, IDENTITY, Request, Roles, describing_roles, measuring_roles, time_column
from netcourse.io.parsing.samples import Measurements, Samples, combine, described, distinct_nodes
from netcourse.io.parsing.table import Table
from netcourse.io.parsing.vocabulary import role_of


class NoTimesError(InputError):
    """A table that says nothing of time, such as a workbook's sheet of remarks."""


def measurements(table: Table, request: Request) -> Measurements:
    """What a table holds, in whichever layout."""
    if time_column(table, request) is None:
        if len(named := names.designs(table.headings, table.decimal or ".")) > 1:
            return _times_across(table, named, request)
        table = _with_named_times(table, request)
    roles = measuring_roles(table, request)
    found = _long(roles) if roles.of("node") else _wide(roles)
    roles.note()
    return replace(
        found,
        layout=table.format or found.layout,
        quantity=table.quantity or found.quantity,
        cells=bool(roles.of("cell")),
    )


def _no_times(table: Table, problem: str) -> NoTimesError:
    return NoTimesError(
        f"{table.origin} has no column headed 'time', and {problem}. The headings are "
        f"{listed(map(repr, table.headings))}. Name the column of times with --column time=HEADING, head each column "
        "of values with its time, or give a sample sheet with --samples."
    )


def _with_named_times(table: Table, request: Request) -> Table:
    """A table whose rows have names such as WT_2h_rep1, with columns for what those say."""
    for column in describing_roles(table, request).of("sample")[:1] or [0]:
        labels = table.labels(column)
        distinct = labels[first_rows(positions := codes(labels))].tolist()
        named = {} if table.is_numeric(column) or not names.designs(distinct[:1]) else names.designs(distinct)
        if len(named) == len(distinct):
            table = with_said(table, list(named.values()), positions)
            return replace(table, known={**table.known, column: "ignore"})
        if 2 * len(named) > len(distinct):
            odd = (repr(name) for position, name in enumerate(distinct) if position not in named)
            raise NoTimesError(
                f"{table.origin}, {table.columns[column]}: most names hold a time, but not {listed(odd)}. Delete those "
                "rows, put a time into their names, or name a column of times with --column time=HEADING."
            )
    raise _no_times(table, "its headings are not times")


def with_said(table: Table, named: Sequence[names.Named], positions: Ints | list[int]) -> Table:
    """A table with columns for what these names say. `positions` tells which of them each row has."""
    said = {role: own[positions] for role, own in _said(named).items()}
    table = table.adding("time", mapped(names.time_text, said.pop("time")), "time")
    for role, own in said.items():
        if role not in map(role_of, table.headings):
            table = table.adding(role, own, role)
    return table


def _said(named: Sequence[names.Named]) -> dict[str, Labels]:
    """The labels of each role that some name gives."""
    columns = zip(names.Named._fields, zip(*named, strict=True), strict=True)
    return {role: as_labels(labels) for role, labels in columns if any(labels)}


def _wide(roles: Roles) -> Measurements:
    table, samples = roles.table, described(roles)
    if samples.headings["time"] == "T" and roles.of("time")[0] in roles.guessed:
        times = [time.value for time in samples["time"]]
        if len(set(times)) == len(times) and min(times) % 1:
            raise NoTimesError(
                f"{table.origin}: the column T may be a node or the time. If it is the time: --column time=T."
            )
    found = []
    for replicate, named in _by_replicate(table, roles.of("measured")).items():
        columns, nodes = list(named), list(named.values())
        values, censored, faulty = table.measurements(columns)
        faults = {
            nodes[n]: str(table.fault(int(faulty[n].argmax()), columns[n])) for n in np.flatnonzero(faulty.any(1))
        }
        part = Measurements("a row per sample", _as_replicate(samples, replicate), nodes, values.T, censored.T, faults)
        found.append(distinct_nodes(part, table.origin, [table.columns[column] for column in columns].__getitem__))
    return combine(found)


def _by_replicate(table: Table, columns: list[int]) -> dict[str, dict[int, str]]:
    """For each replicate, its columns' names. Only headings that are all like ERK_rep1 make several replicates."""
    replicates: dict[str, dict[int, str]] = defaultdict(dict)
    for column in columns:
        name, replicate = vocabulary.replicate_of(table.headings[column])
        replicates[replicate][column] = name
    return {"": {column: table.headings[column] for column in columns}} if "" in replicates else replicates


def _as_replicate(samples: Samples, replicate: str) -> Samples:
    return samples.labelled(replicate=repeated(replicate, len(samples))) if replicate else samples


def _long(roles: Roles) -> Measurements:
    table, node_of = roles.table, _node_names(roles.table, roles.of("node")[0])
    _ignore_what_describes_nodes(roles, node_of)
    rows, positions = described(roles), codes(node_of)
    nodes = node_of[first_rows(positions)].tolist()
    alike = codes(*(mapped(lambda label: folded(str(label)), own) for own in rows.columns))
    sample_of = codes(alike, occurrence(codes(alike, positions)))  # A node that comes again begins another replicate.
    samples, found = rows.part(first_rows(sample_of)), []
    check_limit(len(samples) * len(nodes), "values", f"{table.origin}, as a table of samples by nodes,")
    for replicate, named in _by_replicate(table, roles.of("value")).items():
        if len(named) > 1:
            raise InputError(f"{table.origin} has several columns of values. Choose one with --column value=HEADING.")
        (column,) = named
        numbers = table.measurements([column])
        values, censored = np.full((len(samples), len(nodes)), np.nan), np.zeros((len(samples), len(nodes)), bool)
        values[sample_of, positions], censored[sample_of, positions] = numbers.values[0], numbers.censored[0]
        faulty = np.flatnonzero(numbers.faulty[0])
        faults = {node_of[row]: str(table.fault(row, column)) for row in faulty[first_rows(codes(positions[faulty]))]}
        own = _as_replicate(samples, replicate)
        found.append(Measurements("long form", own, nodes, values, censored, faults, table.headings[column]))
    return combine(found)


def _node_names(table: Table, column: int) -> Labels:
    labels = table.labels(column)
    for row in np.flatnonzero(labels == ""):
        raise table.error(int(row), column, "the node's name is missing. Name it, or delete the row")
    return labels


def _ignore_what_describes_nodes(roles: Roles, nodes: Labels) -> None:
    """A column describes samples if each label goes with most nodes, as a cell line does and a gene's ID does not."""
    count = count_distinct(nodes)
    for column in set(roles.of("other", *IDENTITY)) & roles.guessed:
        labels = roles.table.labels(column)
        if 2 * count_distinct(labels, nodes) <= count_distinct(labels) * count + (count > 1):
            roles.roles[column] = "ignore"


def name_column(table: Table, request: Request, besides: Collection[int]) -> int:
    """The column of node names in a table with a row per node."""
    roles = describing_roles(table, request)
    design = {c for c in roles.of(*DESIGN) if c not in roles.guessed or role_of(table.headings[c]) in DESIGN[:-2]}
    others = [column for column in range(len(table.headings)) if column not in besides and column not in design]
    if not others:
        raise InputError(
            f"{table.origin} has no column headed 'time', and none that names nodes. Add one of them, or name it with "
            "--column time=HEADING or --column node=HEADING."
        )
    for column in (column for column in roles.of("node") if column in others):
        if column not in roles.guessed:
            return column
        labels = table.labels(column)
        if not any(map(vocabulary.UNNAMED.__contains__, labels)):
            return column
    return ([column for column in others if not table.is_numeric(column)] or others)[0]


def matrix(table: Table, column: int, columns: list[int], samples: Samples, layout: str) -> Measurements:
    """A table with a row for each node that `column` names, and a column for each sample."""
    nodes = _node_names(table, column).tolist()
    if uncounted := sorted(vocabulary.UNCOUNTED.intersection(nodes)):
        table.notes.append(f"Left out the reads that belong to no gene: {listed(uncounted)}.")
        table = table.part(np.flatnonzero([node not in vocabulary.UNCOUNTED for node in nodes]))
        nodes = table.labels(column).tolist()
    values, censored, faulty = table.measurements(columns)
    rows = np.flatnonzero(faulty.any(axis=0)).tolist()
    faults = {nodes[row]: str(table.fault(row, columns[faulty[:, row].argmax()])) for row in rows}
    quantity = table.quantity or _shared_scale([table.headings[column] for column in columns])
    found = Measurements(table.format or layout, samples, nodes, values, censored, faults, quantity)
    return distinct_nodes(found, table.origin, lambda row: f"{table.row_word} {table.rows[row]}")


def _shared_scale(headings: list[str]) -> str:
    """A heading, if all name one scale as "log2 0h" and "log2 2h" do. CT18 is a time of day."""
    scales = {vocabulary.named_scale(names.without_time(heading)) for heading in headings}
    return names.without_time(headings[0]) if len(scales) == 1 and "" not in scales else ""


def _times_across(table: Table, named: dict[int, names.Named], request: Request) -> Measurements:
    _check_headings(table, named)
    column = name_column(table, request, named)
    roles = describing_roles(table, request)
    kept = _measuring(table, named, request)
    for own in named:
        roles.roles[own] = "measured"
    for other in (c for c in roles.of("other") if c in roles.guessed and c != column and table.is_numeric(c)):
        heading = table.headings[other]
        is_sample = not (vocabulary.is_annotation(heading) or vocabulary.SETTING.fullmatch(vocabulary.words(heading)))
        if is_sample and 0 < other < max(named):
            raise _no_times(table, f"{heading!r} is not a time (--column ignore=HEADING leaves it out)")
    roles.roles[:] = ["ignore" if role == "node" else role for role in roles.roles]
    roles.roles[column] = "node"
    _ignore_what_describes_nodes(roles, table.labels(column))
    roles.note()
    named = kept
    said, rows = _said(list(named.values())), described(roles)
    if (titles := _group_titles(table, list(named))) is not None:
        said["experiment"] = titles
    if any(own.replicate for own in named.values()):
        example = next(c for c, own in reversed(named.items()) if own.replicate)
        table.notes.append(
            f"Read the heading {table.headings[example]!r} as {names.spelt_out(named[example])}, and so on."
        )
    found = []
    for group in parts(np.arange(len(rows)), *rows.columns):
        shared = rows.part(np.full(len(named), group[0]))
        labels = shared.labels | {"place": repeated(f"{table.origin}, column", len(named))}
        samples = replace(shared, numbers=np.array(list(named)) + 1, labels=labels).labelled(**said)
        part = table if len(group) == len(rows) else table.part(group)
        found.append(matrix(part, column, list(named), samples, "a row per node, with times across"))
    return combine(found)


def _measuring(table: Table, named: dict[int, names.Named], request: Request) -> dict[int, names.Named]:
    """The timed columns that hold values, without the spreads and p-values that are exported beside them."""
    stated = {column: request.role(table.headings[column]) for column in named}
    named = {column: own for column, own in named.items() if stated[column] != "ignore"}
    labels = {vocabulary.words(own.experiment) for own in named.values()}
    derived = {label: vocabulary.is_statistic(label, labels) for label in {own.experiment for own in named.values()}}
    # SD may also be a diet or a strain, but a spread has no replicates.
    left = [c for c, own in named.items() if derived[own.experiment] and not own.replicate and not stated[c]]
    kept = {column: own for column, own in named.items() if column not in left}
    if not kept:
        raise InputError(f"{table.origin} has no column of values left. Name some with --column value=HEADING.")
    if left:
        table.notes.append(
            f"Left out as spreads or p-values: {listed(table.headings[column] for column in left)}. "
            "--column value=HEADING keeps one."
        )
    kinds = {vocabulary.quantity_in(own.experiment): table.headings[column] for column, own in kept.items()}
    if len(mixed := [heading for kind, heading in kinds.items() if kind]) > 1:
        raise InputError(
            f"{table.origin} has several kinds of values, such as {mixed[0]!r} and {mixed[1]!r}. Keep one kind, and "
            "delete the other columns or leave them out with --column ignore=HEADING."
        )
    return kept


def _check_headings(table: Table, named: dict[int, names.Named]) -> None:
    """Times are seldom fractions of many digits, and then they are in order."""
    steps = np.diff([own.time.value for own in named.values()])
    ragged = [table.headings[c] for c in named if re.fullmatch(r"-?\d*[.,]\d\d+([eE][+-]?\d+)?", table.headings[c])]
    if 2 * len(ragged) > len(named) and not (steps >= 0).all():
        raise NoTimesError(
            f"{table.origin} seems to have no row of headings, since its first row holds values: "
            f"{listed(table.headings)}. Add a row that gives each column its time, or one that names the nodes and a "
            "column 'time'."
        )


def _group_titles(table: Table, columns: list[int]) -> Labels | None:
    """The experiments that a row above repeated times names, each over all its columns or over the first."""
    titles = [table.above[-1][column] for column in columns] if table.above else [""]
    if not titles[0] or len(set(titles) - {""}) < 2 or len({table.headings[c] for c in columns}) == len(columns):
        return None
    return as_labels(accumulate(titles, lambda last, title: title or last))
