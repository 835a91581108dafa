"""Recognises how a table is laid out, and reads the layouts that have no name of their own."""

import re
from collections.abc import Collection
from dataclasses import replace

import numpy as np

from netcourse.core.errors import InputError
from netcourse.core.wording import listed
from netcourse.io.parsing import formats
from netcourse.io.parsing.columns import Rows, node_columns, spare_columns
from netcourse.io.parsing.headings import DESIGN, is_annotation, role_of
from netcourse.io.parsing.numbers import is_missing
from netcourse.io.parsing.samples import Measurements, Sample, by_node, combine
from netcourse.io.parsing.tables import Table
from netcourse.io.parsing.times import IN_NAME, Time, parse_time

_REPLICATE = re.compile(r"(?<![^\W_])(?:replicate|rep|r)[ _]?(\d+)(?![^\W_])", re.IGNORECASE)
_REPLICATE_OF = re.compile(r"(?:(?P<name>.+?)[ _.(-]+)?(?:replicate|rep)[ _.]?(?P<number>\d+)\)?", re.IGNORECASE)


class NoTimesError(InputError):
    """A table that says nothing of time, such as a workbook's sheet of remarks."""


def measurements(table: Table, wanted: Collection[str] = ()) -> Measurements:
    """What a table holds, in whichever layout. `wanted` are nodes whatever their headings suggest."""
    if formats.is_midas(table):
        return formats.midas(table)
    if formats.is_dlmra(table):
        return formats.dlmra(table)
    if _has_row_of_times(table):
        table = table.transposed()
    if "time" not in table.roles:
        return _times_across(table)
    columns = _value_columns(table)
    found = _long(table, columns) if columns else _wide(table, wanted)
    return replace(found, time_unit=table.time_unit)


def node_names(table: Table, column: int) -> list[str]:
    """A column that names a node in every row."""
    names = table.labels(column)
    if "" in names:
        raise table.error(names.index(""), column, "the node's name is missing. Name it, or delete the row")
    return names


def name_column(table: Table, besides: Collection[int]) -> int:
    """The column of node names in a table with a row per node."""
    others = [c for c in range(len(table.headings)) if c not in besides and role_of(table.headings[c]) not in DESIGN]
    if not others:
        raise InputError(f"{table.origin} has no column headed 'time', and none that names nodes. Add one of them.")
    named = [table.roles["node"]] if table.roles.get("node") in others else []
    complete = [column for column in named if "" not in table.labels(column)]
    return (complete or [column for column in others if not table.is_numeric(column)] or others)[0]


def _has_row_of_times(table: Table) -> bool:
    """Whether this is our layout on its side, with a row headed "time"."""
    for first, *rest in [table.headings, *table.cells[:10].tolist()]:
        if role_of(str(first)) == "time" and str(first) != "T" and all(map(parse_time, rest)):
            return parse_time(table.cells[-1, 0]) is None
    return False


def _wide(table: Table, wanted: Collection[str]) -> Measurements:
    columns = node_columns(table, wanted)
    rows = Rows(table, sorted(set(spare_columns(table)) - set(columns))).samples()
    times = [row.time.value for row in rows]
    if table.headings[table.roles["time"]] == "T" and len(set(times)) == len(times) and min(times) % 1:
        raise NoTimesError(f"{table.origin}: the column T may be a node or the time. Head the times 'time'.")
    parts = []
    for replicate, named in _by_replicate(table, columns).items():
        nodes = [(name, f"{table.origin}, {table.columns[column]}") for column, name in named.items()]
        part = by_node("a row per sample", _as_replicate(rows, replicate), nodes, table.numbers(list(named)))
        below = [[cell.startswith("<") and not is_missing(cell) for cell in table.labels(c)] for c in named]
        parts.append(replace(part, censored=by_node("", rows, nodes, np.array(below).T).values.astype(bool)))
    return combine(parts)


def _by_replicate(table: Table, columns: list[int]) -> dict[str, dict[int, str]]:
    """For each replicate, its columns' names. Only headings that are all like ERK_rep1 make several replicates."""
    matches = [match for column in columns if (match := _REPLICATE_OF.fullmatch(table.headings[column]))]
    if len(matches) < len(columns):
        return {"": {column: table.headings[column] for column in columns}}
    replicates: dict[str, dict[int, str]] = {}
    for column, match in zip(columns, matches, strict=True):
        replicates.setdefault(match["number"], {})[column] = match["name"] or "value"
    return replicates


def _as_replicate(rows: list[Sample], replicate: str) -> list[Sample]:
    if not replicate:
        return rows
    return [replace(r, design=r.design | {"replicate": f"{r.design.get('replicate', '')} {replicate}"}) for r in rows]


