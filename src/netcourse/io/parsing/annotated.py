"""AnnData, in memory, backed or in an .h5ad file. Only the genes that are asked for are ever held densely."""

import re
from collections.abc import Collection, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from netcourse.core.arrays import Floats
from netcourse.core.errors import InputError
from netcourse.core.wording import listed
from netcourse.io.parsing.finding import frame_table
from netcourse.io.parsing.knockdowns import is_control, nodes_named
from netcourse.io.parsing.labels import Speller, count_distinct, speller
from netcourse.io.parsing.limits import check_limit
from netcourse.io.parsing.roles import DESIGN, Request, Roles, describing_roles
from netcourse.io.parsing.samples import Measurements, described, distinct_nodes
from netcourse.io.parsing.selection import CUT_DOWN, Choice
from netcourse.io.parsing.vocabulary import role_of

_HELD_WHOLE = 10_000_000
"""A larger matrix is cut down to the genes that may be kept while it is read."""
_BLOCK = 20_000_000
_ACCESSION = re.compile(r"ENS[A-Z]*\d+(\.\d+)?|\d+")


def read_h5ad(path: Path, request: Request, choice: Choice, notes: list[str]) -> Measurements:
    """An .h5ad file, of which only `obs`, `var` and blocks of `X` are read."""
    try:
        import h5py
        from anndata.io import read_elem, sparse_dataset
    except ImportError:
        raise InputError(f"Reading {path} needs AnnData. Install it with: pip install 'netcourse[anndata]'") from None
    try:
        file = h5py.File(path, "r")
    except OSError as error:
        raise InputError(f"{path} cannot be opened as an .h5ad file: {error}") from error
    with file:
        if not {"X", "obs", "var"} <= file.keys():
            raise InputError(f"{path} lacks X, obs or var. Save the AnnData again, with its values in X.")
        matrix = sparse_dataset(file["X"]) if isinstance(file["X"], h5py.Group) else file["X"]
        check_limit(matrix.shape[0], "rows", str(path))
        obs, var = read_elem(file["obs"]), read_elem(file["var"])
        return _measurements(matrix, obs, var, "log1p" in file.get("uns", ()), str(path), request, choice, notes)


def from_anndata(annotated: Any, request: Request, choice: Choice, notes: list[str]) -> Measurements:
    """`X` has a row per sample or cell, `obs` describes those, and `var` names the nodes."""
    if annotated.X is None:
        raise InputError("The AnnData has no X. Put its values there.")
    logged = "log1p" in annotated.uns
    return _measurements(annotated.X, annotated.obs, annotated.var, logged, "the AnnData", request, choice, notes)


def _measurements(
    matrix: Any,
    obs: pd.DataFrame,
    var: pd.DataFrame,
    logged: bool,
    origin: str,
    request: Request,
    choice: Choice,
    notes: list[str],
) -> Measurements:
    request.check_headings([*map(str, obs.columns), *map(str, var.columns)], origin)
    genes = _gene_names(var, request)
    roles = _roles(obs, genes, origin, request)
    samples = described(roles)
    notes += roles.table.notes
    if len(samples) != matrix.shape[0]:
        raise InputError(f"{origin} needs a time in obs for every row of X.")
    columns, depths = np.arange(len(genes)), None
    if matrix.shape[0] * matrix.shape[1] > _HELD_WHOLE and choice.narrows(len(genes)):
        named = {*choice.named(genes), *filter(None, map(speller(genes), request.nodes)), *_perturbed(roles, genes)}
        depths, variance = _survey(matrix, bool(choice.most_variable))
        best = np.argsort(-variance, kind="stable")[: choice.most_variable or 0]
        columns = np.union1d(best, np.flatnonzero([gene in named for gene in genes]))
        notes.append(f"Read {len(columns):,} of the {len(genes):,} genes.")
    check_limit(matrix.shape[0] * len(columns), "values", origin, CUT_DOWN)
    values = np.zeros((matrix.shape[0], len(columns)), np.result_type(matrix.dtype, np.float32))
    for rows, own, block in _blocks(matrix):
        inside = np.flatnonzero((columns >= own.start) & (columns < own.stop))
        part = block[:, columns[inside] - own.start]
        values[rows, inside] = part.toarray() if hasattr(part, "toarray") else part
    if np.isinf(values).any():
        raise InputError(f"{origin} has infinite values in X. Replace them with NaN.")
    nodes = [genes[column] for column in columns]
    found = Measurements("an AnnData", samples, nodes, values, quantity="log1p" * logged, cells=True, depths=depths)
    return distinct_nodes(found, origin, lambda column: f"variable {columns[column] + 1}")


