"""Bands, designs and their time: `python -m benchmarks.planning [PART ...] [--count 30]`.

The linear networks are quick to fit, so ten times as many are used.
"""

import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path

import numpy as np

import netcourse
from benchmarks.command import command_seconds, seconds
from benchmarks.measured import load
from benchmarks.public_data import fetched
from benchmarks.simulated import Run, arguments, simulations
from benchmarks.tables import Estimate, Measure, mean, ratio, report
from netcourse import Course, Network, TimeCourses
from netcourse.core.arrays import Floats
from netcourse.core.resampling import subset
from netcourse.io.record import RECORD, save
from netcourse.models import drug_panel, random_linear, sparse_linear
from netcourse.models._noise import add_noise
from netcourse.planning.design import design
from netcourse.planning.trials import Trial

NOISE = 0.1
SHARES = np.array([1 / 4, 1 / 2, 1])
"""Of the random choice's samples, which the design is given."""


def linear_trials(run: Run) -> list[Trial]:
    """Paper A's design at 5 points. Every seventh network has 6 nodes for 3, and every other is pretreated."""
    trials = []
    for seed in range(run.seeds.start, run.seeds.start + 10 * len(run.seeds)):
        model, nodes = (random_linear, 3) if seed % 7 else (sparse_linear, 6)
        simulation = model.simulate(np.random.default_rng(seed), nodes=nodes, points=5, pretreated=seed % 2 == 0)
        trials.append(Trial(simulation, NOISE, seed, pretreated=seed % 2 == 0))
    return trials


@dataclass(frozen=True)
class DrugTrial:
    """A pilot of 6 nodes under each drug at two doses and three times. More can be sampled at any of 31 times."""

    run: Run
    seed: int

    @cached_property
    def simulation(self) -> tuple[TimeCourses, Network]:
        return drug_panel.simulate(np.random.default_rng(self.seed), nodes=6, points=31, doses=(0.3, 10))

    @cached_property
    def pilot(self) -> Network:
        courses = [course.at(np.array([0, 5, 30])) for course in self.simulation[0].courses]
        return self.run.fit(self._measured(courses, np.random.default_rng([self.seed, 0])))

    def error_after(self, strategy: str, samples: int) -> float:
        """As `Trial.error_after`."""
        (exact, truth), rng = self.simulation, np.random.default_rng([self.seed, samples])
        courses = list(self._designed(samples) if strategy == "designed" else self._random(samples, rng))
        network = self.run.fit(replace(exact, courses=self.pilot.data.courses + self._measured(courses, rng).courses))
        return float(np.sqrt(np.mean((network.weight - truth.weight) ** 2)))

    def _designed(self, samples: int) -> Iterator[Course]:
        data = self.simulation[0]
        for planned in design(self.pilot, samples, times=data.courses[0].times).courses:
            course = next(c for c in data.courses if (data.doses(c)[0] == data.doses(planned)[0]).all())
            yield replace(planned, values=planned.values + course.mean[np.isin(course.times, planned.times)])

    def _random(self, samples: int, rng: np.random.Generator) -> Iterator[Course]:
        courses = self.simulation[0].courses
        for course, count in zip(courses, rng.multinomial(samples, [1 / len(courses)] * len(courses)), strict=True):
            if count:
                later = rng.choice(np.arange(1, len(course.times)), count - 1, replace=False)
                yield replace(course.at(np.append(0, np.sort(later))), name=f"{course.name} again")

    def _measured(self, courses: Sequence[Course], rng: np.random.Generator) -> TimeCourses:
        return add_noise(replace(self.simulation[0], courses=tuple(courses)), rng, NOISE)


def bands(run: Run) -> Iterator[Measure]:
    inside = []
    for trial in linear_trials(run):
        rng = np.random.default_rng([trial.seed, 1])
        inhibit = {str(node): rng.uniform(0, 0.8) for node in rng.choice(trial.pilot.names, 2, replace=False)}
        times = np.linspace(0, trial.measured.courses[0].times[-1], 11)
        table = trial.pilot.predict(inhibit, times=times).table.assign(true=trial.exact(times, inhibit).T.ravel())
        free = table[~table["node"].isin(list(inhibit))]
        inside.append(free["true"].between(free["lower"], free["upper"]).mean())
    yield Measure("An untried double knockdown: true levels inside the 90 % band", mean(inside))


