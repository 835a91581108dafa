"""Controls for the suspected causes of our differences from paper A, most of them on the authors' saved results."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import count, product
from pathlib import Path
from typing import Any

import numpy as np
import yaml
from numpy.polynomial import Polynomial
from scipy.integrate import solve_ivp
from scipy.io import loadmat

import netcourse
from benchmarks.public_data import fetched
from benchmarks.tables import print_table
from netcourse.core.arrays import Floats
from netcourse.core.courses import TimeCourses
from netcourse.core.errors import InputError
from netcourse.core.network import Network
from netcourse.core.simulation import Simulation
from netcourse.evaluation.classifier import window_roc
from netcourse.evaluation.scores import sign_accuracy
from netcourse.models import dlmra_authors, feed_forward_loop
from netcourse.models._linear import inhibit_each_node
from netcourse.models._noise import add_noise
from netcourse.models.dlmra_authors import NETWORKS, POINTS

_CONFIG = Path(__file__).parents[1] / "config/studies/study_a.yaml"
_EXPERIMENTS = yaml.safe_load(_CONFIG.read_bytes())["studies"]["study_a"]["experiments"]
_NOISY = dlmra_authors.LEVELS[1:]
_COPIES = 50

Row = tuple[Any, ...]


def _fit(data: TimeCourses, experiment: str = "activator", **changes: Any) -> Network:
    return netcourse.infer(data, "dlmra", **_EXPERIMENTS[experiment]["methods"]["dlmra"]["options"] | changes)


def _parameters(network: Network) -> Floats:
    return np.column_stack([network.basal, network.stimulus, network.weight])


def _accuracy(folder: str, estimate: Callable[[Simulation, dict[str, Any]], Network], **cell: Any) -> float:
    """Of the parameters that the method estimates, over the authors' 50 networks."""
    pairs = []
    for number in NETWORKS:
        key = {"folder": folder, "network": number, **cell}
        saved = dlmra_authors.simulate(np.random.default_rng(0), **key)
        pairs.append([_parameters(estimate(saved, key)), _parameters(saved.truth)])
    found, true = np.swapaxes(pairs, 0, 1)
    return sign_accuracy(found[np.isfinite(found)], true[np.isfinite(found)])


def _theirs(_: Simulation, key: dict[str, Any]) -> Network:
    return dlmra_authors.saved_estimate(**key)


def _simulated_again(saved: Simulation, fractions: list[float]) -> TimeCourses:
    return inhibit_each_node(saved.truth.dynamics, saved.data.courses[0].times, fractions).data


def fig2e(folder: str) -> Iterator[Row]:
    """The authors' code counts each perturbed course of two nodes twice."""

    def doubled(saved: Simulation, _: object) -> Network:
        vehicle, *perturbed = saved.data.courses
        again = [replace(course, name=f"{course.name} again") for course in perturbed]
        return _fit(replace(saved.data, courses=(vehicle, *perturbed, *again)))

    ways = {
        "The authors' fits": _theirs,
        "Eq. 47": lambda saved, _: _fit(saved.data),
        "Perturbed courses twice": doubled,
    }
    for name, estimate in ways.items():
        yield name, np.mean([_accuracy(folder, estimate, nodes=2, points=points, level=0.5) for points in POINTS])


def fig2f(folder: str) -> Iterator[Row]:
    """The authors' data starts x2 at a wrong level in one course."""
    rng = np.random.default_rng(0)
    ways = {
        "The authors' fits": _theirs,
        "Eq. 47 on their data, with the wrong level": lambda saved, _: _fit(saved.data),
        "Eq. 47 on their networks, without it": lambda saved, key: _fit(
            add_noise(_simulated_again(saved, [0]), rng, key["level"], "median-of-three")
        ),
    }
    for name, estimate in ways.items():
        yield name, np.mean([_accuracy(folder, estimate, points=n, level=d) for n, d in product(POINTS, _NOISY)])


