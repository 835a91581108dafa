"""Stage 6: join the batches of an experiment, one at a time, so that memory does not grow with them."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import pyarrow as pa
import pyarrow.csv as csv
import pyarrow.parquet as pq

from pipeline.arrow import read_table
from pipeline.job import run


def aggregate(batch_scores: Sequence[str], batch_parameters: Sequence[str], scores: str, parameters: str) -> None:
    schema = _common_schema(batch_scores)
    with Path(scores).open("wb") as file:
        file.write("\t".join(schema.names).encode() + b"\n")
        for table in _tables(batch_scores, schema):
            csv.write_csv(table, file, csv.WriteOptions(include_header=False, delimiter="\t", quoting_style="none"))
    schema = _common_schema(batch_parameters)
    with pq.ParquetWriter(parameters, schema) as writer:
        for table in _tables(batch_parameters, schema):
            writer.write_table(table)


def _common_schema(paths: Sequence[str]) -> pa.Schema:
    """A method that skips a batch leaves its key columns out of it."""
    schemas = sorted((pq.read_schema(path) for path in paths), key=len, reverse=True)
    return pa.unify_schemas(schemas, promote_options="permissive").remove_metadata()


def _tables(paths: Sequence[str], schema: pa.Schema) -> Iterator[pa.Table]:
    for path in paths:
        table = read_table(path)
        if table.num_rows:  # pyarrow's CSV writer emits stray bytes for an empty chunk
            yield pa.concat_tables([schema.empty_table(), table], promote_options="permissive").combine_chunks()


if __name__ == "__main__":
    run(aggregate, globals())
