"""Fetch one public data set, from its pinned addresses or from a mirror."""

from functools import partial
from pathlib import Path

from netcourse.io.public import fetch
from pipeline.job import run


def download(folder: str, dataset: str, source: str | None) -> None:
    fetch(dataset, Path(folder), source)


if __name__ == "__main__":
    # The source is no param: checksums pin the files, so another mirror is no reason to fetch them again.
    run(partial(download, source=globals()["snakemake"].config["public_data"]), globals())
