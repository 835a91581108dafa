"""Matrices whose samples are described elsewhere: in a sample sheet, or in an AnnData's `obs`."""

import re
from dataclasses import replace
from typing import Any

import numpy as np

from netcourse.core.errors import InputError
from netcourse.core.wording import listed
from netcourse.io.parsing.columns import Rows, spare_columns
from netcourse.io.parsing.layouts import name_column, node_names
from netcourse.io.parsing.samples import Measurements, Sample, by_node
from netcourse.io.parsing.sheets import frame_sheet
from netcourse.io.parsing.tables import Table, find_table


def describes(sheet: Table, matrix: Table) -> bool:
    """Whether one table is the sample sheet of another."""
    return "time" in sheet.roles and "time" not in matrix.roles and _link(sheet, matrix) is not None


def with_sample_sheet(matrix: Table, sheet: Table) -> Measurements:
    """Nodes by samples, or samples by nodes, with a sheet that has a row per sample."""
    link = _link(sheet, matrix)
    if link is None:
        raise InputError(
            f"{sheet.origin} names no sample of {matrix.origin}, whose headings are {listed(matrix.headings)}. "
            "Give the sample sheet a column of these names."
        )
    matrix, column = link
    positions: dict[str, int] = {}
    for position, heading in enumerate(matrix.headings):
        if positions.setdefault(_key(heading), position) != position:
            raise InputError(f"{matrix.origin}: two samples are named {heading!r}. Give each its own name.")
    columns = []
    for row, name in enumerate(sheet.labels(column)):
        if _key(name) not in positions:
            problem = f"the sample {name!r} is listed twice, or is not in {matrix.origin}. Correct or delete the row"
            raise sheet.error(row, column, problem)
        columns.append(positions.pop(_key(name)))
    named = name_column(matrix, columns)
    if unused := [matrix.headings[position] for position in positions.values() if position != named]:
        matrix.notes.append(f"Left out the columns that the sample sheet does not list: {listed(unused)}.")
    nodes = [
        (name, f"{matrix.origin}, {row}") for name, row in zip(node_names(matrix, named), matrix.rows, strict=True)
    ]
    found = by_node("a matrix with a sample sheet", _samples(sheet), nodes, matrix.numbers(columns).T)
    return replace(found, time_unit=sheet.time_unit)


def from_anndata(annotated: Any) -> Measurements:
    """`X` has a row per sample, `obs` describes the samples and `var_names` names the nodes."""
    sheet = find_table(frame_sheet(annotated.obs, "the AnnData's obs"))
    values = np.array(annotated.X.toarray() if hasattr(annotated.X, "toarray") else annotated.X, float)
    samples = _samples(sheet)
    nodes = [(str(name), f"the AnnData, variable {number}") for number, name in enumerate(annotated.var_names, 1)]
    if values.shape != (len(samples), len(nodes)) or np.isinf(values).any():
        raise InputError("The AnnData needs a time for every sample, and a finite number or NaN for every value of X.")
    found = by_node("an AnnData", samples, nodes, values)
    return replace(found, time_unit=sheet.time_unit)


def _samples(sheet: Table) -> list[Sample]:
    if "time" not in sheet.roles:
        raise InputError(f"{sheet.origin} has no column headed 'time'. Add one with each sample's time.")
    return Rows(sheet, spare_columns(sheet)).samples()


def _key(name: str) -> str:
    """R turns the punctuation in a heading into full stops."""
    return re.sub(r"[\W_]", ".", name.casefold())


def _link(sheet: Table, matrix: Table) -> tuple[Table, int] | None:
    """The matrix with its samples as headings, and the sheet's column that names most of its rows so."""
    for turned, names in ((False, matrix.headings[1:]), (True, matrix.labels(0))):
        keys = set(map(_key, names))
        shared = [len(keys & set(map(_key, sheet.labels(column)))) for column in range(len(sheet.headings))]
        if 2 * max(shared) > max(len(sheet.rows), 2):
            return matrix.transposed() if turned else matrix, shared.index(max(shared))
    return None
