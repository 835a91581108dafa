"""Every method, simulator, reader and writer at three sizes, each beside a baseline from the same run.

The data has uneven times, partial inhibition and missing values, and nothing was tuned to it. A line has the CPU time
at each size, its growth from the usual size to ten times that, and the peak memory of the process at the largest.
"""

import multiprocessing
import resource
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.integrate import solve_ivp

import netcourse
from benchmarks.command import command_seconds
from benchmarks.tables import print_table
from netcourse import InputError, TimeCourses
from netcourse.core.plugins import METHODS, MODELS
from netcourse.io import graphs, record, sbml
from netcourse.io.writing import courses_table, write_table
from netcourse.models._noise import add_noise
from netcourse.report.page import render

NODES = (3, 10, 32)
"""With a course a node, the last has ten times the values of the usual 10."""
TIMES = (0, 0.2, 0.5, 0.9, 1.4, 2, 3, 4.5, 6)
POINTS = (3, 11, 110)
OPTIONS = {"dlmra": {"bootstrap": 0}}  # the bootstrap is 200 further fits of the same kind

Task = Callable[[int, Path], Callable[[], object]]
"""Prepares the input of the size with this index, in a scratch folder, and returns the work to time."""


def courses(size: int, remaining: tuple[float, ...] = (0.3,)) -> TimeCourses:
    rng = np.random.default_rng([2027, size])
    exact = MODELS.load("sparse-linear")(rng, nodes=NODES[size], times=TIMES, remaining=remaining).data
    data = add_noise(exact, rng, 0.15, repeats=2)
    return data.with_values([np.where(rng.random(c.values.shape) < 0.05, np.nan, c.values) for c in data.courses])


def method_data(method: str, size: int) -> TimeCourses:
    return courses(size, (0.3, 0.6)) if method == "mra-dynamic" else courses(size)


def fit(method: str, size: int, folder: Path) -> Callable[[], object]:
    return partial(netcourse.infer, method_data(method, size), method, **OPTIONS.get(method, {}))


def simulate(model: str, size: int, folder: Path) -> Callable[[], object]:
    return lambda: MODELS.load(model)(np.random.default_rng(0), points=POINTS[size])


def integrate(size: int, folder: Path) -> Callable[[], object]:
    """The four courses of a linear network of three nodes, as a SciPy user would get them."""
    weights, times = np.eye(3, k=-1) - np.eye(3), np.linspace(0, 10, POINTS[size])
    rates = lambda _, x: 1 + weights @ x  # noqa: E731
    return lambda: [solve_ivp(rates, (0, 10), np.full(3, x0), t_eval=times, rtol=1e-8, atol=1e-10) for x0 in range(4)]


def long_form(table: pd.DataFrame) -> pd.DataFrame:
    return table.melt([name for name in table if not name.startswith("x")], var_name="node")


LAYOUTS: Mapping[str, Callable[[pd.DataFrame, Path], object]] = {
    "wide.csv": lambda table, path: table.to_csv(path, index=False),
    "semicolons.csv": lambda table, path: table.to_csv(path, index=False, sep=";", decimal=","),
    "long.csv": lambda table, path: long_form(table).to_csv(path, index=False),
    "wide.xlsx": lambda table, path: table.to_excel(path, index=False),
}


def read(reader: Callable[[Path], object], layout: str, size: int, folder: Path) -> Callable[[], object]:
    LAYOUTS[layout](courses_table(courses(size)), folder / layout)
    return partial(reader, folder / layout)


WRITERS: Mapping[str, Callable[[netcourse.Network, Path], object]] = {
    "`DataFrame.to_csv`": lambda network, path: network.edges.to_csv(path),
    "edges.tsv": lambda network, path: write_table(network.edges, path),
    "GraphML": graphs.write_graphml,
    "SIF": graphs.write_sif,
    "SBML": lambda network, path: sbml.write_sbml(network.dynamics, network.names, (), path),
    "record": record.save,
    "report.html, without refits": lambda network, path: render(network, left_out=0),
}


def write(writer: str, size: int, folder: Path) -> Callable[[], object]:
    return partial(WRITERS[writer], netcourse.infer(courses(size), "bayes"), folder / "written")


def measure(task: Task, size: int) -> tuple[float, float]:
    """CPU seconds once the code is loaded, and peak megabytes. NaN if the input is past a stated limit."""
    with tempfile.TemporaryDirectory() as folder:
        task(0, Path(folder))()
        work, timings = task(size, Path(folder)), []
        try:
            while len(timings) < 5 and sum(timings) < 0.5:
                began = time.process_time()
                work()
                timings.append(time.process_time() - began)
        except InputError:
            return np.nan, np.nan
    return min(timings), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def rows(tasks: Mapping[str, Task]) -> Iterator[tuple[object, ...]]:
    """The first task is the baseline. Each runs in a process of its own, so that peaks of memory stay apart."""
    baseline = None
    for name, task in tasks.items():
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
            (small, _), (usual, _), (large, peak) = process.map(measure, [task] * 3, range(3))
        baseline = baseline or usual
        yield name, 1e3 * small, 1e3 * usual, 1e3 * large, large / usual, peak, usual / baseline


def command_rows() -> Iterator[tuple[object, ...]]:
    with tempfile.TemporaryDirectory() as scratch:
        file, out = Path(scratch, "courses.csv"), Path(scratch, "out")
        baseline = command_seconds("--version")
        for method in METHODS.names():
            taken = []
            for size in (0, 1):
                write_table(courses_table(method_data(method, size)), file)
                options = (f"--option={name}={value}" for name, value in OPTIONS.get(method, {}).items())
                taken.append(command_seconds("infer", file, "--out", out, "--method", method, "--cores", 1, *options))
            yield method, *taken, taken[1] / baseline


def groups() -> dict[str, dict[str, Task]]:
    models = [
        name for name in MODELS.names() if "points" in MODELS.options(name) and "folder" not in MODELS.options(name)
    ]
    return {
        "methods": {name: partial(fit, name) for name in dict.fromkeys(["lasso", *METHODS.names()])},
        "simulators": {"`solve_ivp`": integrate} | {name: partial(simulate, name) for name in models},
        "readers": {"`pandas.read_csv`": partial(read, pd.read_csv, "wide.csv")}
        | {layout: partial(read, netcourse.read, layout) for layout in LAYOUTS},
        "writers": {name: partial(write, name) for name in WRITERS},
    }


if __name__ == "__main__":
    for group, tasks in groups().items():
        if group in sys.argv[1:] or not sys.argv[1:]:
            columns = ["Small, ms", "Usual, ms", "Ten times, ms", "Growth", "Peak MB", "Usual ÷ first row"]
            print_table([group.capitalize(), *columns], rows(tasks))
            print()
    if "command" in sys.argv[1:] or not sys.argv[1:]:
        print_table(["`netcourse infer`", "3 nodes, s", "10 nodes, s", "10 nodes ÷ `--version`"], command_rows())