def _value_columns(table: Table) -> list[int]:
    """If the table is in long form, its column of values, or one for each replicate."""
    if "node" not in table.roles:
        return []
    if table.is_numeric(table.roles["node"]):  # Either numbered genes, or a node that is called "protein".
        names = table.labels(table.roles["node"])
        if not all(map(str.isdigit, names)) or 2 * len(set(names)) > len(names):
            return []
    if "value" in table.roles:
        return [table.roles["value"]]
    numeric = [column for column in node_columns(replace(table, notes=[]), ()) if column != table.roles["node"]]
    quantities = {name for named in _by_replicate(table, numeric).values() for name in named.values()}
    return numeric if len(quantities) == 1 else []


def _long(table: Table, columns: list[int]) -> Measurements:
    names = node_names(table, table.roles["node"])
    others = [other for other in spare_columns(table, "node") if other not in columns]
    rows = Rows(table, [other for other in others if _describes_samples(table.labels(other), names)])
    samples, positions = _distinct_samples(rows, names)
    nodes = {name: position for position, name in enumerate(dict.fromkeys(names))}
    parts = []
    for replicate, named in _by_replicate(table, columns).items():
        values = np.full((len(samples), len(nodes)), np.nan)
        values[positions, [nodes[name] for name in names]] = table.numbers(list(named))[:, 0]
        parts.append(Measurements("long form", _as_replicate(samples, replicate), list(nodes), values))
    return replace(combine(parts), quantity=table.headings[columns[0]])


def _distinct_samples(rows: Rows, names: list[str]) -> tuple[list[Sample], list[int]]:
    """The samples, and which one each row belongs to. A node that is measured again begins another replicate."""
    samples, positions = list[Sample](), np.empty(len(names), int)
    for alike in rows.groups():
        seen, first = dict[str, int](), len(samples)
        for row in alike:
            replicate = seen[names[row]] = seen.get(names[row], -1) + 1
            positions[row] = first + replicate
            if first + replicate == len(samples):
                samples.append(rows.sample(row))
    # Keep the order of the file, in which stacked runs show.
    order = np.argsort(np.unique(positions, return_index=True)[1])
    return [samples[position] for position in order], np.argsort(order)[positions].tolist()


def _describes_samples(labels: list[str], nodes: list[str]) -> bool:
    """Whether a column's labels each go with most nodes, as a cell line does and a gene's description does not."""
    return 2 * len(set(zip(labels, nodes, strict=True))) > len(set(labels)) * len(set(nodes)) + 1


def _times_across(table: Table) -> Measurements:
    named = {c: sample for c, heading in enumerate(table.headings) if (sample := _sample_named(heading, table))}
    before = [c for c in range(1, max(named, default=0)) if c not in named and c != table.roles.get("node")]
    stray = [c for c in before if table.is_numeric(c) and not is_annotation(table.headings[c])]
    if len(named) < 2 or stray:
        raise NoTimesError(
            f"{table.origin} has no column headed 'time', and "
            + (f"{table.headings[stray[0]]!r} is not a time. " if named and stray else "its headings are not times. ")
            + f"The headings are {listed(map(repr, table.headings))}. Add a time column, head each column of values "
            "with its time, or give a sample sheet with --samples."
        )
    column = name_column(table, named)
    if unused := [h for c, h in enumerate(table.headings) if c not in (*named, column) and role_of(h) not in DESIGN]:
        table.notes.append(f"Left out the columns that name no time: {listed(unused)}.")
    names, values = node_names(table, column), table.numbers(list(named))
    others = [c for c in spare_columns(table) if c not in named and _describes_samples(table.labels(c), names)]
    rows, parts = Rows(table, others, [Time(0, "")] * len(names)), []
    for group in rows.groups():
        shared = rows.sample(group[0])
        samples = [replace(s, design=s.design | shared.design, settings=shared.settings) for s in named.values()]
        nodes = [(names[row], f"{table.origin}, {table.rows[row]}") for row in group]
        parts.append(by_node("a row per node, with times across", samples, nodes, values[group].T))
    return combine(parts)


def _sample_named(heading: str, table: Table) -> Sample | None:
    """The sample that a heading such as 30, 2h or WT_2h_rep1 stands for."""
    place = f"{table.origin}, column {heading!r}"
    if time := parse_time(heading, decimal=table.decimal or "."):
        return Sample(place, time, {})
    found = list(IN_NAME.finditer(heading))
    found = [match for match in found if not match[0][-1].isdigit()] or found
    if len(found) != 1 or not (time := parse_time(found[0][0])):
        return None
    before, after = heading[: found[0].start()], heading[found[0].end() :]
    if numbered := re.fullmatch(r"(.*)[ _.-](\d+)", after):
        after = f"{numbered[1]} rep{numbered[2]}"
    rest = f"{before} {after}"
    design = {"replicate": replicate[1]} if (replicate := _REPLICATE.search(rest)) else {}
    experiment = " ".join(re.findall(r"[^\s_()]+", _REPLICATE.sub("", rest))).strip(" .-")
    return Sample(place, time, design | ({"experiment": experiment} if experiment else {}))
