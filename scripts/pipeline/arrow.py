"""Read Parquet without importing pandas, which would double the start-up of a job that never uses it."""

import sys

import pyarrow as pa
import pyarrow.parquet as pq


class _WithoutPandas:
    def find_spec(self, name: str, *_: object) -> None:
        if name == "pandas":
            raise ModuleNotFoundError(name)


# pyarrow looks for pandas when it makes its first array, and after that only when it is asked for a DataFrame.
sys.meta_path.insert(0, _WithoutPandas())
pa.array([])
del sys.meta_path[0]


def read_table(path: str) -> pa.Table:
    return pq.ParquetFile(path).read(use_threads=False)
