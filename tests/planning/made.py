"""Models and data that tests make without any fit."""

from dataclasses import replace

import numpy as np

from netcourse import Course, Network, TimeCourses
from netcourse.core.design import Protocol
from netcourse.core.integration.simulate import simulate
from netcourse.core.network import ContextEdges
from netcourse.core.sigmoid_dynamics import SigmoidDynamics

TIMES = np.array([0, 0.1, 0.5, 2, 5.0])


def study(nodes, treatments="", contexts=("",), scale="linear"):
    """Data that only names things."""
    values, given = np.ones((1, len(TIMES), len(nodes))), dict.fromkeys(treatments, np.ones(len(TIMES)))
    return TimeCourses(tuple(nodes), tuple(Course(c, TIMES, values, {}, given, c) for c in contexts), scale)


def random_sigmoid(rng, speed=1.0, lag=0.3):
    """Three nodes, a drug that blocks the first, and two contexts. Each node takes every input."""
    return SigmoidDynamics(
        speed * rng.uniform(0.5, 2, (1, 3)),
        *rng.uniform(0.5, 2, (2, 1, 3)),
        *rng.normal(0, 0.3, (2, 1, 3)),
        np.tile(np.arange(4), (1, 3, 1)),
        rng.normal(0, 1, (1, 3, 4)),
        *rng.uniform(0.5, 1, (3, 3)),
        initial=rng.uniform(1, 2, (1, 3)),
        noise=np.zeros((2, 3)),
        lag=np.array(lag),
        scope=rng.integers(-1, 2, (1, 3, 4)),
        baseline=rng.uniform(0, 1, (2, 3)),
        drive_times=np.array([0, 1.3]),
        drive=rng.normal(0, 0.3, (2, 2, 3)),
        half_dose=np.array([2.0]),
        top_dose=np.array([6.0]),
        potency=np.array([[0.9, 0, 0]]),
    )


def cascade(draws=30, noise=0.02, contexts=("BT20", "MCF7", "T47D"), scale=None):
    """A fit that is right: EGF -> MEK -> ERK -> FOS, with a drug for MEK and one for ERK, in some cell lines."""
    rng, ones, times = np.random.default_rng(0), np.ones((1 + draws, 3)), np.linspace(0, 6, 7)
    scatter = 1 + 0.02 * rng.standard_normal((1 + draws, 3, 1)) * (np.arange(1 + draws) > 0)[:, None, None]
    model = SigmoidDynamics(
        *(ones, ones, 2 * ones, -ones, 0 * ones),
        np.tile([[3], [0], [1]], (1 + draws, 1, 1)),
        2 * scatter,
        *(np.zeros(3), np.ones(3), np.full(3, 1.2)),
        initial=1.54 * ones,
        noise=np.outer([noise, 0], np.ones(3)),
        baseline=np.outer(0.1 * np.arange(len(contexts)), np.ones(3)),
        half_dose=np.array([0, 0, 1.0]),
        top_dose=np.array([1, 1, 10.0]),
        potency=np.array([[0, 0, 0], [0, 0.9, 0], [0.9, 0, 0]]),
    )
    settings = {"vehicle": {}, "EGF": {"EGF": 1}, "ERKi": {"EGF": 1, "ERKi": 1}}
    settings |= {f"MEKi {dose}": {"EGF": 1, "MEKi": dose} for dose in (0.3, 10)}
    blank = np.zeros((1, 7, 3))
    courses = tuple(
        Course(f"{context} {name}", times, blank, {}, {k: np.full(7, float(d)) for k, d in given.items()}, context)
        for context in contexts
        for name, given in settings.items()
    )
    targets = {"MEKi": ("MEK",), "ERKi": ("ERK",)}
    data = TimeCourses(("MEK", "ERK", "FOS"), courses, scale or "linear", targets=targets)
    exact = [simulate(model, data, Protocol.of(course, data), times)[:1] for course in courses]
    data = data.with_values([levels + noise * rng.standard_normal(levels.shape) for levels in exact]).on_scale("linear")
    weight = np.eye(3, k=-1) - np.eye(3)
    network = Network.of(data.nodes, called=weight != 0, weight=weight, score=0.05 + 0.9 * abs(weight), dynamics=model)
    each = np.ones((len(contexts), 1, 1))
    by_context = ContextEdges(each * weight, each * network.score, np.full((len(each), len(each), 3, 3), 0.01))
    return replace(network, data=data, fitted_scale=scale, by_context=by_context)
