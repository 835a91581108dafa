"""The public data that benchmarks score on."""

import os
from functools import cache
from pathlib import Path

from netcourse.io import public

_FOLDER = Path("results", "benchmark-data")


@cache
def fetched(dataset: str) -> str | None:
    """The folder that holds a data set, from the mirror in NETCOURSE_DATA or the internet. None if out of reach."""
    mirror = os.environ.get("NETCOURSE_DATA") or None
    if not public.reachable(dataset, mirror):
        print(f"The public data set {dataset} is out of reach, so its measures are left out.\n")
        return None
    public.fetch(dataset, _FOLDER, mirror)
    return str(_FOLDER)
