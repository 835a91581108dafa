"""Simulated communities: `python -m benchmarks.lotka_volterra [CASE ...] [--count 30] [--method auto]`."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from benchmarks.simulated import Run, arguments
from benchmarks.tables import mean, print_table, ratio
from netcourse.core.resampling import swapped
from netcourse.core.simulation import Simulation
from netcourse.evaluation.measured import calls
from netcourse.models import community
from netcourse.models._artefacts import shares

NOISE = 0.2
CASES: dict[str, dict[str, Any]] = {
    "abundances": {},
    "all-present": {"absent": 0},
    "three-courses": {"absent": 0, "courses": 3, "points": 20},
    "shares": {},
}
HEADER = ["Case", "F", "AUPR", "False share over 0.9", "Calls", "Calls when swapped", "CPU s"]


def cultures(name: str, seed: int) -> Simulation:
    """With log-normal noise, since abundances are never negative."""
    rng = np.random.default_rng(seed)
    exact, truth = community.simulate(rng, **CASES[name])
    data = exact.with_values([c.values * rng.lognormal(0, NOISE, c.values.shape) for c in exact.courses])
    return Simulation(shares(data, rng) if name == "shares" else data, truth)


def rows(names: Sequence[str], run: Run) -> Iterator[list[object]]:
    for name in names:
        cases = [cultures(name, seed) for seed in run.seeds]
        fits = run.scores(cases)
        nulls = [calls(run.fit(swapped(case.data, np.random.default_rng(0)))) for case in cases[::3]]
        false = ratio(fits["confident"] - fits["confident_true"], fits["confident"])
        seconds = fits["seconds"].median()
        yield [name, mean(fits["f"]), mean(fits["aupr"]), false, fits["predicted"].mean(), mean(nulls), seconds]


if __name__ == "__main__":
    names, run = arguments(__doc__, CASES, count=30)
    print_table(HEADER, rows(names or list(CASES), run))
