import numpy as np
import pytest
from scipy.integrate import solve_ivp
from scipy.io import loadmat

from netcourse.core.errors import InputError
from netcourse.models import activator, cell_states, independent, random_linear, sparse_linear
from netcourse.models._linear import linear_course, linear_system


def seeded(seed=0):
    return np.random.default_rng(seed)


def test_the_activator_has_its_closed_form():
    vehicle, without_x1, without_x2 = activator.simulate(seeded(), times=[0.3, 1, 7]).data.courses
    t = vehicle.times
    x1, x2 = 1 - np.exp(-t), 3.125 + 7.5 * np.exp(-t) - 10.625 * np.exp(-0.8 * t)
    np.testing.assert_allclose(vehicle.mean.T, [x1, x2])
    np.testing.assert_allclose(without_x1.mean.T, [0 * t, 1.25 * (1 - np.exp(-0.8 * t))])
    np.testing.assert_allclose(without_x2.mean.T, [x1, 0 * t])


@pytest.mark.parametrize("pretreated", [True, False])
@pytest.mark.parametrize("remaining", [{}, {2: 0.0}, {0: 0.3, 3: 0.0}])
def test_held_nodes_match_a_numerical_solution(remaining, pretreated):
    system = random_linear.simulate(seeded(), nodes=5).truth.dynamics
    held, left = list(remaining), np.array(list(remaining.values()))
    times = np.array([0, 0.1, 1.7, 4])

    def rates(time, both):
        vehicle, perturbed = both.reshape(2, 5).copy()
        perturbed[held] = left * vehicle[held]
        return system.rates(np.array([vehicle, perturbed]), np.zeros(0), time >= 0).ravel()

    span = (-60 * pretreated, 4)
    solved = solve_ivp(rates, span, np.tile(system.initial[0], 2), "LSODA", times, rtol=1e-11, atol=1e-12)
    vehicle, expected = solved.y.reshape(2, 5, -1)
    expected[held] = left[:, np.newaxis] * vehicle[held]
    np.testing.assert_allclose(linear_course(system, times, remaining, pretreated), expected.T, atol=1e-7)


def test_courses_match_the_authors_saved_ones(public_data):
    file = public_data / "dlmra_authors/Fig2_S1_S2_S3_S4_S5/param2wrapper_paper.mat"
    saved = loadmat(file, simplify_cells=True)["twonoderesults"]
    for parameters, data in zip(saved["actual_param"], saved["datas_11tp"][0], strict=True):
        rows = parameters.reshape(2, 4)
        system = linear_system(rows[:, 2:], rows[:, 0], rows[:, 1])
        for held, theirs in (({}, data.Y), ({0: 0}, data.YP1), ({1: 0}, data.YP2)):
            np.testing.assert_allclose(linear_course(system, np.arange(11.0), held), theirs, atol=0.02)


@pytest.mark.parametrize("nodes", [2, 3, 6])
def test_random_networks_pass_the_screen(nodes):
    for seed in range(5):
        data, truth = random_linear.simulate(seeded(seed), nodes=nodes, non_negative=True)
        levels = np.array([course.values for course in data.courses])
        assert np.linalg.eigvals(truth.weight).real.max() < 0 <= levels.min() <= levels.max() <= 10
        np.testing.assert_allclose(truth.weight @ data.courses[0].mean[0], -truth.basal, atol=1e-12)


@pytest.mark.parametrize("model", [random_linear, sparse_linear])
def test_sampling_options_leave_the_network_alone(model):
    plain, other = model.simulate(seeded()), model.simulate(seeded(), times=[0, 1, 5], remaining=[0, 0.5])
    np.testing.assert_array_equal(plain.truth.weight, other.truth.weight)
    assert len(other.data.courses) == 1 + 2 * len(other.data.nodes)


def test_a_hidden_node_acts_but_is_neither_measured_nor_perturbed():
    whole, part = random_linear.simulate(seeded()), random_linear.simulate(seeded(), hidden=1)
    assert [dict(course.perturbed) for course in part.data.courses] == [{}, {"x1": 0}, {"x2": 0}]
    np.testing.assert_array_equal(part.data.courses[1].values, whole.data.courses[1].values[..., :2])
    np.testing.assert_array_equal(part.truth.weight, whole.truth.weight[:2, :2])


def test_sparse_networks_have_the_stated_weights():
    weight = sparse_linear.simulate(seeded(), nodes=50).truth.weight
    edges = np.abs(weight[~np.eye(50, dtype=bool) & (weight != 0)])
    assert 75 < len(edges) < 125
    assert 0.4 <= edges.min() < edges.max() <= 1
    assert -2 <= weight.diagonal().min() < weight.diagonal().max() <= -1


def test_sum159_is_the_markov_chain_of_the_authors_file(public_data):
    saved = np.loadtxt(public_data / "dlmra_authors/threenodeexample_cellstate.csv", delimiter=",", skiprows=1)
    data = cell_states.simulate(seeded(), cells="sum159", duration=10).data
    np.testing.assert_allclose(np.hstack([course.mean for course in data.courses]), saved[:, 1:], atol=1e-8)


def test_random_cell_states_conserve_cells():
    data, truth = cell_states.simulate(seeded(), mark_perturbed=True)
    assert (truth.weight[~np.eye(3, dtype=bool)] > 0).all()
    assert (truth.weight.diagonal() >= -1).all()
    np.testing.assert_allclose([course.mean.sum(axis=1) for course in data.courses], 1)
    assert [course.mean[0, data.held(course)].tolist() for course in data.courses] == [[], [0], [0], [0]]


@pytest.mark.parametrize(("kind", "memory"), [("white-noise", 0), ("random-walk", 1)])
def test_independent_nodes_have_independent_innovations(kind, memory):
    data, truth = independent.simulate(seeded(), kind=kind, nodes=4, courses=1, points=4000)
    levels = data.courses[0].mean
    np.testing.assert_allclose(np.cov((levels[1:] - memory * levels[:-1]).T), np.eye(4), atol=0.1)
    assert not truth.called[~np.eye(4, dtype=bool)].any()


def test_independent_decays_keep_their_own_rates():
    steps = np.diff([course.mean for course in independent.simulate(seeded(), kind="decay").data.courses], axis=1)
    assert np.ptp(steps[:, 1:] / steps[:, :-1], axis=(0, 1)).max() < 1e-6


@pytest.mark.parametrize(
    "options", [{"nodes": 1}, {"hidden": 2}, {"points": 1}, {"times": [0, 2, 1]}, {"remaining": 50}]
)
def test_bad_options_are_refused(options):
    with pytest.raises(InputError):
        random_linear.simulate(seeded(), **options)
