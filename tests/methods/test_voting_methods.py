"""Paper B's five methods."""

from dataclasses import replace

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats
from scipy.linalg import expm
from sklearn.cross_decomposition import PLSRegression

import netcourse
from netcourse import Course, InputError, TimeCourses
from netcourse.methods._knockout_noise import knockout_network
from netcourse.methods._mutual_information import GRID, mutual_information, plug_in_bandwidth
from netcourse.methods._pls import partial_least_squares, prune
from netcourse.methods._series import prepare, slope_regression
from netcourse.methods.pls_bartlett import bartlett
from netcourse.methods.td_aracne import drop_indirect
from netcourse.models import netsim
from netcourse.models._noise import add_noise

FIVE = ["stepwise", "pls-broken-stick", "pls-bartlett", "tsni-integral", "td-aracne"]


def as_data(times, *levels, scale="linear"):
    courses = tuple(Course(str(number), times, values[np.newaxis]) for number, values in enumerate(levels))
    return TimeCourses(tuple(f"x{node + 1}" for node in range(levels[0].shape[1])), courses, scale)


def followers(courses=5):
    """x1 and x3 wander. x2 follows x1, and x4 follows the opposite of x3, a sample later."""
    rng = np.random.default_rng(0)
    levels = rng.standard_normal((courses, 150, 4))
    levels[:, 1:, 1::2] = [1, -1] * levels[:, :-1, ::2] + 0.1 * levels[:, 1:, 1::2]
    levels[:, :2] = [[0, 0, 0, 0], [1, 0, 1, 0]]
    return as_data(np.arange(150.0), *np.exp(0.3 * levels))


def noisy_netsim(seed, **options):
    rng = np.random.default_rng(seed)
    return add_noise(netsim.simulate(rng, **options).data, rng, 0.05)


def between_nodes(matrix):
    return matrix * ~np.eye(len(matrix), dtype=bool)


@pytest.mark.parametrize("method", ["stepwise", "pls-broken-stick", "pls-bartlett", "td-aracne"])
def test_followers_are_found_in_the_right_direction(method):
    network = netcourse.infer(followers(), method)
    assert np.argwhere(between_nodes(network.called)).tolist() == [[1, 0], [3, 2]]
    assert np.isnan(network.weight).all() or network.weight[1, 0] > 0 > network.weight[3, 2]


@pytest.mark.parametrize("method", ["stepwise", "tsni-integral"])
def test_a_chain_is_found_with_its_weights(method):
    weights, times = np.array([[-0.3, 0, 0], [2, -1, 0], [0, -1.5, -2.5]]), np.linspace(0, 4, 400)
    starts = np.random.default_rng(0).standard_normal((5, 3))
    data = as_data(times, *(expm(times[:, None, None] * weights) @ start + 5 for start in starts), scale="log")
    network = netcourse.infer(data, method)
    np.testing.assert_allclose(network.weight, weights, atol=0.05)
    assert network.called[1, 0] and network.called[2, 1] and not np.triu(network.called, 1).any()


@pytest.mark.parametrize(("samples", "components"), [(30, 1), (30, 4), (30, 8), (6, 3)])
def test_pls_matches_scikit_learn(samples, components):
    rng = np.random.default_rng(components)
    x = stats.zscore(rng.standard_normal((samples, 8)) @ rng.standard_normal((8, 8)))
    y = stats.zscore(x[:, :3] + rng.standard_normal((samples, 3)))
    for response, coefficient, vip in zip(y.T, *partial_least_squares(x, y, lambda _: components), strict=True):
        model = PLSRegression(components, scale=False).fit(x, response)
        explained = model.y_loadings_[0] ** 2 * (model.x_scores_**2).sum(axis=0)
        np.testing.assert_allclose(coefficient, model.coef_[0], atol=1e-9)
        np.testing.assert_allclose(vip**2, 8 * model.x_weights_**2 @ explained / explained.sum(), atol=1e-9)


def test_pruning_is_by_vip_and_then_by_quantile():
    coefficient, vip = np.random.default_rng(0).standard_normal((2, 7, 7))
    size, quantiles = np.abs(coefficient) * (vip >= -0.5), np.linspace(0, 1, 11)
    expected = [(size > 0) & (size >= np.quantile(size, quantile)) for quantile in quantiles]
    np.testing.assert_array_equal(prune(coefficient, vip, -0.5, quantiles), expected)


def test_bartlett_rejects_equal_eigenvalues_one_time_in_twenty():
    samples = np.random.default_rng(0).standard_normal((1000, 40, 5))
    rejected = [bartlett(np.linalg.eigvalsh(np.cov(sample.T))[::-1], 5, 40) > 0 for sample in samples]
    assert 0.03 < np.mean(rejected) < 0.07


@pytest.mark.parametrize("seed", range(3))
def test_stepwise_ends_where_no_term_can_enter_or_leave(seed):
    data = noisy_netsim(seed, nodes=6, points=25)
    series = prepare(data, data.courses[0])
    predictors, slopes, _ = slope_regression(series)
    network = netcourse.infer(data, "stepwise", p_enter=0.1)
    for slope, called, weight, unit in zip(slopes.T, network.called, network.weight, series.unit, strict=True):

        def fit(terms, slope=slope):
            return sm.OLS(slope, np.column_stack([np.ones(len(slope)), predictors[:, terms]])).fit()

        chosen = np.flatnonzero(called).tolist()
        np.testing.assert_allclose((weight * series.unit / unit)[chosen], fit(chosen).params[1:])
        assert (fit(chosen).pvalues[1:] <= 0.2).all()
        assert all(fit([*chosen, other]).pvalues[-1] >= 0.1 for other in np.flatnonzero(~called))


