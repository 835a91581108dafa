"""`auto` on clean data: `python -m benchmarks.bayes [PART ...] [--count 100]`.

The part `large` runs only if it is named, since the lasso takes a quarter of an hour on its 1,000 nodes.
"""

import resource
from collections.abc import Iterator
from itertools import cycle

import numpy as np
import pandas as pd

import netcourse
from benchmarks.authors import authors_scores
from benchmarks.public_data import fetched
from benchmarks.simulated import Run, arguments, scores, simulations
from benchmarks.tables import Measure, mean, median, ratio, report
from netcourse.evaluation.scores import candidates, score_network
from netcourse.models import dream4, feed_forward_loop

NETSIM = {"edges": (9, 18), "courses": 10, "points": 10}


def dream(run: Run) -> Iterator[Measure]:
    if not (folder := fetched("dream4")):
        return
    rng = np.random.default_rng(0)
    for size in (10, 100):
        for window, until in (("window stated", 500), ("no window", None)):
            cases = [
                dream4.simulate(rng, folder=folder, size=size, network=n, treated_until=until) for n in range(1, 6)
            ]
            ours, lasso = run.scores(cases), scores("lasso", cases)
            name = f"AUPR, DREAM4, {size} genes, {window}"
            for networks, rows in (("1-2 (development)", slice(2)), ("3-5", slice(2, None))):
                yield Measure(
                    f"{name}, networks {networks}", mean(ours["aupr"][rows]), f"lasso {mean(lasso['aupr'][rows])}"
                )
            yield Measure("The same five: CPU seconds", median(ours["seconds"]), f"lasso {median(lasso['seconds'])}")


def authors(run: Run) -> Iterator[Measure]:
    if folder := fetched("dlmra-authors"):
        ours, _ = authors_scores(folder, run.method, 3, **run.options)
        theirs, _ = authors_scores(folder, "dlmra", 3, bootstrap=0)
        yield Measure("Sign accuracy, the authors' noisy 3-node data", ours, f"dlmra {theirs}")


def _calibration(name: str, fits: list[tuple[netcourse.Network, netcourse.Network]]) -> Iterator[Measure]:
    """The share of true edges among the pairs in each bin of the score, beside the bin's mean score."""
    for low, high in ((0.5, 0.7), (0.7, 0.9), (0.9, 1)):
        counts = []
        for network, truth in fits:
            inside = (network.score > low) & (network.score <= high) & candidates(len(network.names))
            counts.append([inside.sum(), truth.called[inside].sum(), network.score[inside].sum()])
        pairs, true, stated = np.transpose(counts)
        label = f"{name}: share true among {pairs.sum():.0f} scores of {low:g}-{high:g}"
        yield Measure(label, ratio(true, pairs), f"mean score {ratio(stated, pairs)}")


def netsim(run: Run) -> Iterator[Measure]:
    """Three times the usual number of networks, since the median of 100 varies by 0.03."""
    cases = list(simulations("netsim", range(run.seeds.start, run.seeds.start + 3 * len(run.seeds)), 0.2, **NETSIM))
    fits = [(run.fit(data), truth) for data, truth in cases]
    ours, lasso = pd.DataFrame(score_network(*fit) for fit in fits), scores("lasso", cases)
    name = f"Median F, {len(cases)} NetSim networks: 10 nodes, 10 courses of 10 points"
    yield Measure(name, median(ours["f"]), f"lasso {median(lasso['f'])}")
    yield Measure("The same: share of true edges over 0.9", ratio(ours["confident_true"], ours["true_edges"]))
    yield from _calibration("NetSim", fits)


def knockouts(run: Run) -> Iterator[Measure]:
    cases = simulations("sparse-linear", run.seeds, (0.1, 0.3), nodes=6)
    yield from _calibration("Knockouts of 6 nodes", [(run.fit(data), truth) for data, truth in cases])


def coverage(run: Run) -> Iterator[Measure]:
    """Of `bayes` itself, to which `auto` may prefer another fit."""
    for name, model, nodes in (
        ("saturating, 6 nodes", "sparse-sigmoid", 6),
        ("sparse, 6 nodes", "sparse-linear", 6),
        ("dense, 3 nodes", "random-linear", 3),
    ):
        cases = list(simulations(model, run.seeds, (0.1, 0.2), nodes=nodes))
        fits = [(netcourse.infer(data, "bayes", **run.options), truth) for data, truth in cases]
        inside = np.array([(net.lower <= truth.weight) & (truth.weight <= net.upper) for net, truth in fits])
        exists = np.array([truth.weight != 0 for _, truth in fits])
        yield Measure(f"Coverage of bayes' 95 % intervals: {name}", mean(inside.mean(axis=(1, 2))), "nominal 0.95")
        if not exists.all():
            yield Measure(
                "The same, of the weights that are not 0", ratio((inside & exists).sum((1, 2)), exists.sum((1, 2)))
            )


def sirna(run: Run) -> Iterator[Measure]:
    design = {"remaining_between": (0.2, 0.5), "times": (0, 0.5, 1, 2, 4, 8)}
    loops = zip(run.seeds, cycle(feed_forward_loop.LOOPS))
    fits = run.scores(
        study
        for seed, loop in loops
        for study in simulations("feed-forward-loop", [seed], (0.1, 0.2), repeats=3, loop=loop, **design)
    )
    yield Measure("siRNA study: absent edges called", mean(fits["null_called"]))
    yield Measure("The same: true edges called with the right sign", mean(fits["signed_recall"]))


def independent(run: Run) -> Iterator[Measure]:
    for kind, noise in (("white-noise", 0), ("random-walk", 0), ("decay", 0.1)):
        cases = list(simulations("independent", run.seeds, noise, kind=kind))
        ours, plain = (mean(fits["null_called"]) for fits in (run.scores(cases), scores("spearman", cases)))
        yield Measure(f"Share of pairs called among 15 independent nodes: {kind}", ours, f"spearman {plain}")


def large(run: Run) -> Iterator[Measure]:
    cases = list(simulations("netsim", run.seeds[:5], 0.2, nodes=1000, courses=20, points=10))
    ours = run.scores(cases)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
    lasso = scores("lasso", cases)
    yield Measure(
        "NetSim, 1,000 nodes, 20 courses of 10 points: AUPR", mean(ours["aupr"]), f"lasso {mean(lasso['aupr'])}"
    )
    yield Measure("CPU seconds", mean(ours["seconds"]), f"lasso {mean(lasso['seconds'])}")
    yield Measure("Peak GB", peak)


PARTS = {part.__name__: part for part in (dream, authors, netsim, knockouts, coverage, sirna, independent, large)}

if __name__ == "__main__":
    names, run = arguments(__doc__, PARTS, count=100)
    report(measure for name in names or list(PARTS)[:-1] for measure in PARTS[name](run))
