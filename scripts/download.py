"""Fetch one public data set, from its pinned addresses or from a mirror."""

from functools import partial
from pathlib import Path

from netcourse.io.public import fetch
from pipeline.job import run


def download(folder: str, dataset: str, source: str | None) -> None:
    # Snakemake deletes the output of a job that fails, so the files gather beside it, where the next try finds them.
    arrived = Path(folder).with_name(f".{dataset}.partial")
    fetch(dataset, arrived, source)
    arrived.rename(folder)


if __name__ == "__main__":
    # The source is no param: checksums pin the files, so another mirror is no reason to fetch them again.
    run(partial(download, source=globals()["snakemake"].config["public_data"]), globals())
