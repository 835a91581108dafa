"""How the constants of `bayes` do on the development sets: `python -m benchmarks.tuning [NAME=VALUE ...]`.

Each argument, such as `power=0.6` or `knees=0.3,3`, is scored beside the defaults, on the same networks.
"""

from argparse import ArgumentParser
from ast import literal_eval
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from benchmarks.artefacts import CASES
from benchmarks.bayes import NETSIM
from benchmarks.measured import TESTED, load
from benchmarks.public_data import fetched
from benchmarks.simulated import simulations
from benchmarks.tables import mean, print_table
from netcourse.core.knowledge import EdgePrior
from netcourse.core.simulation import Simulation
from netcourse.evaluation.scores import aligned, score_network
from netcourse.methods import bayes
from netcourse.methods.sparse.tuning import TUNING, Tuning
from netcourse.models import dream4
from netcourse.models._transforms import planted

ARTEFACTS = "course-gains", "loading-20", "shares", "slow-sampling", "hidden-driver", "delays-3"


def development_sets(seeds: range) -> Iterator[tuple[str, list[Simulation]]]:
    yield "netsim", list(simulations("netsim", seeds, 0.2, **NETSIM))
    for name in ARTEFACTS:
        yield name, [CASES[name](seed) for seed in seeds]
    if folder := fetched("dream4"):
        for size in (10, 100):
            options = {"folder": folder, "size": size, "treated_until": 500}
            yield (
                f"DREAM4, {size} genes",
                [dream4.simulate(np.random.default_rng(0), network=n, **options) for n in (1, 2)],
            )
    for name in TESTED if fetched("measured") else ():
        yield f"planted in {name}", [planted(load(name), np.random.default_rng(seed), loading=0.5) for seed in seeds]


def scored(cases: list[Simulation], tuning: Tuning) -> list[object]:
    fits = ((bayes.fit(data, np.random.default_rng(0), EdgePrior.of(data), False, tuning), t) for data, t in cases)
    table = pd.DataFrame(score_network(network, aligned(truth, network.names)) for network, truth in fits)
    return [mean(table["f"]), mean(table["aupr"]), mean(table["confident"] - table["confident_true"])]


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("changes", nargs="*", metavar="NAME=VALUE")
    parser.add_argument("--count", type=int, default=10, help="networks of each simulated set")
    given = parser.parse_args()
    tunings = {"defaults": TUNING}
    for change in given.changes:
        field, _, value = change.partition("=")
        tunings[change] = replace(TUNING, **{field: literal_eval(value)})
    print_table(
        ["Set", "Constants", "F", "AUPR", "False edges over 0.9, a fit"],
        (
            [name, label, *scored(cases, tuning)]
            for name, cases in development_sets(range(given.count))
            for label, tuning in tunings.items()
        ),
    )
