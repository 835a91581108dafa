"""F and false edges under laboratory artefacts: `python -m benchmarks.artefacts [CASE ...] [--count 30]`.

A case and its clean case share their networks and noise, so the loss of F is a paired difference.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.simulated import Run, arguments
from benchmarks.tables import mean, print_table, ratio
from netcourse.core.plugins import MODELS
from netcourse.core.simulation import Simulation
from netcourse.evaluation.scores import aligned
from netcourse.models._artefacts import inject
from netcourse.models._noise import add_noise

NOISE = 0.1


@dataclass(frozen=True)
class Case:
    """`case(seed)` is a simulation. `clean` names the case that lacks only the artefact."""

    model: str
    options: Mapping[str, Any] = field(default_factory=dict)
    repeats: int = 1
    artefacts: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    clean: str | None = None

    def __call__(self, seed: int) -> Simulation:
        rng = np.random.default_rng(seed)
        exact, truth = MODELS.load(self.model)(rng, **self.options)
        data = inject(add_noise(exact, rng, NOISE, repeats=self.repeats), rng, self.artefacts)
        return Simulation(data, aligned(truth, data.nodes))


CLEAN = {
    "free": Case("sparse-sigmoid"),
    "knockouts": Case("sparse-linear", {"nodes": 6, "positive": True}),
    "replicates": Case("sparse-linear", {"nodes": 6, "positive": True}, repeats=3),
    "flat": Case("sparse-sigmoid", {"nodes": 6}, artefacts={"flat-nodes": {}}),
}


def spoilt(clean: str, artefact: str, **options: Any) -> Case:
    return replace(CLEAN[clean], artefacts={**CLEAN[clean].artefacts, artefact: options}, clean=clean)


CASES = CLEAN | {
    "course-node-gains": spoilt("knockouts", "course-node-gains"),
    "replicate-node-gains": spoilt("replicates", "replicate-node-gains"),
    "course-gains": spoilt("free", "course-gains"),
    "free-course-node-gains": spoilt("free", "course-node-gains"),
    "batches": spoilt("free", "batches", by="course"),
    "batches-by-sample": spoilt("free", "batches", by="sample"),
    "loading-10": spoilt("flat", "loading", spread=0.1),
    "loading-20": spoilt("flat", "loading", spread=0.2),
    "copies": spoilt("free", "copies"),
    "outliers": spoilt("free", "outliers"),
    "floor": spoilt("knockouts", "floor"),
    "floor-stated": spoilt("knockouts", "floor", stated=True),
    "shares": spoilt("free", "shares"),
    "logarithms": spoilt("knockouts", "logarithms"),
    "logarithms-unstated": spoilt("knockouts", "logarithms", stated=False),
    "counts": spoilt("free", "counts"),
    "slow-sampling": Case("sparse-sigmoid", {"duration": 30}, clean="free"),
    "hidden-driver": Case("hidden-driver"),
    "delays-1": Case("delayed-response", {"courses": 1}),
    "delays-3": Case("delayed-response", {"courses": 3}),
}

HEADER = ["Case", "F", "Loss of F", "False share over 0.9", "False over 0.9, a fit", "Calls, a fit", "CPU s"]


def rows(names: Sequence[str], run: Run) -> Iterator[list[object]]:
    @cache
    def fits(name: str) -> pd.DataFrame:
        return run.scores(map(CASES[name], run.seeds))

    for name in names:
        own, clean = fits(name), CASES[name].clean
        false, has_edges = own["confident"] - own["confident_true"], own["true_edges"].any()
        yield [
            name,
            mean(own["f"]) if has_edges else "",
            mean(fits(clean)["f"] - own["f"]) if clean else "",
            ratio(false, own["confident"]) if has_edges else "",
            mean(false),
            own["predicted"].mean(),
            own["seconds"].median(),
        ]


if __name__ == "__main__":
    names, run = arguments(__doc__, CASES, count=30)
    print_table(HEADER, rows(names or list(CASES), run))
