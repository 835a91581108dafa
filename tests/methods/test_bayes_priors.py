"""What prior knowledge does to a fit of bayes."""

import numpy as np
import pytest

import netcourse
from benchmarks.simulated import simulations
from netcourse.evaluation.scores import candidates, score_network

NODES = 6
BETWEEN = candidates(NODES)


def fit(data, **knowledge):
    return netcourse.infer(data, "bayes", checks=False, **knowledge)


def edges(network):
    return network.edges.query("source != target").set_index(["source", "target"])


@pytest.fixture(scope="module")
def clear():
    """A fit, its surest edge, and its least likely pair."""
    [(data, _)] = simulations("sparse-sigmoid", [0], 0.1, nodes=NODES)
    network = fit(data)
    return network, edges(network)["score"].idxmax(), edges(network)["score"].idxmin()


def test_required_and_forbidden_edges_are_kept_to_whatever_the_checks_say(clear):
    network, surest, absent = clear
    found = edges(netcourse.infer(network.data, "bayes", required=[absent], forbidden=[surest]))
    assert found.loc[absent, ["called", "score"]].tolist() == [True, 1]
    assert found.loc[surest, ["called", "score", "weight", "flag"]].tolist() == [False, 0, 0, "forbidden"]


def test_only_the_named_regulators_act(clear):
    network = fit(clear[0].data, regulators=["x1", "x2"])
    assert (network.called & BETWEEN)[:, :2].any()
    assert not (network.score * BETWEEN)[:, 2:].any() and not (network.weight * BETWEEN)[:, 2:].any()


@pytest.mark.parametrize("sign", [1, -1])
def test_a_required_edge_has_its_stated_sign_even_against_the_data(clear, sign):
    network, surest, _ = clear
    found = edges(fit(network.data, required=[(*surest, sign)])).loc[surest]
    assert found["called"] and sign * found["weight"] > 0
    assert sign * found["lower"] >= 0 and sign * found["upper"] >= 0


def test_a_wrong_likely_edge_is_overruled_and_flips_no_confident_one(clear):
    network, _, absent = clear
    other = fit(network.data, likely=[absent])
    assert not edges(other).loc[absent, "called"]
    assert other.diagnostics["prior"]["used"] == 1 and other.diagnostics["prior"]["overruled"] == [list(absent)]
    confident = np.abs(network.score - 0.5) > 0.4
    np.testing.assert_array_equal(other.called[confident], network.called[confident])


def with_and_without(map_of, networks):
    """The mean gain in AUPR from a map, and the mean trust in it."""
    found = []
    for data, truth in simulations("netsim", range(networks), 0.2, nodes=8, edges=12, courses=8, points=8):
        prior = map_of(edges(truth).reset_index())[["source", "target"]].assign(score=0.9)
        plain, helped = fit(data), fit(data, prior=prior)
        gain = score_network(helped, truth)["aupr"] - score_network(plain, truth)["aupr"]
        found.append((gain, helped.diagnostics["prior"]["trust"]))
    return np.mean(found, axis=0)


def test_a_true_map_is_trusted_and_helps():
    gain, trust = with_and_without(lambda pairs: pairs.query("called"), networks=2)
    assert gain > 0.05 and trust > 0.8


@pytest.mark.slow
def test_a_random_map_is_distrusted_and_costs_little():
    rng = np.random.default_rng(0)
    gain, trust = with_and_without(lambda pairs: pairs.sample(pairs["called"].sum(), random_state=rng), networks=12)
    assert gain > -0.05 and trust < 0.45