def _roles(obs: pd.DataFrame, genes: Collection[str], origin: str, request: Request) -> Roles:
    """Cells' names and scores, which are different in nearly every row, are not looked at."""
    useful = [
        bool(request.role(str(name)) or role_of(str(name)))
        or 2 * count_distinct(own.to_numpy()[:2000]) <= min(len(own), 2000)
        for name, own in obs.items()
    ]
    table = frame_table(obs.loc[:, useful].reset_index(drop=True), f"{origin} (obs)") if any(useful) else None
    roles = describing_roles(replace(table, rows=table.rows - 1), request) if table else None
    if roles is None or not roles.of("time"):
        raise InputError(
            f"{origin} has no column 'time' in obs, only {listed(map(repr, obs.columns)) or 'none at all'}. Add each "
            "cell's time, or name its column with --column time=HEADING."
        )
    for column in roles.of("node"):  # A gene in obs is the one that a guide aims at.
        roles.roles[column] = "ignore" if roles.of("perturbed") else "perturbed"
    spell = speller(genes)
    for column in sorted(roles.guessed.intersection(roles.of("other", "experiment"))):
        if not roles.of("perturbed") and _names_guides(set(roles.table.labels(column)), spell):
            roles.roles[column] = "perturbed"
    roles.note()
    return roles


def _names_guides(labels: Collection[str], spell: Speller) -> bool:
    """Whether a column has controls, and else mostly labels like SOX2-1 or SOX2+ctrl. A bare gene may be a ligand."""
    parts = {part for label in labels for part in _parts(label)} - {""}
    guides = [part for part in parts if not is_control(part)]
    marked = any(nodes_named(guide, spell) and not spell(guide) for guide in guides) or any(
        len(own := _parts(label)) > 1 and any(map(is_control, own)) for label in labels
    )
    return marked and len(guides) < len(parts) and 2 * sum(bool(nodes_named(g, spell)) for g in guides) > len(guides)


def _parts(label: str) -> list[str]:
    return [part.strip() for part in re.split(r"[;,+|]", label)]


def _gene_names(var: pd.DataFrame, request: Request) -> list[str]:
    """The index, unless it holds accessions and a column has symbols."""
    names = list(map(str, var.index))
    columns = [heading for heading in var.columns if request.role(str(heading)) == "node"]
    if all(map(_ACCESSION.fullmatch, names[:100])) and set(request.nodes).isdisjoint(names):
        guesses = (heading for heading in var.columns if role_of(str(heading)) == "node")
        columns += [heading for heading in guesses if not _ACCESSION.fullmatch(str(var[heading].iloc[0]))]
    if not columns:
        return names
    return [
        name if pd.isna(symbol) or not symbol else str(symbol)
        for name, symbol in zip(names, var[columns[0]], strict=True)
    ]


def _perturbed(roles: Roles, genes: Collection[str]) -> set[str]:
    spell = speller(genes)
    labels = {label for column in roles.of(*DESIGN) for label in set(roles.table.labels(column))}
    return {node for label in labels for part in _parts(label) for node in nodes_named(part, spell)}


def _blocks(matrix: Any) -> Iterator[tuple[slice, slice, Any]]:
    """Pieces of a matrix with the rows and columns that they cover, cut along the axis that it is stored by."""
    rows, columns = matrix.shape
    if getattr(matrix, "format", "") == "csc":
        for start in range(0, columns, step := max(_BLOCK // rows, 1)):
            yield slice(0, rows), slice(start, min(start + step, columns)), matrix[:, start : start + step]
    else:
        for start in range(0, rows, step := max(_BLOCK // columns, 1)):
            yield slice(start, min(start + step, rows)), slice(0, columns), matrix[start : start + step]


def _survey(matrix: Any, ranking: bool) -> tuple[Floats | None, Floats]:
    """If the values are counts, each cell's total; and each gene's variance on a log scale, at equal depth."""
    from scipy import sparse

    totals, counts, largest = np.zeros(matrix.shape[0]), True, 0.0
    for rows, _, block in _blocks(matrix):
        stored = block.data if sparse.issparse(block) else np.asarray(block)
        counts = counts and bool(((stored >= 0) & (stored == np.rint(stored))).all())
        largest = max(largest, float(np.fmax.reduce(stored, axis=None, initial=0)))
        totals[rows] += np.asarray(block.sum(axis=1)).ravel()
    sums, squares = np.zeros((2, matrix.shape[1]))
    gains = np.median(totals) / np.maximum(totals, 1) if counts else np.ones(len(totals))
    for rows, columns, block in _blocks(matrix) if ranking else ():
        entries = sparse.coo_array(block)
        values = np.nan_to_num(entries.data * gains[rows][entries.row])
        values = np.log1p(abs(values)) if counts or largest > 50 else values
        sums[columns] += np.bincount(entries.col, values, entries.shape[1])
        squares[columns] += np.bincount(entries.col, values**2, entries.shape[1])
    return totals if counts else None, squares - sums**2 / len(totals)
