"""The layouts of other programs: DL-MRA's, and CellNOpt's MIDAS."""

import re
from dataclasses import replace

import numpy as np

from netcourse.core.errors import InputError
from netcourse.io.parsing.samples import Measurements, Sample, by_node, combine
from netcourse.io.parsing.tables import Table
from netcourse.io.parsing.times import Time

_DLMRA = re.compile(r"Y(?:P(?P<perturbed>\d+)[_ .])?(?P<node>\d+)", re.IGNORECASE)


def is_dlmra(table: Table) -> bool:
    """Whether there is a time and a heading such as YP1_2."""
    return "time" in table.roles and any(m and m["perturbed"] for m in map(_DLMRA.fullmatch, table.headings))


def dlmra(table: Table) -> Measurements:
    """Y<i> is node i under vehicle, and YP<j>_<i> is node i while node j is perturbed.

    If the nodes of every course sum to 1 they are cell states, and YP<j> only starts from state j.
    """
    courses: dict[str, dict[int, str]] = {}
    for column, heading in enumerate(table.headings):
        if match := _DLMRA.fullmatch(heading):
            perturbed = f"Y{match['perturbed']}" if match["perturbed"] else ""
            courses.setdefault(perturbed, {})[column] = f"Y{match['node']}"
    values = {perturbed: table.numbers(list(columns)) for perturbed, columns in courses.items()}
    states = all(np.nanmax(abs(block.sum(axis=1) - 1), initial=0) < 0.02 for block in values.values())
    times, parts = table.times(table.roles["time"]), []
    for node, columns in courses.items():
        name = "vehicle" if not node else f"from {node}" if states else f"{node} perturbed"
        design = {"experiment": name, "perturbed": "" if states else node}
        samples = [Sample(f"{table.origin}, {row}", time, design) for row, time in zip(table.rows, times, strict=True)]
        nodes = [(measured, f"{table.origin}, {table.columns[column]}") for column, measured in columns.items()]
        parts.append(by_node("DL-MRA's columns", samples, nodes, values[node]))
    return replace(combine(parts), time_unit=table.time_unit)


def is_midas(table: Table) -> bool:
    """Whether there are DV: headings."""
    return bool(_prefixed(table, "DV"))


def midas(table: Table) -> Measurements:
    """TR: columns give treatments, DV: values, and DA: their times, for ALL nodes or for each.

    Inhibitors are treatments, since they block a node's activity and need not change its measured level.
    """
    designs, clocks = (
        _midas_designs(table),
        {name.casefold(): column for column, name in _prefixed(table, "DA").items()},
    )
    rows: dict[tuple[int, Time], dict[int, float]] = {}
    nodes = _prefixed(table, "DV")
    for position, (column, node) in enumerate(nodes.items()):
        clock = clocks.get(node.casefold(), clocks.get("all"))
        if clock is None:
            raise InputError(f"{table.origin}: DV:{node} has no times. Add a column DA:{node} or DA:ALL.")
        values = table.numbers([column])[:, 0]
        measured = np.flatnonzero(np.isfinite(values)).tolist()
        for row, time in zip(measured, table.part(measured).times(clock, unit=""), strict=True):
            rows.setdefault((row, time), {})[position] = values[row]
    keys = sorted(rows)
    samples = [Sample(f"{table.origin}, {table.rows[row]}", time, designs[row]) for row, time in keys]
    values = np.array([[rows[key].get(position, np.nan) for position in range(len(nodes))] for key in keys])
    places = [(node, f"{table.origin}, {table.columns[column]}") for column, node in nodes.items()]
    return _share_baseline(by_node("MIDAS", samples, places, values.reshape(len(keys), len(nodes))), table.notes)


def _prefixed(table: Table, prefix: str) -> dict[int, str]:
    parts = (heading.partition(":") for heading in table.headings)
    return {column: name.strip() for column, (kind, _, name) in enumerate(parts) if kind.upper() == prefix and name}


def _midas_designs(table: Table) -> list[dict[str, str]]:
    """Each row's treatments, with their dose if there are several, and the experiment that they name."""
    lines, treatments = [list[str]() for _ in table.rows], [list[str]() for _ in table.rows]
    for column, heading in _prefixed(table, "TR").items():
        name, _, kind = heading.partition(":")
        name += "i" if kind.casefold() == "inhibitors" else ""
        doses = np.nan_to_num(table.numbers([column])[:, 0])
        graded = len(set(doses) - {0}) > 1
        for row in np.flatnonzero(doses):
            labels = lines if re.search(r"cell.?line", heading, re.IGNORECASE) else treatments
            labels[row].append(f"{name} {doses[row]:g}" if graded else name)
    return [
        {
            "experiment": ", ".join([*line, " + ".join(sorted(given)) or "untreated"]),
            "treatment": ";".join(given),
            "line": ", ".join(line),
        }
        for line, given in zip(lines, treatments, strict=True)
    ]


def _share_baseline(found: Measurements, notes: list[str]) -> Measurements:
    """MIDAS files may measure time 0 only once for a cell line, before any treatment."""
    designs = {sample.design["experiment"]: sample.design for sample in found.samples}
    at_zero = {row: sample for row, sample in enumerate(found.samples) if sample.time.value == 0}
    started = {sample.design["experiment"] for sample in at_zero.values()}
    copies = [
        (row, replace(sample, design=design))
        for name, design in designs.items()
        for row, sample in at_zero.items()
        if name not in started and not sample.design["treatment"] and sample.design["line"] == design["line"]
    ]
    if copies:
        notes.append("Experiments without a time 0 start from the untreated sample of that time.")
    values = np.vstack([found.values, found.values[[row for row, _ in copies]]])
    return replace(found, samples=found.samples + [sample for _, sample in copies], values=values)