def _with_interpolated_input(data: TimeCourses, truth: Network) -> TimeCourses:
    """Integrate each half inhibition closely, with the held node on the polynomial through its samples."""
    courses = []
    for course in data.courses:
        held, levels = data.held(course), course.mean
        if 0.5 in course.perturbed.values():
            curve = Polynomial.fit(course.times, levels[:, held][:, 0], len(course.times) - 1)

            def rates(time: float, state: Floats, held: Any = held, curve: Any = curve) -> Floats:
                return truth.basal + truth.stimulus + truth.weight @ np.where(held, curve(time), state)

            solved = solve_ivp(rates, course.times[[0, -1]], levels[0], "DOP853", course.times, rtol=1e-11, atol=1e-12)
            levels = np.where(held, levels, solved.y.T)
        courses.append(replace(course, values=levels[np.newaxis]))
    return replace(data, courses=tuple(courses))


def fig2g(folder: str) -> Iterator[Row]:
    """On exact data the equations are singular."""
    rng = np.random.default_rng(0)
    ways = {
        "Exact data": lambda data, _: data,
        "Noise of 1e-6": lambda data, _: add_noise(data, rng, 1e-6),
        "Held node interpolated": _with_interpolated_input,
    }
    for name, change in ways.items():

        def estimate(saved: Simulation, _: object, change: Any = change) -> Network:
            return netcourse.infer(change(_simulated_again(saved, [0, 0.5]), saved.truth), "mra-dynamic")

        yield name, *(_accuracy(folder, estimate, points=points) for points in POINTS)


def _loop_columns(network: Network) -> Floats:
    """The 12 parameters in the authors' order: each node's production, then its row of F."""
    return np.column_stack([network.basal + network.stimulus, network.weight]).ravel()


def _loop_fits(loop: int, level: float, starts: int) -> Floats:
    rng = np.random.default_rng([loop, round(100 * level)])
    data = feed_forward_loop.simulate(rng, loop=loop).data
    fits = []
    for _ in range(_COPIES):
        noisy = add_noise(data, rng, level, "median-of-three")
        for seed in count(int(rng.integers(2**32))):
            try:
                fits.append(_loop_columns(_fit(noisy, "loops", starts=starts, seed=seed)))
                break
            except InputError:  # a lone start can diverge
                if starts > 1:
                    raise
    return np.array(fits)


def fig6(folder: str) -> Iterator[Row]:
    """Starts are drawn afresh for each fit, so the one that suits model 1 is a random start for every other model."""
    saved = loadmat(Path(folder, "dlmra_authors/Fig5_6_S6_S7/best_est.mat"), simplify_cells=True)["best_est"]
    theirs = [list(saved[f"preds{100 * level:.0f}"]) for level in _NOISY]
    ours = [[_loop_fits(loop, level, 10 if loop == 1 else 1) for loop in range(1, 17)] for level in _NOISY]
    truths = [feed_forward_loop.simulate(np.random.default_rng(0), loop=loop).truth for loop in range(1, 17)]
    exists = np.concatenate([_loop_columns(truth) for truth in truths]) != 0
    for name, levels in (("the authors' fits", theirs), ("starts chosen by model 1's errors", ours)):
        yield f"ROC area, {name}", *(window_roc(np.hstack(fits), exists).area for fits in levels)
    for name, levels in (("the authors' fits", theirs), ("our fits", ours)):
        steady = [-fits[0][:, 0] / fits[0][:, 1] for fits in levels]
        yield f"Interquartile range of model 1's steady x1, {name}", *np.ptp(np.percentile(steady, [25, 75], 1), axis=0)


if __name__ == "__main__" and (found := fetched("dlmra-authors")):
    for header, rows in (
        (["Fig. 2e at 2:1, on the authors' data", "Accuracy"], fig2e),
        (["Fig. 2f with noise", "Accuracy"], fig2f),
        (["Fig. 2g, on the authors' networks", *(f"{points} points" for points in POINTS)], fig2g),
        (["Fig. 6", "10:1", "5:1", "2:1"], fig6),
    ):
        print_table(header, rows(found))
        print()
