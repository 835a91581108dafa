"""PEtab: a table of measurements in long form, and tables that say what its conditions are."""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np

from netcourse.core.errors import InputError
from netcourse.core.wording import listed
from netcourse.io.parsing.labels import Labels, codes, first_rows, mapped, parts
from netcourse.io.parsing.table import Table

_FILES = ("measurement_files", "condition_files", "experiment_files")
_KEYS = ("conditionId", "observableId", "parameterId", "plotId", "petabEntityId")


def problem_files(path: Path) -> list[Path]:
    """The tables that a problem's YAML file names."""
    import yaml

    try:
        problem = yaml.safe_load(path.read_bytes())
        sections = problem.get("problems", [problem])
        files = [path.parent / name for own in sections for kind in _FILES for name in own.get(kind, ())]
    except (OSError, yaml.YAMLError, AttributeError, TypeError) as error:
        raise InputError(f"{path} cannot be read as a PEtab problem: {error}") from error
    if not files:
        raise InputError(f"{path} names no measurement_files. Give a PEtab problem, or the tables themselves.")
    return files


def merged(books: list[list[Table]]) -> list[list[Table]]:
    """Each table of measurements with its conditions as treatments. PEtab's other tables are not needed."""
    tables = [table for book in books for table in book]
    measured = [table for table in tables if _has(table, "observableId", "measurement", "time")]
    if not measured:
        return books
    others = [table for table in tables if table not in measured and any(_has(table, key) for key in _KEYS)]
    rest = [[table for table in book if table not in measured and table not in others] for book in books]
    return [*([_recast(table, others)] for table in measured), *filter(None, rest)]


def _has(table: Table, *headings: str) -> bool:
    return len(table.headings) < 5000 and all(table.find(heading) is not None for heading in headings)


def _column(table: Table, *headings: str) -> Labels:
    column = table.find(*headings)
    return np.full(len(table.rows), "", object) if column is None else table.labels(column)


def _recast(table: Table, others: list[Table]) -> Table:
    known = {"observableId": "node", "measurement": "value", "time": "time", "replicateId": "replicate"}
    columns = {column: role for heading, role in known.items() if (column := table.find(heading)) is not None}
    long = replace(table.only(list(columns)), known=dict(enumerate(columns.values())), format="PEtab")
    conditions, before = (
        _column(table, "simulationConditionId", "experimentId"),
        _column(table, "preequilibrationConditionId"),
    )
    long = long.adding("experiment", conditions, "experiment")
    if len(set(before)) > 1:  # Each pre-equilibration gives its own baseline.
        long = long.adding("context", before, "context")
    if (gels := _gels(table)).any():
        long = long.adding("batch", gels, "batch")
    times = np.array([time.value for time in table.times(table.find("time") or 0)])
    for name, doses in _doses(table, conditions, times, others).items():
        long = long.adding(name, list(map(repr, doses.tolist())), "dose")
    courses = parts(np.arange(len(times)), conditions, before)
    single = [rows for rows in courses if len(set(times[rows]) - {np.inf}) < 2]
    if not single or len(single) == len(courses):
        return long
    table.notes.append(
        f"Left out the conditions with one time point: {listed(conditions[rows[0]] for rows in single)}."
    )
    return long.part(np.setdiff1d(np.arange(len(times)), np.concatenate(single)))


def _gels(table: Table) -> Labels:
    """Where an observable has several sets of scaling parameters, what tells the set of each row from the others."""
    parameters, gels = _column(table, "observableParameters"), np.full(len(table.rows), "", object)
    for rows in parts(np.arange(len(gels)), _column(table, "observableId")):
        pieces = {text: re.split(r"[;_]", text) for text in set(parameters[rows])}
        shared = set.intersection(*map(set, pieces.values()))
        names = {text: "_".join(dict.fromkeys(p for p in own if p not in shared)) for text, own in pieces.items()}
        gels[rows] = mapped(names.__getitem__, parameters[rows])
    return gels


def _doses(table: Table, conditions: Labels, times: np.ndarray, others: list[Table]) -> dict[str, np.ndarray]:
    """For each quantity that differs between conditions, its value in each row."""
    values: dict[str, dict[str, float]] = {}
    for own in (own for own in others if _has(own, "conditionId") and not _has(own, "experimentId")):
        names = _column(own, "conditionId")
        if _has(own, "targetId", "targetValue"):  # Version 2 lists the changes in long form.
            numbers = own.measurements([own.find("targetValue") or 0]).values[0]
            changes = list(zip(names, _column(own, "targetId"), numbers, strict=True))
        else:
            columns = [
                c for c in range(len(own.headings)) if c not in (own.find("conditionId"), own.find("conditionName"))
            ]
            rows = zip(columns, own.measurements(columns).values, strict=True)
            changes = [
                (name, own.headings[c], value) for c, row in rows for name, value in zip(names, row, strict=True)
            ]
        values |= {name: {} for name in names}
        for name, target, value in changes:
            values[name][target] = value
    if not values:
        return {}
    periods = sorted(
        (start, experiment, condition)
        for own in others
        if _has(own, "experimentId", "time", "conditionId")
        for start, experiment, condition in zip(
            map(float, _column(own, "time")), _column(own, "experimentId"), _column(own, "conditionId"), strict=True
        )
    ) or [(-np.inf, condition, condition) for condition in conditions[first_rows(codes(conditions))]]
    doses = {target: np.zeros(len(times)) for changes in values.values() for target in changes}
    for start, experiment, condition in periods:
        if condition and condition not in values:
            raise InputError(f"{table.origin} uses the condition {condition!r}, which the table of conditions lacks.")
        for target, value in values.get(condition, {}).items():
            doses[target][(conditions == experiment) & (times >= start)] = np.nan_to_num(value)
    return {target: own for target, own in doses.items() if np.ptp(own) and own.min() >= 0}
