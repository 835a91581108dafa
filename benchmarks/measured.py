"""A method on measured time courses: `python -m benchmarks.measured [PART ...] [SET ...] [--count 1]`.

`--count` repeats the random tests with further seeds.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

import netcourse
from benchmarks.public_data import fetched
from benchmarks.simulated import Run, arguments
from benchmarks.tables import mean, print_table, ratio
from netcourse.core.clock import cpu_seconds
from netcourse.core.prediction.validation import error_ratio
from netcourse.core.simulation import Simulation
from netcourse.evaluation import held_out
from netcourse.evaluation.measured import calls, downstream_auroc, ranked_by, recurring, reference_auroc
from netcourse.models import hpn, measured
from netcourse.models._transforms import halves, planted, shuffled, swapped

RANKED = ("BT20", "MCF7", "hpn-insilico", "thp1", "renge", "yeast", "cytometry")
TESTED = ("BT20", "MCF7", "yeast")
"""The sets with enough experiments to swap and to halve."""


@cache
def load(name: str, **changes: Any) -> Simulation:
    return measured.simulate(np.random.default_rng(0), folder=fetched("measured"), name=name, settings=changes)


def prior(name: str) -> pd.DataFrame:
    return measured.prior(fetched("measured"), name)


def auroc(name: str, network: netcourse.Network) -> float:
    """Against the set's reference. For an HPN line, that is the challenge's score 1A."""
    if name not in hpn.LINES:
        return reference_auroc(network, load(name).truth)[0]
    return downstream_auroc(network, hpn.MTOR, hpn.changed_by_test_drug(fetched("measured"), name))[0]


@dataclass
class Bench:
    """Each part yields a header and then rows. The fits of the real data are shared."""

    run: Run
    sets: list[str] = field(default_factory=list)
    _real: dict[str, tuple[netcourse.Network, float]] = field(default_factory=dict)

    def among(self, usual: tuple[str, ...]) -> list[str]:
        return self.sets or list(usual)

    def real(self, name: str) -> tuple[netcourse.Network, float]:
        if name not in self._real:
            data, began = load(name).data, cpu_seconds()
            self._real[name] = self.run.fit(data), cpu_seconds() - began
        return self._real[name]

    def ranking(self) -> Iterator[list[object]]:
        yield ["Set", "AUROC", "Spearman's", "Calls", "CPU s"]
        found = []
        for name in self.among(RANKED):
            network, seconds = self.real(name)
            found.append([auroc(name, network), auroc(name, netcourse.infer(load(name).data, "spearman"))])
            yield [name, *found[-1], calls(network), seconds]
        yield ["Mean", *map(mean, np.transpose(found)), "", ""]

    def nulls(self) -> Iterator[list[object]]:
        yield ["Set", "Calls on the real data", "Swapped", "Shuffled", "Swapped ÷ real", "Shuffled ÷ real"]
        for name in self.among(TESTED):
            real = calls(self.real(name)[0])
            false = [
                mean(
                    [calls(self.run.fit(test(load(name), np.random.default_rng(seed)).data)) for seed in self.run.seeds]
                )
                for test in (swapped, shuffled)
            ]
            yield [name, real, *false, *(count.value / real if real else "" for count in false)]

    def halves(self) -> Iterator[list[object]]:
        yield ["Set", "Over 0.9 in a half", "Back in the other", "Share"]
        counts = []
        for name in self.among(TESTED):
            for seed in self.run.seeds:
                parts = (halves(load(name), np.random.default_rng(seed), half=half).data for half in (0, 1))
                counts.append(recurring(*map(self.run.fit, parts)))
            back, confident = np.transpose(counts[-len(self.run.seeds) :])
            yield [name, confident.sum(), back.sum(), ratio(back, confident)]
        back, confident = np.transpose(counts)
        yield ["All", confident.sum(), back.sum(), ratio(back, confident)]

    def planted(self) -> Iterator[list[object]]:
        yield ["Planted in", "Loading", "F", "False share over 0.9", "Over 0.9, a fit", "AUPR"]
        seeds = range(self.run.seeds.start, self.run.seeds.start + 3 * len(self.run.seeds))
        for loading in (0.0, 0.5):
            fits = {
                name: self.run.scores(
                    (planted(load(name), np.random.default_rng(seed), loading=loading) for seed in seeds),
                )
                for name in self.among(TESTED)
            }
            for name, table in (fits | {"All": pd.concat(fits.values())}).items():
                false = ratio(table["confident"] - table["confident_true"], table["confident"])
                yield [name, loading, mean(table["f"]), false, table["confident"].mean(), mean(table["aupr"])]

    def priors(self) -> Iterator[list[object]]:
        yield ["Set", "AUROC with the prior", "Without", "The prior alone"]
        for name in self.among(TESTED):
            without, edges = self.real(name)[0], prior(name)
            with_prior = self.run.fit(load(name).data, prior=edges)
            yield [name, *(auroc(name, net) for net in (with_prior, without, ranked_by(edges, without.names)))]

    def left_out(self) -> Iterator[list[object]]:
        yield ["Set", "Experiments left out", "Error ÷ the best naive guess's"]
        ratios = []
        for name in self.among(tuple(name for name in measured.LOADERS if name != "thp1")):
            data = load(name, **({"most_variable": 50} if name == "ecoli" else {})).data
            rng, folds = np.random.default_rng(self.run.seeds[0]), 5 if len(data.courses) <= 5 else len(self.run.seeds)
            results = list(held_out.left_out(self.run.fit, data, rng, folds))
            ratios.append(error_ratio(results))
            yield [name, len(results), ratios[-1]]
        yield ["Mean", "", mean(ratios)]

    def forecasts(self) -> Iterator[list[object]]:
        yield ["Unseen inhibitor", "RMSE", "Best naive guess", "Its RMSE", "Ratio", "Inside the 90 % band"]
        for name in self.among((*hpn.LINES, "cytometry")):
            if name in hpn.LINES:
                forecast = held_out.unseen_drug(self.real(name)[0], load(name, test_drug=True).data, hpn.TEST_DRUG)
                forecast = forecast[~forecast["node"].isin(hpn.UNSCORED[name])]
            elif name == "cytometry":
                forecast = held_out.unseen_pairs(self.run.fit, load(name).data)
            else:
                continue
            guesses = held_out.errors(forecast, by_node=name in hpn.LINES)
            ours = guesses.pop(held_out.PREDICTION)
            yield [name, ours, guesses.idxmin(), guesses.min(), ours / guesses.min(), held_out.coverage(forecast)]


PARTS = ("ranking", "nulls", "halves", "planted", "priors", "left_out", "forecasts")

if __name__ == "__main__":
    names, run = arguments(__doc__, [*PARTS, *measured.LOADERS], count=1)
    if not fetched("measured"):
        raise SystemExit
    bench = Bench(run, [name for name in names if name in measured.LOADERS])
    for part in [name for name in names if name in PARTS] or PARTS:
        rows = getattr(bench, part)()
        print_table(next(rows), rows)
        print()
