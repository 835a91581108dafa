"""Small studies as plain data frames, and their comparison with what the reader makes of a file."""

import numpy as np
import pandas as pd

NODES = ["RAF", "MEK", "ERK"]


def samples(times=(0, 2, 6), replicates=2, **factors):
    """A row for each combination, with values that occur nowhere else."""
    levels = factors | {"time": times, "replicate": range(1, replicates + 1)}
    rows = pd.MultiIndex.from_product(levels.values(), names=levels).to_frame(index=False)
    rows[NODES] = np.random.default_rng(0).permutation(np.arange(1, 3 * len(rows) + 1)).reshape(-1, 3) / 16
    return rows


def matrix(rows, names):
    """The values with a row for each node, under the samples' names. A text is filled in from each row."""
    if isinstance(names, str):
        names = [names.format(n=n, **row) for n, row in enumerate(records(rows), 1)]
    return rows[NODES].set_axis(names).T.rename_axis("gene").reset_index()


def records(rows):
    return rows.to_dict("records")


def with_sheet(rows, without=()):
    """The files of a matrix and its sample sheet."""
    values = matrix(rows, "S{n:02}")
    sheet = rows.drop(columns=[*NODES, *without])
    return {"matrix.csv": values, "sheet.csv": sheet.assign(sample=values.columns[1:])[["sample", *sheet]]}


def long_form(rows, node="gene", value="value"):
    return rows.melt(rows.columns.drop(NODES), var_name=node, value_name=value)


def courses_by(data, rows, *columns):
    """For each group of rows, the one course that holds exactly its values at its times. There may be no others."""
    assert sorted(data.nodes) == sorted(NODES)
    groups = dict(list(rows.groupby(columns[0] if len(columns) == 1 else list(columns)))) if columns else {"": rows}
    assert len(data.courses) == len(groups), [course.name for course in data.courses]
    held = {_held(course, list(map(data.index, NODES))): course for course in data.courses}
    wanted = {key: frozenset(own[["time", *NODES]].itertuples(index=False)) for key, own in groups.items()}
    assert held.keys() == set(wanted.values())
    return {key: held[own] for key, own in wanted.items()}


def _held(course, columns):
    cells = ((time, *row) for own in course.values[..., columns] for time, row in zip(course.times, own, strict=True))
    return frozenset(cell for cell in cells if not np.isnan(cell[1:]).all())


def doses(course):
    """Each treatment's dose at the last time."""
    return {label: float(own[-1]) for label, own in course.treatments.items()}
