"""The reality checks, and what they do to the scores."""

from dataclasses import replace

import numpy as np
import pytest

import netcourse
from benchmarks.simulated import simulations
from netcourse.core.resampling import shuffled, swapped
from netcourse.evaluation.scores import candidates, score_network

NODES = 6
BETWEEN = candidates(NODES)
NAMES = ["variation explained", "held-out error", "calls on shuffled data", "stability between halves"]


def study(seed=0, **options):
    return next(simulations("sparse-sigmoid", [seed], 0.1, nodes=NODES, **options))


def verdicts(network):
    return network.checks.set_index("check")["verdict"]


def test_sound_data_fails_no_check_and_keeps_its_confident_edges():
    data, truth = study()
    network = netcourse.infer(data)
    assert list(network.checks.columns) == ["check", "value", "verdict", "advice"]
    *others, stability = verdicts(network)[NAMES]
    assert others == ["pass"] * 3
    assert stability in ("pass", "caution")  # half of clean data often misses a true edge
    found = score_network(network, truth)
    assert found["confident_true"] >= 0.7 * found["true_edges"]


def test_experiments_from_unlike_networks_fail_a_check_and_their_scores_come_down():
    courses = [replace(c, name=f"{seed} {c.name}") for seed in range(2) for c in study(seed, courses=2).data.courses]
    data = replace(study().data, courses=tuple(courses))
    network, unchecked = netcourse.infer(data), netcourse.infer(data, checks=False)
    assert (verdicts(network) == "fail").any() and unchecked.checks.empty
    assert (network.score <= unchecked.score).all()
    assert unchecked.score[BETWEEN].max() > 0.95 >= network.score[BETWEEN].max()


@pytest.mark.parametrize("destroy", [shuffled, swapped])
def test_data_without_its_order_or_its_coupling_gives_hardly_a_call_and_says_so(destroy):
    network = netcourse.infer(destroy(study().data, np.random.default_rng(0)))
    assert (verdicts(network) != "pass").any()
    assert network.called[BETWEEN].sum() <= 2 and network.score[BETWEEN].max() < 0.9


def test_noise_alone_fails_the_check_of_variation_and_the_advice_names_an_experiment():
    [(data, _)] = simulations("independent", [0], 0, nodes=NODES)
    network = netcourse.infer(data)
    assert verdicts(network)["variation explained"] == "fail"
    assert "replicates" in network.checks.set_index("check")["advice"]["variation explained"]


def test_one_course_cannot_be_halved_or_held_out():
    network = netcourse.infer(study(courses=1).data)
    impossible = network.checks.set_index("check").loc[["held-out error", "stability between halves"]]
    assert (impossible["verdict"] == "not possible").all()
    assert impossible["value"].isna().all() and impossible["advice"].str.contains("Repeat").all()


def test_a_linear_fit_is_checked_too_and_its_knockdowns_need_no_order_in_time():
    [(data, _)] = simulations("sparse-linear", [0], 0.1, repeats=2, nodes=4)
    network = netcourse.infer(data)
    found = verdicts(network)
    assert network.diagnostics["method"] == "dlmra-ml"
    assert found["calls on shuffled data"] == "not possible"
    assert found["variation explained"] == found["stability between halves"] == "pass"


def test_a_pair_that_moves_together_is_linked_and_not_called_and_ranks_above_unrelated_pairs():
    """The first two nodes are two measurements of one thing."""
    exact = next(simulations("independent", [0], 0, kind="random-walk", nodes=NODES)).data
    rng = np.random.default_rng(0)
    twins = [course.values[..., [0, 0, 2, 3, 4, 5]] for course in exact.courses]
    network = netcourse.infer(exact.with_values([rng.normal(values, 0.3) for values in twins]))
    pair = np.zeros((NODES, NODES), bool)
    pair[0, 1] = pair[1, 0] = True
    np.testing.assert_array_equal(network.linked, network.linked.T)
    assert (network.linked >= network.score)[BETWEEN].all()
    assert network.linked[0, 1] > 0.8 and not network.called[pair].any()
    assert network.score[pair].min() > network.score[BETWEEN & ~pair].max()
