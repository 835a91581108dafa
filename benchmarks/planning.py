"""Bands and designs on linear networks that were not used in development, and the time of both commands.

Each pilot is paper A's design at 5 points and 10 % noise. The full budget after it is that design at 11 points. Half of
the networks are inhibited long before the stimulus, and half with it.
"""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from scipy.stats import ttest_rel

from benchmarks.command import command_seconds
from benchmarks.tables import Measure, report
from netcourse.io.record import RECORD, save
from netcourse.models import random_linear, sparse_linear
from netcourse.planning.trials import Trial

SEED = 7001
NETWORKS = {3: 255, 6: 45}  # by nodes; errors have long tails, so 100 networks leave the paired intervals wide
PILOT_POINTS, FULL_POINTS, NOISE = 5, 11, 0.1


def trial(nodes: int, number: int) -> Trial:
    model, pretreated = random_linear if nodes == 3 else sparse_linear, number % 2 == 0
    rng = np.random.default_rng([SEED, nodes, number])
    simulation = model.simulate(rng, nodes=nodes, points=PILOT_POINTS, pretreated=pretreated)
    return Trial(simulation, NOISE, int(rng.integers(2**32)), pretreated)


def coverage(trial: Trial) -> float:
    """The share of the free nodes' true levels inside the bands, for two random nodes at random strengths."""
    rng, names = np.random.default_rng([trial.seed, 1]), trial.pilot.names
    inhibit = {str(node): rng.uniform(0, 0.8) for node in rng.choice(names, 2, replace=False)}
    times = np.linspace(0, trial.measured.courses[0].times[-1], FULL_POINTS)
    table = trial.pilot.predict(inhibit, times=times).table.assign(true=trial.exact(times, inhibit).T.ravel())
    free = table[~table["node"].isin(list(inhibit))]
    return float(free["true"].between(free["lower"], free["upper"]).mean())


def errors(trial: Trial) -> list[float]:
    full = FULL_POINTS * len(trial.measured.courses)
    arms = ("designed", full), ("designed", full // 2), ("even", full), ("random", full)
    return [trial.error_after(strategy, samples) for strategy, samples in arms]


def accuracy() -> Iterator[Measure]:
    trials = [trial(nodes, number) for nodes, count in NETWORKS.items() for number in range(count)]
    yield Measure(
        "Coverage of 90 % bands, unseen double inhibition", np.mean([coverage(t) for t in trials]), "nominal 0.9"
    )
    designed, half, even, random = np.transpose([errors(t) for t in trials])
    yield Measure("RMSE of F, designed", designed.mean())
    for name, other in (("even sampling", even), ("random choice", random)):
        yield Measure(f"RMSE of F, {name}", other.mean())
        low = ttest_rel(other, designed).confidence_interval().low
        yield Measure(f"Gain over {name}, low end of the paired 95 % interval", low)
    yield Measure("RMSE with half the designed samples, over that of even sampling", half.mean() / even.mean())


def speed() -> Iterator[Measure]:
    with tempfile.TemporaryDirectory() as folder:
        save(trial(10, 0).pilot, Path(folder, RECORD))
        commands = {
            "predict": ("predict", folder, "--inhibit", "x1=0.2", "--inhibit", "x2=0.5"),
            "design, 100 samples": ("design", folder, "--samples", "100"),
            "design with no pilot": ("design", "--nodes", "10"),
        }
        for name, arguments in commands.items():
            yield Measure(f"CPU seconds for 10 nodes: {name}", command_seconds(*arguments))


if __name__ == "__main__":
    report([*accuracy(), *speed()])
