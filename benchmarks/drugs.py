"""Drugs, doses, cell lines and priors on simulations: `python -m benchmarks.drugs [PART ...] [--count 30]`."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np
import pandas as pd

import netcourse
from benchmarks.bayes import NETSIM
from benchmarks.simulated import Run, arguments, simulations
from benchmarks.tables import Measure, mean, ratio, report
from netcourse.core.resampling import subset
from netcourse.evaluation.measured import ranked_by
from netcourse.evaluation.scores import CONFIDENT, candidates, score_network
from netcourse.models import drug_panel

NOISE = 0.1
DOSES = (0.3, 1, 10)


def blocks(run: Run) -> Iterator[Measure]:
    drugs, unstated, knockdowns = (
        run.scores(simulations("drug-panel", run.seeds, NOISE, **options))
        for options in ({}, {"targets_stated": False}, {"knockdowns": True})
    )
    yield Measure("F, 10 nodes, a drug for each with its target", mean(drugs["f"]), f"no targets {mean(unstated['f'])}")
    yield Measure(
        "The same, over F with knockdowns", ratio(drugs["f"], knockdowns["f"]), f"their F {mean(knockdowns['f'])}"
    )
    yield Measure(
        "The same: false share over 0.9", ratio(drugs["confident"] - drugs["confident_true"], drugs["confident"])
    )


def doses(run: Run) -> Iterator[Measure]:
    """The middle dose of each drug is withheld, and predicted."""
    design, rows = {"nodes": 6, "doses": DOSES}, []
    for seed, (data, truth) in zip(run.seeds, simulations("drug-panel", run.seeds, NOISE, **design), strict=True):
        exact = drug_panel.simulate(np.random.default_rng(seed), **design).data
        withheld = range(2, len(data.courses), len(DOSES))
        network = run.fit(subset(data, [n for n in range(len(data.courses)) if n not in withheld]))
        errors = []
        for number in withheld:
            course = exact.courses[number]
            table = network.predict(treat=dict.fromkeys(course.treatments, DOSES[1]), times=course.times).table
            predicted = table.pivot_table("value", "time", "node")[list(data.nodes)].to_numpy()
            between = (data.courses[number - 1].mean + data.courses[number + 1].mean) / 2
            errors.append([np.mean((guess - course.mean) ** 2) for guess in (predicted, between)])
        rows.append([score_network(network, truth)["f"], *np.sqrt(np.mean(errors, axis=0))])
    f, ours, naive = np.transpose(rows)
    yield Measure("F, 6 nodes, each drug at two doses", mean(f))
    yield Measure("RMSE at a dose between them", mean(ours), f"mean of the two courses {mean(naive)}")


def lines(run: Run) -> Iterator[Measure]:
    """Over the six pairs of four lines."""
    counts = []
    for data, truth in simulations("drug-panel", run.seeds, NOISE, lines=4):
        network, between, total = run.fit(data), candidates(len(data.nodes)), np.zeros(3)
        for (first, own), (second, other) in combinations(zip(data.contexts, truth.by_context.weight, strict=True), 2):
            table = netcourse.compare(network, first, second).rename(columns={"probability": "score"})
            called, differs = (ranked_by(table, data.nodes).score > CONFIDENT) & between, own != other
            total += called.sum(), (called & differs).sum(), differs.sum()
        counts.append(total)
    called, found, true = np.transpose(counts)
    yield Measure(
        "Four lines that differ in two edges: false share of differences over 0.9", ratio(called - found, called)
    )
    yield Measure("The same: share of the true differences over 0.9", ratio(found, true))


def priors(run: Run) -> Iterator[Measure]:
    """Each prior gives 0.9 to as many pairs as there are edges: to random ones, or half of them to true ones."""
    rows = []
    for seed, (data, truth) in zip(run.seeds, simulations("netsim", run.seeds, 0.2, **NETSIM), strict=True):
        pairs = truth.edges.query("source != target").sample(frac=1, random_state=seed)
        edges = pairs["called"].sum()
        half_true = pd.concat([pairs[pairs["called"]][: edges // 2], pairs[~pairs["called"]][: edges - edges // 2]])
        tables = (chosen[["source", "target"]].assign(score=0.9) for chosen in (pairs[:edges], half_true))
        networks = run.fit(data), *(run.fit(data, prior=table) for table in tables)
        rows.append([score_network(network, truth)["aupr"] for network in networks])
    without, random, helpful = np.transpose(rows)
    yield Measure("NetSim: loss of AUPR from a random prior", mean(without - random), f"AUPR without {mean(without)}")
    yield Measure("The same: gain from a prior that is half true", mean(helpful - without))


PARTS = {part.__name__: part for part in (blocks, doses, lines, priors)}

if __name__ == "__main__":
    names, run = arguments(__doc__, PARTS, count=30)
    report(measure for name in names or PARTS for measure in PARTS[name](run))
