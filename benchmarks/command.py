"""How long the command takes, and how the reader compares with pandas' bare parser on a genome-wide table."""

import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import pandas as pd

import netcourse
from benchmarks.tables import Measure, report
from netcourse.io.writing import courses_table, write_table
from netcourse.models._noise import add_noise
from netcourse.models.sparse_linear import simulate


def command_seconds(*arguments: object, environment: dict[str, str] | None = None) -> float:
    """The CPU time of one run, as a process of its own."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    command = [Path(sys.executable).with_name("netcourse"), *map(str, arguments)]
    subprocess.run(command, check=True, capture_output=True, env=environment)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def seconds(work: Callable[[], object]) -> float:
    began = time.process_time()
    work()
    return time.process_time() - began


def command_measures(folder: Path) -> Iterator[Measure]:
    yield Measure("`--help`, CPU s", min(command_seconds("--help") for _ in range(3)))
    rng = np.random.default_rng(0)
    write_table(courses_table(add_noise(simulate(rng, nodes=10).data, rng, 0.1)), folder / "courses.tsv")
    infer = "infer", folder / "courses.tsv", "--out", folder / "network", "--cores", 1
    cache = {"NUMBA_CACHE_DIR": str(folder / "cache")}
    for run in ("first run", "compiled"):
        taken = command_seconds(*infer, environment=cache)
        yield Measure(f"10 nodes, each knocked out, to the report, {run}, CPU s", taken)


def reader_measures(path: Path, genes: int) -> Iterator[Measure]:
    samples = [f"c{course}_{hour}h_rep{number}" for course in (1, 2) for hour in range(10) for number in (1, 2, 3)]
    counts = np.random.default_rng(0).poisson(300, (genes, len(samples)))
    pd.DataFrame(counts, index=[f"g{gene}" for gene in range(genes)], columns=samples).to_csv(path)
    ours = seconds(lambda: netcourse.read(path, most_variable=100))
    yield Measure(f"Reading {genes:,} genes × 60 samples, CPU s", ours)
    yield Measure("The same, over `pandas.read_csv`", ours / seconds(lambda: pd.read_csv(path)))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        reading = [measure for genes in (20_000, 200_000) for measure in reader_measures(Path(scratch, "a.csv"), genes)]
        report([*command_measures(Path(scratch)), *reading])
