"""Time courses between stages: a row per measured value."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from netcourse.core.courses import Course, TimeCourses
from pipeline.grids import Key
from pipeline.tables import Columns, read_blocks, run_starts, slices, write_blocks


class Case(NamedTuple):
    key: Key
    data: TimeCourses


def write_cases(path: str, cases: Iterable[Case]) -> None:
    write_blocks(path, ((key, _columns(data, course)) for key, data in cases for course in data.courses))


def read_cases(*paths: str) -> Iterator[Case]:
    for key, columns in read_blocks(paths):
        names = columns["experiment"]
        nodes = tuple(dict.fromkeys(columns["node"]))
        courses = (
            _course(nodes, {name: column[rows] for name, column in columns.items()})
            for rows in slices(run_starts(names), len(names))
        )
        yield Case(key, TimeCourses(nodes, tuple(courses), scale=columns["scale"][0]))


def _columns(data: TimeCourses, course: Course) -> Columns:
    repeat, time, node = np.indices(course.values.shape).reshape(3, -1)
    acting = [
        ";".join(label for label, acts in course.treatments.items() if acts[step]) for step in range(len(course.times))
    ]
    return {
        "experiment": np.full(len(node), course.name, object),
        "repeat": repeat,
        "time": course.times[time].astype(float),
        "treatment": np.array(acting, object)[time],
        "node": np.array(data.nodes, object)[node],
        "perturbed": data.held(course)[node],
        "remaining": np.array([course.perturbed.get(name, np.nan) for name in data.nodes], float)[node],
        "value": course.values.ravel(),
        "scale": np.full(len(node), data.scale, object),
    }


def _course(nodes: tuple[str, ...], columns: Columns) -> Course:
    shape = columns["repeat"][-1] + 1, -1, len(nodes)
    times, treatments = (columns[name].reshape(shape)[0, :, 0] for name in ("time", "treatment"))
    acting = [labels.split(";") for labels in treatments]
    labels = dict.fromkeys(label for step in acting for label in step if label)
    return Course(
        columns["experiment"][0],
        times.copy(),
        columns["value"].reshape(shape).copy(),
        {nodes[i]: float(columns["remaining"][i]) for i in np.flatnonzero(columns["perturbed"][: len(nodes)])},
        {label: np.array([label in step for step in acting]) for label in labels},
    )