def blocks(run: Run) -> Iterator[Measure]:
    """The drug for the node with the most targets is withheld from a panel of 10, and predicted as a block."""
    rows = []
    for seed, (data, truth) in zip(run.seeds, simulations("drug-panel", run.seeds, NOISE), strict=True):
        node, exact = int(truth.called.sum(axis=0).argmax()), drug_panel.simulate(np.random.default_rng(seed)).data
        network = run.fit(subset(data, [number for number in range(len(data.courses)) if number != 1 + node]))
        table = network.predict(block={data.nodes[node]: 0.1}, times=data.courses[0].times).table
        table["true"], table["sample"] = (each.courses[1 + node].mean.T.ravel() for each in (exact, data))
        table["control"] = exact.courses[0].mean.T.ravel()
        rows.append(
            [
                table["true"].between(table["lower"], table["upper"]).mean(),
                table["sample"].between(table["sample_lower"], table["sample_upper"]).mean(),
                *(np.linalg.norm(table[guess] - table["true"]) for guess in ("value", "control")),
            ]
        )
    levels, samples, ours, naive = np.transpose(rows)
    yield Measure("An untried block: true levels inside the 90 % band", mean(levels))
    yield Measure("The same: new measurements inside their band", mean(samples))
    yield Measure("The same: error over that of expecting no change", ratio(ours, naive))


def knockdowns(run: Run) -> Iterator[Measure]:
    """The random choice has as many samples as paper A's design at 11 points."""
    trials = linear_trials(run)
    yield from _savings("Knockdowns", trials, [11 * len(trial.measured.courses) for trial in trials])


def drugs(run: Run) -> Iterator[Measure]:
    yield from _savings("Drugs and doses", [DrugTrial(run, seed) for seed in run.seeds], [80] * len(run.seeds))


def _savings(name: str, trials: Sequence[Trial | DrugTrial], budgets: Sequence[int]) -> Iterator[Measure]:
    errors = np.array(
        [
            [trial.error_after("random", full), *(trial.error_after("designed", round(full * s)) for s in SHARES)]
            for trial, full in zip(trials, budgets, strict=True)
        ]
    )
    resampled = np.random.default_rng(0).choice(errors, (1000, len(errors)))
    needed = Estimate(_share_needed(errors), np.std([_share_needed(each) for each in resampled]))
    yield Measure(f"{name}: RMSE of the weights after a design", mean(errors[:, -1]), f"random {mean(errors[:, 0])}")
    yield Measure("The same with half the samples, over the RMSE of a random choice", ratio(errors[:, 2], errors[:, 0]))
    yield Measure("The same: samples needed for the accuracy of a random choice, over its samples", needed)


def _share_needed(errors: Floats) -> float:
    """From a straight line through the logarithms of the design's samples and mean errors."""
    random, *designed = np.log(errors.mean(axis=0))
    slope, intercept = np.polyfit(np.log(SHARES), designed, 1)
    return float(np.exp((random - intercept) / slope))


def speed(run: Run) -> Iterator[Measure]:
    cases = {f"{nodes} nodes": next(simulations("sparse-sigmoid", [0], NOISE, nodes=nodes)).data for nodes in (10, 50)}
    cases |= {"BT20, 46 nodes": load("BT20").data} if fetched("measured") else {}
    for name, data in cases.items():
        with tempfile.TemporaryDirectory() as folder:
            fitting = seconds(lambda: save(run.fit(data), Path(folder, RECORD)))  # noqa: B023
            network, node = netcourse.load(folder), data.nodes[0]
            netcourse.load(folder).predict(block={node: 0.1})  # compiles
            predicting = seconds(partial(network.predict, block={node: 0.1}))
            yield Measure(f"CPU s, {name}: `network.predict`", predicting, f"the fit {fitting:.2g}")
            for command in ("predict", folder, "--block", f"{node}=0.1"), ("design", folder, "--samples", "100"):
                yield Measure(f"The same: `netcourse {command[0]}`", command_seconds(*command))
    yield Measure("CPU s, 10 nodes: `netcourse design` with no pilot", command_seconds("design", "--nodes", "10"))


PARTS = {part.__name__: part for part in (bands, blocks, knockdowns, drugs, speed)}

if __name__ == "__main__":
    names, run = arguments(__doc__, PARTS, count=30)
    report(measure for name in names or PARTS for measure in PARTS[name](run))
