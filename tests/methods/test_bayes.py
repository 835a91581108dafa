"""bayes, and how auto chooses, on simulated networks."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.optimize import approx_fprime

import netcourse
from benchmarks.simulated import scores, simulations
from netcourse import InputError
from netcourse.core.courses import Course, TimeCourses
from netcourse.evaluation.scores import candidates, score_network
from netcourse.models._noise import add_noise


def simulated(model, seed=0, noise=0.1, **options):
    return next(simulations(model, [seed], noise, **options))


@pytest.fixture(scope="module")
def fitted():
    data, truth = simulated("netsim", courses=10, points=10)
    return netcourse.infer(data, "bayes"), truth


def treated(stated, seed=0):
    """Eight nodes at rest, two of which each course's own treatment pushes until time 5."""
    rng, times = np.random.default_rng(seed), np.arange(13.0)
    pulse = (1 - np.exp(-0.7 * times.clip(0, 5))) * np.exp(-0.7 * (times - 5).clip(0))
    pushes = np.kron(np.eye(4), [1, -0.6])
    courses = (
        Course(f"c{k}", times, (1 + np.outer(pulse, push))[None], {}, {f"drug {k}": times < 5} if stated else {})
        for k, push in enumerate(pushes)
    )
    return add_noise(TimeCourses(tuple("ABCDEFGH"), tuple(courses)), rng, 0.05)


def test_it_finds_most_edges_of_a_nonlinear_network_with_their_signs(fitted):
    found = score_network(*fitted)
    assert found["ppv"] > 0.8 and found["signed_recall"] == found["recall"] > 0.6
    assert fitted[0].diagnostics["converged"] and not fitted[0].diagnostics["warnings"]


def test_the_jacobians_are_the_derivatives_of_the_rates(fitted):
    dynamics, state = fitted[0].dynamics, np.random.default_rng(0).uniform(2, 8, 10)
    states = np.tile(state, (len(dynamics.initial), 1))
    numeric = approx_fprime(state, lambda x: dynamics.rates(states + x - state, np.zeros(0))[5], 1e-7)
    assert dynamics.jacobians(states)[5] == pytest.approx(numeric, abs=1e-4)


def test_the_formulas_give_the_rates(fitted):
    network, state = fitted[0], np.random.default_rng(0).uniform(2, 8, 10)
    names = dict(zip(network.names, state, strict=True)) | {"exp": np.exp, "arcsinh": np.arcsinh}
    values = [eval(formula, names) for formula in network.dynamics.formulas(network.names, [])]
    assert values == pytest.approx(network.dynamics.rates(np.tile(state, (101, 1)), np.zeros(0))[0])


def test_a_weight_is_the_mean_jacobian_over_the_sampled_states(fitted):
    network = fitted[0]
    states = np.vstack([course.mean for course in network.data.courses])
    mean = np.mean([network.dynamics.jacobians(np.tile(x, (101, 1))) for x in states], axis=(0, 1))
    assert mean[network.called] == pytest.approx(network.weight[network.called], rel=0.3)


def test_the_seed_and_the_order_of_nodes_change_no_score():
    data = simulated("sparse-sigmoid", nodes=4, courses=5)[0]
    network = netcourse.infer(data, "bayes")
    assert network.called[candidates(4)].any()
    # Nodes are put in order by name, so only new names change their order within the fit.
    other = netcourse.infer(replace(data, nodes=data.nodes[::-1]), "bayes", seed=1)
    np.testing.assert_array_equal(other.called[::-1, ::-1], network.called)
    np.testing.assert_allclose(other.score[::-1, ::-1], network.score, atol=0.02)


def test_units_scale_the_weights_and_change_no_score():
    data, units = simulated("sparse-sigmoid", nodes=4, courses=5)[0], np.array([1e-4, 1, 30, 1e6])
    courses = tuple(replace(c, times=60 * c.times, values=units * c.values) for c in data.courses)
    network, other = (netcourse.infer(each, "bayes") for each in (data, replace(data, courses=courses)))
    np.testing.assert_array_equal(other.called, network.called)
    np.testing.assert_allclose(other.score, network.score, atol=0.02)
    converted = 60 * other.weight * units / units[:, np.newaxis]
    assert converted[network.called] == pytest.approx(network.weight[network.called], rel=0.05)


@pytest.mark.parametrize("kind", ["white-noise", "random-walk", "decay"])
def test_independent_nodes_are_seldom_joined(kind):
    cases = simulations("independent", range(2), 0.1 * (kind == "decay"), kind=kind)
    assert scores("auto", cases, checks=False)["null_called"].mean() <= 0.02


def test_it_learns_the_targets_of_treatments():
    network = netcourse.infer(treated(stated=True), "bayes")
    assert list(network.diagnostics["treatment_targets"].values()) == [list(p) for p in ("AB", "CD", "EF", "GH")]
    assert not network.called[candidates(8)].any()


@pytest.mark.parametrize("seed", range(3))
def test_treatments_that_were_not_stated_make_no_edges(seed):
    assert not netcourse.infer(treated(stated=False, seed=seed), "bayes").called[candidates(8)].any()


def test_too_many_nodes_are_refused():
    course = Course("wide", np.arange(3.0), np.ones((1, 3, 5001)))
    with pytest.raises(InputError, match="up to 5000 nodes"):
        netcourse.infer(TimeCourses(tuple(f"g{k}" for k in range(5001)), (course,)), "bayes")


def test_a_fit_that_would_take_hours_is_refused_with_the_remedy():
    course = Course("long", np.arange(100.0), np.ones((1, 100, 5000)))
    with pytest.raises(InputError, match=r"up to 80 times.* not 100\. Name fewer regulators"):
        netcourse.infer(TimeCourses(tuple(f"g{k}" for k in range(5000)), (course,)))


@pytest.mark.parametrize(
    ("model", "options", "chosen", "reason"),
    [
        ("sparse-linear", {"nodes": 5}, "dlmra-ml", "every node is perturbed"),
        ("cell-states", {"cells": "sum159"}, "dlmra-ml", "shares of a whole"),
        ("netsim", {"courses": 3, "points": 8}, "bayes", "not every node"),
        ("feed-forward-loop", {"loop": 3}, "bayes", "does not fit"),
    ],
)
def test_auto_says_what_it_chose_and_why(model, options, chosen, reason):
    diagnostics = netcourse.infer(simulated(model, noise=0.01, **options)[0], checks=False).diagnostics
    assert diagnostics["method"] == chosen and reason in diagnostics["reason"]


def test_misfit_that_passes_for_noise_does_not_make_auto_choose_a_linear_model():
    cases = [simulated("oscillator", seed, noise=0.2, points=16, per_period=4.0)[0] for seed in range(4)]
    diagnostics = [netcourse.infer(data, model="open", checks=False).diagnostics for data in cases]
    assert all(found["method"] == "bayes" or found["scale"] == "log" for found in diagnostics)
    assert any("far more unexplained" in found["reason"] for found in diagnostics)


def test_a_node_that_was_never_knocked_down_makes_few_confident_false_edges():
    false = 0
    for seed in range(5):
        data, truth = simulated("sparse-linear", seed, nodes=6)
        network = netcourse.infer(replace(data, courses=data.courses[:-1]), checks=False)
        false += ((network.score > 0.9) & ~truth.called).sum()
    assert false <= 3
