"""Tidy Parquet tables that hold many data sets or fits, each as a run of rows beside its key."""

import itertools
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from pipeline.arrow import read_table
from pipeline.grids import Key

Columns = dict[str, NDArray[Any]]


def write_blocks(path: str, blocks: Iterable[tuple[Key, Mapping[str, NDArray[Any]]]]) -> None:
    """Write each block's columns beside its key. A name that some keys lack is null there."""
    keys, contents = [], []
    for key, columns in blocks:
        keys.append(key)
        contents.append(columns)
    names = list(dict.fromkeys(name for key in keys for name in key))
    lengths = np.array([len(next(iter(columns.values()))) for columns in contents], int)
    rows = pa.array(np.repeat(np.arange(len(keys)), lengths))
    table = {name: pa.array([key.get(name) for key in keys]).take(rows) for name in names}
    table |= {name: np.concatenate([c[name] for c in contents]) for name in (contents[0] if contents else ())}
    pq.write_table(pa.table(table, metadata={"key": json.dumps(names)}), path)


def read_blocks(paths: Sequence[str]) -> Iterator[tuple[Key, Columns]]:
    """Each run of rows that share a key."""
    for path in paths:
        table = read_table(path)
        if not table.num_rows:
            continue
        names = json.loads(table.schema.metadata[b"key"])
        codes = [table[name].combine_chunks().dictionary_encode("encode").indices.to_numpy() for name in names]
        starts = run_starts(*codes)
        keys = table.select(names).take(starts).to_pylist()
        columns = {name: _as_array(table[name]) for name in table.column_names if name not in names}
        for key, rows in zip(keys, slices(starts, table.num_rows), strict=True):
            present = {name: value for name, value in key.items() if value is not None}
            yield present, {name: column[rows] for name, column in columns.items()}


def _as_array(column: pa.ChunkedArray) -> NDArray[Any]:
    """Equal texts share one Python object, since an object for each row would take most of a job's memory."""
    if column.type != pa.string():
        return np.asarray(column.to_numpy())
    coded = column.combine_chunks().dictionary_encode("encode")
    return np.asarray(coded.dictionary.to_numpy(zero_copy_only=False)[coded.indices.to_numpy()])


def run_starts(*columns: NDArray[Any]) -> NDArray[np.intp]:
    """The first row, and each row at which any of the columns changes."""
    changes = np.logical_or.reduce([column[1:] != column[:-1] for column in columns])
    return np.flatnonzero(np.append(True, changes))


def slices(starts: NDArray[np.intp], length: int) -> Iterator[slice]:
    return itertools.starmap(slice, itertools.pairwise([*starts.tolist(), length]))
