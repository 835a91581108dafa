import networkx as nx
import numpy as np
import pytest
from scipy.integrate import solve_ivp
from scipy.special import expit

from netcourse import InputError
from netcourse.models import netsim
from netcourse.models._fuzzy_logic import AND, AND_NOT, OR, OR_NOT, draw_rules, integrate
from netcourse.models._topology import MOST_REGULATORS, modular_topology

GATES = {
    AND: min,
    OR: lambda u, v: min(1, u + v),
    AND_NOT: lambda u, v: max(0, u - v),
    OR_NOT: lambda u, v: min(1, 1 + u - v),
}


def rates(rules, levels):
    slots = list(levels)
    for kind, u, v in rules.gates:
        slots.append(GATES[kind](slots[u], slots[v]))
    target = np.array([slots[slot] if sign > 0 else 1 - slots[slot] for slot, sign in rules.roots])
    return rules.rate * (expit(rules.steepness * (target - rules.threshold)) - levels)


def random_rules(seed):
    rng = np.random.default_rng(seed)
    signs = netsim.simulate(rng, points=2).truth.weight.astype(int)
    return signs, draw_rules(rng, signs), rng


@pytest.mark.parametrize("seed", range(3))
def test_courses_match_a_tight_solver(seed):
    _, rules, rng = random_rules(seed)
    start, times = rng.random(10), np.linspace(0, 5, 14)
    exact = solve_ivp(lambda _, x: rates(rules, x), (0, 5), start, "DOP853", times, rtol=1e-11, atol=1e-12)
    np.testing.assert_allclose(integrate(rules, start, times), exact.y.T, atol=2e-5)


@pytest.mark.parametrize("seed", range(5))
def test_a_regulator_pushes_only_its_targets_and_only_the_way_of_its_sign(seed):
    signs, rules, rng = random_rules(seed)
    for levels in rng.random((10, 10)):
        effect = np.array([rates(rules, levels + step) - rates(rules, levels) for step in 0.05 * np.eye(10)]).T
        effect += np.diag(0.05 * rules.rate)
        assert ((np.abs(effect) < 1e-12) | (np.sign(effect) == signs)).all()


def test_one_seed_gives_one_network_and_the_same_first_courses():
    few = netsim.simulate(np.random.default_rng(3), courses=2, points=5)
    many = netsim.simulate(np.random.default_rng(3), courses=7, points=21)
    np.testing.assert_array_equal(few.truth.weight, many.truth.weight)
    for short, long in zip(few.data.courses, many.data.courses, strict=False):
        np.testing.assert_allclose(short.mean, long.mean[::5], atol=1e-12)


def test_wiring_is_sparse_clustered_and_heavy_tailed():
    edges = modular_topology(np.random.default_rng(0), 400)
    regulators, targets = edges.sum(axis=1), edges.sum(axis=0)
    assert 1 <= regulators.min() <= regulators.max() <= MOST_REGULATORS
    assert 1.3 < regulators.mean() < 1.9
    assert targets.var() > 2 * targets.mean()  # they would be equal for random wiring
    assert nx.average_clustering(nx.from_numpy_array(edges | edges.T)) > 0.2


def test_an_impossible_number_of_edges_is_refused(monkeypatch):
    monkeypatch.setattr(netsim, "_MOST_NODES_DRAWN", 100)
    with pytest.raises(InputError, match="80 to 80 edges"):
        netsim.simulate(np.random.default_rng(0), edges=80)