@pytest.mark.parametrize("spread", [3.0, 0.3], ids=["factored", "narrow"])
def test_mutual_information_matches_a_plain_kernel_density(spread):
    rng = np.random.default_rng(1)
    first = rng.integers(11, size=40)
    pair = np.array([first, np.clip(first + spread * rng.standard_normal(40), 0, 10).round()], np.int64)
    bandwidth = plug_in_bandwidth(pair, np.array([np.bincount(row, minlength=11) for row in pair]))
    points = pair.T / bandwidth
    grids = np.linspace(points.min(axis=0) - 1.5, points.max(axis=0) + 1.5, GRID).T
    offsets = np.stack(np.meshgrid(*grids, indexing="ij"), axis=-1)[:, :, np.newaxis] - points
    joint = stats.multivariate_normal(cov=np.corrcoef(pair)).pdf(offsets).sum(axis=2)
    margins = [stats.norm.pdf(grid[:, np.newaxis] - row).sum(axis=1) for grid, row in zip(grids, points.T, strict=True)]
    expected = stats.entropy(joint.ravel(), np.outer(*margins).ravel(), base=2)
    assert mutual_information(pair[:1], pair[1:], 11, np.ones((1, 1), bool)) == pytest.approx(expected, abs=1e-3)


def test_the_plug_in_bandwidth_of_normal_data_is_near_the_optimum():
    binned = np.random.default_rng(0).normal(50, 10, (1, 4000)).round().astype(np.int64)
    bandwidth = plug_in_bandwidth(binned, np.bincount(binned[0], minlength=100)[np.newaxis])
    assert bandwidth == pytest.approx(10 * (4 / (3 * 4000)) ** 0.2, rel=0.1)


def test_the_weak_side_of_a_triangle_and_the_weak_direction_are_dropped():
    information = np.array([[0, 1, 0.8], [0.9, 0, 1], [0, 0, 0]])
    assert np.argwhere(drop_indirect(information, 0.15)).tolist() == [[0, 1], [1, 2]]
    assert drop_indirect(information, 0.25)[0, 2]


def test_the_shuffled_null_finds_followers_too():
    network = netcourse.infer(followers(2), "td-aracne", null="bootstrap", deviations=6)
    assert np.argwhere(network.called).tolist() == [[1, 0], [3, 2]]


@pytest.mark.parametrize("method", FIVE)
def test_courses_vote_and_units_do_not_matter(method):
    data, units = noisy_netsim(0, nodes=6, courses=5, points=20), 2.0 ** np.arange(-9, 9, 3)
    votes = sum(netcourse.infer(replace(data, courses=(course,)), method).called.astype(int) for course in data.courses)
    network = netcourse.infer(data, method, quorum=0.4)
    np.testing.assert_array_equal(network.called, votes >= 2)
    rescaled = netcourse.infer(data.with_values([units * course.values for course in data.courses]), method, quorum=0.4)
    np.testing.assert_array_equal(rescaled.called, network.called)
    np.testing.assert_allclose(rescaled.weight, network.weight * units[:, np.newaxis] / units, rtol=1e-6)


def test_a_course_abstains_on_the_node_that_it_perturbs():
    data = followers(2)
    held = replace(data, courses=(data.courses[0], replace(data.courses[1], perturbed={"x2": 0.5})))
    assert netcourse.infer(held, "stepwise", quorum=1).called[1, 0]
    assert set(netcourse.infer(replace(held, courses=held.courses[1:]), "stepwise").flag[1]) == {"unidentified"}


def test_a_treatment_is_not_mistaken_for_an_edge():
    acting, rng = np.arange(200) < 100, np.random.default_rng(0)
    levels = np.append(0, 5.0 * acting[:-1])[:, np.newaxis] + rng.standard_normal((200, 2))
    data = as_data(np.arange(200.0), levels, scale="log")
    told = replace(data, courses=(replace(data.courses[0], treatments={"drug": acting}),))
    assert between_nodes(netcourse.infer(data, "stepwise").called).any()
    assert not between_nodes(netcourse.infer(told, "stepwise").called).any()


@pytest.mark.parametrize(
    ("method", "option", "value"),
    [
        ("stepwise", "p_remove", 0.001),
        ("stepwise", "quorum", 3),
        ("pls-bartlett", "quantile", "half"),
        ("pls-broken-stick", "vip", np.nan),
        ("tsni-integral", "restk", 2.5),
        ("td-aracne", "bins", 2),
        ("td-aracne", "null", "none"),
    ],
)
def test_a_bad_option_is_refused_by_name(method, option, value):
    with pytest.raises(InputError, match=option):
        netcourse.infer(followers(1), method, **{option: value})


@pytest.mark.parametrize("method", FIVE)
def test_too_many_nodes_are_refused(method):
    with pytest.raises(InputError, match="not 2001"):
        netcourse.infer(as_data(np.arange(5.0), np.ones((5, 2001))), method)


def test_the_noise_model_finds_what_a_knockout_moves():
    rng = np.random.default_rng(0)
    knockouts = (1 + rng.uniform(-0.05, 0.05, (10, 10))) * ~np.eye(10, dtype=bool)
    knockouts[0, 1], knockouts[2, 5] = 0.4, 1.5
    network = knockout_network(list("abcdefghij"), np.ones(10), knockouts)
    assert np.argwhere(network.called).tolist() == [[1, 0], [5, 2]]
    assert network.weight[1, 0] > 0 > network.weight[5, 2]
