"""The accuracy, calibration and time of `auto` and `bayes`: `python -m benchmarks.bayes [large]`.

With `large` it measures only the networks of 1,000 nodes, on which the lasso takes a quarter of an hour.
"""

import resource
import sys
from collections.abc import Iterator

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.public_data import fetched
from benchmarks.simulated import scores, simulations
from benchmarks.tables import Measure, at_least, at_most, report
from netcourse.models import dream4, feed_forward_loop

NETWORKS = 100


def sirna() -> Iterator[Measure]:
    design = {"remaining_between": (0.2, 0.5), "times": (0, 0.5, 1, 2, 4, 8)}
    studies = (
        study
        for loop in feed_forward_loop.LOOPS
        for study in simulations("feed-forward-loop", 10, (0.1, 0.2), repeats=3, first=10 * loop, loop=loop, **design)
    )
    means = scores("auto", studies).mean()
    yield Measure("siRNA study: null edges called", means["null_called"], at_most(0.1), at_most(0.05))
    yield Measure(
        "The same: true edges called with the right sign", means["signed_recall"], at_least(0.6), at_least(0.9)
    )


def dream() -> Iterator[Measure]:
    if not (folder := fetched("dream4")):
        return
    rng = np.random.default_rng(0)
    for size, auprs, seconds in ((10, (0.72, 0.81), (2, 1)), (100, (0.45, 0.58), (30, 9))):
        cases = [dream4.simulate(rng, folder=folder, size=size, network=n, treated_until=500) for n in (1, 2)]
        means = scores("auto", cases).mean()
        yield Measure(f"AUPR, DREAM4 networks 1-2 of {size} genes", means["aupr"], *map(at_least, auprs))
        yield Measure(f"CPU seconds, {size} genes", means["seconds"], *map(at_most, seconds))


def netsim() -> Iterator[Measure]:
    fits = scores("auto", simulations("netsim", NETWORKS, 0.2, edges=(9, 18), courses=10, points=10))
    yield Measure(
        "Median F, NetSim: 10 nodes, 10 courses of 10 points", fits["f"].median(), at_least(0.54), at_least(0.78)
    )
    confident, true, edges = fits[["confident", "confident_true", "true_edges"]].sum()
    yield Measure("The same: false share of edges over 0.9", 1 - true / confident, at_most(0.15), at_most(0.05))
    yield Measure("The same: share of true edges over 0.9", true / edges, at_least(0.25))


def independent() -> Iterator[Measure]:
    for kind, noise in (("white-noise", 0), ("random-walk", 0), ("decay", 0.1)):
        called = scores("auto", simulations("independent", NETWORKS, noise, kind=kind))["null_called"].mean()
        yield Measure(f"Pairs called among 15 independent nodes: {kind}", called, at_most(0.02), at_most(0.005))


def large() -> Iterator[Measure]:
    cases = list(simulations("netsim", 5, 0.2, nodes=1000, courses=20, points=10))
    ours = scores("bayes", cases).mean()
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
    lasso = scores("lasso", cases).mean()
    yield Measure("NetSim, 1,000 nodes, 20 courses of 10 points: AUPR", ours["aupr"])
    yield Measure("The same, over the lasso's", ours["aupr"] / lasso["aupr"], at_least(2))
    yield Measure("CPU minutes", ours["seconds"] / 60, at_most(20), at_most(3))
    yield Measure("Times faster than the lasso", lasso["seconds"] / ours["seconds"])
    yield Measure("Peak GB", peak, at_most(4), at_most(2))


if __name__ == "__main__":
    with threadpool_limits(1):
        report(large() if sys.argv[1:] == ["large"] else [*sirna(), *dream(), *netsim(), *independent()])
