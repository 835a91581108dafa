"""Time courses between stages: a row per measured value."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from netcourse.core.courses import Course, TimeCourses
from pipeline.grids import Key
from pipeline.tables import Columns, read_blocks, run_starts, slices, write_blocks

_BLANKS: dict[str, Any] = {
    "course_context": "",
    "treatment_doses": "",
    "sample_batch": "",
    "below_detection": False,
    "blocked_by": "",
    "single_cells": False,
    "time_unit": "",
}
"""The columns that a table has only if some data set needs them, with what their absence means."""


class Case(NamedTuple):
    key: Key
    data: TimeCourses


def write_cases(path: str, cases: Iterable[Case]) -> None:
    blocks = [(key, _columns(data, course)) for key, data in cases for course in data.courses]
    for name in (name for name in _BLANKS if any(name in columns for _, columns in blocks)):
        for _, columns in blocks:
            columns.setdefault(name, _filled(len(columns["value"]), _BLANKS[name]))
    write_blocks(path, blocks)


def read_cases(*paths: str) -> Iterator[Case]:
    for key, columns in read_blocks(paths):
        names = columns["experiment"]
        nodes = tuple(dict.fromkeys(columns["node"]))
        courses = (
            _course(nodes, {name: column[rows] for name, column in columns.items()})
            for rows in slices(run_starts(names), len(names))
        )
        targets: dict[str, tuple[str, ...]] = {}
        for node, drugs in zip(nodes, columns.get("blocked_by", ()), strict=False):
            targets |= {drug: (*targets.get(drug, ()), node) for drug in _parts(drugs)}
        unit, cells = _first(columns, "time_unit"), bool(_first(columns, "single_cells"))
        yield Case(
            key, TimeCourses(nodes, tuple(courses), columns["scale"][0], unit, targets=targets, single_cells=cells)
        )


def _columns(data: TimeCourses, course: Course) -> Columns:
    repeat, time, node = np.indices(course.values.shape).reshape(3, -1)
    acting = [
        {label: float(doses[step]) for label, doses in course.treatments.items() if doses[step]}
        for step in range(len(course.times))
    ]
    columns = {
        "experiment": _filled(len(node), course.name),
        "repeat": repeat,
        "time": course.times[time].astype(float),
        "treatment": _joined(acting)[time],
        "node": np.array(data.nodes, object)[node],
        "perturbed": data.held(course)[node],
        "remaining": np.array([course.perturbed.get(name, np.nan) for name in data.nodes], float)[node],
        "value": course.values.ravel(),
        "scale": _filled(len(node), data.scale),
    }
    constants: dict[str, str | bool] = {
        "course_context": course.context,
        "single_cells": data.single_cells,
        "time_unit": data.time_unit,
    }
    columns |= {name: _filled(len(node), value) for name, value in constants.items() if value}
    if any(dose != 1 for doses in acting for dose in doses.values()):
        columns["treatment_doses"] = _joined(map(repr, doses.values()) for doses in acting)[time]
    if course.batches is not None:
        columns["sample_batch"] = course.batches.astype(object)[repeat, time]
    if course.censored is not None:
        columns["below_detection"] = course.censored.ravel()
    if data.targets:
        drugs = ([drug for drug, blocked in data.targets.items() if name in blocked] for name in data.nodes)
        columns["blocked_by"] = _joined(drugs)[node]
    return columns


def _course(nodes: tuple[str, ...], columns: Columns) -> Course:
    shape = columns["repeat"][-1] + 1, -1, len(nodes)
    cubes = {name: column.reshape(shape) for name, column in columns.items()}
    times = cubes["time"][0, :, 0]
    treatments: dict[str, Any] = {}
    for step, labels in enumerate(map(_parts, cubes["treatment"][0, :, 0])):
        stated = _parts(cubes["treatment_doses"][0, step, 0]) if "treatment_doses" in cubes else []
        for label, dose in zip(labels, stated or ["1"] * len(labels), strict=True):
            treatments.setdefault(label, np.zeros(len(times)))[step] = float(dose)
    batches, censored = cubes.get("sample_batch"), cubes.get("below_detection")
    return Course(
        columns["experiment"][0],
        times.copy(),
        cubes["value"].copy(),
        {nodes[i]: float(columns["remaining"][i]) for i in np.flatnonzero(columns["perturbed"][: len(nodes)])},
        treatments,
        _first(columns, "course_context"),
        batches=batches[..., 0].astype(str) if batches is not None and any(batches[..., 0].flat) else None,
        censored=censored.copy() if censored is not None and censored.any() else None,
    )


def _filled(length: int, value: str | bool) -> NDArray[Any]:
    return np.full(length, value, object if isinstance(value, str) else bool)


def _first(columns: Columns, name: str) -> Any:
    return columns[name][0] if name in columns else _BLANKS[name]


def _joined(lists: Iterable[Iterable[str]]) -> NDArray[np.object_]:
    return np.array([";".join(parts) for parts in lists], object)


def _parts(joined: str) -> list[str]:
    return joined.split(";") if joined else []
