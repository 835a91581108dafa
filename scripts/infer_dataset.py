"""Infer a network from a user's own files, as `netcourse infer` does."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from netcourse.analysis import analyse
from pipeline.job import run


def infer_dataset(
    files: Sequence[str],
    record: str,
    seed: int,
    read: Mapping[str, Any],
    method: str,
    options: Mapping[str, Any],
    **_other_files: Any,
) -> None:
    analyse(list(map(Path, files)), Path(record).parent, read=read, method=method, options=options, seed=seed)


if __name__ == "__main__":
    run(infer_dataset, globals())
