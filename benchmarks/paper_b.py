"""The speed of paper B's methods, against the same work done plainly with SciPy and scikit-learn."""

import time
from collections.abc import Callable
from functools import partial

import numpy as np
from scipy.stats import gaussian_kde
from sklearn.cross_decomposition import PLSRegression

import netcourse
from benchmarks.tables import print_table
from netcourse.methods._mutual_information import GRID, mutual_information
from netcourse.methods._pls import partial_least_squares
from netcourse.models import netsim
from netcourse.models._noise import add_noise

METHODS = ("stepwise", "pls-broken-stick", "pls-bartlett", "tsni-integral", "td-aracne")


def milliseconds(work: Callable[[], object]) -> float:
    """The least CPU time of three runs, so that compiling does not count."""
    times = []
    for _ in range(3):
        began = time.process_time()
        work()
        times.append(1e3 * (time.process_time() - began))
    return min(times)


def course(nodes: int) -> netcourse.TimeCourses:
    rng = np.random.default_rng(0)
    return add_noise(netsim.simulate(rng, nodes=nodes).data, rng, 0.2)


def ratios() -> list[tuple[str, float, float, float]]:
    levels = course(50).courses[0].mean
    x, y = (part - part.mean(axis=0) for part in (levels[:-1], np.diff(levels, axis=0)))
    binned = (10.99 * levels / levels.max(axis=0)).astype(np.int64).T
    grid = np.mgrid[0 : 10 : GRID * 1j, 0 : 10 : GRID * 1j].reshape(2, -1)
    tasks = {
        "PLS of 50 nodes with 5 components, against scikit-learn": (
            lambda: partial_least_squares(x, y, lambda _: 5),
            lambda: [PLSRegression(5).fit(x, response) for response in y.T],
        ),
        "Mutual information of 400 pairs, against their densities by SciPy": (
            lambda: mutual_information(binned[:20], binned[20:40], 11, np.ones((20, 20), bool)),
            lambda: [gaussian_kde([first, second])(grid) for first in binned[:20] for second in binned[20:40]],
        ),
    }
    timed = {name: [milliseconds(work) for work in pair] for name, pair in tasks.items()}
    return [(name, ours, plain, plain / ours) for name, (ours, plain) in timed.items()]


if __name__ == "__main__":
    print_table(["Task", "Ours (ms)", "Baseline (ms)", "Ratio"], ratios())
    print()
    courses = {nodes: course(nodes) for nodes in (10, 50, 100)}
    rows = ([m, *(milliseconds(partial(netcourse.infer, data, m)) for data in courses.values())] for m in METHODS)
    print_table(["One course of 50 points (ms)", *(f"{nodes} nodes" for nodes in courses)], rows)
