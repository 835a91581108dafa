"""What `dlmra` and `dlmra-ml` both promise, then what is each one's own."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.integrate import solve_ivp

import netcourse
from benchmarks import scipy_baseline
from netcourse import InputError
from netcourse.core.courses import Course, TimeCourses
from netcourse.core.plugins import MODELS
from netcourse.evaluation.scores import score_network
from netcourse.models._noise import add_noise

both = pytest.mark.parametrize("method", ["dlmra", "dlmra-ml"])


def simulate(model="random-linear", seed=2, noise=0.0, repeats=1, **options):
    rng = np.random.default_rng(seed)
    data, truth = MODELS.load(model)(rng, **options)
    return add_noise(data, rng, noise, repeats=repeats), truth


def fit(data, method, **options):
    return netcourse.infer(data, method, **({"bootstrap": 40} if method == "dlmra" else {}) | options)


def rescaled(data, time, factors):
    return replace(
        data, courses=tuple(replace(c, times=c.times * time, values=c.values * factors) for c in data.courses)
    )


@both
@pytest.mark.parametrize("pretreated", [True, False])
def test_exact_data_with_uneven_times_and_gaps_gives_the_network(method, pretreated):
    data, truth = simulate(times=[0, 0.5, 1, 2, 4, 8], pretreated=pretreated)
    data.courses[1].values[0, 0, 1] = data.courses[0].values[0, 3, 2] = np.nan
    network = fit(data, method)
    for name in ("weight", "basal", "stimulus"):
        np.testing.assert_allclose(getattr(network, name), getattr(truth, name), atol=1e-4)
    assert network.called.all()


@both
def test_absent_edges_are_not_called_in_exact_data(method):
    data, truth = simulate("sparse-linear", nodes=5)
    np.testing.assert_array_equal(fit(data, method).called, truth.called)


@pytest.mark.parametrize(("method", "tolerance"), [("dlmra", 0.02), ("dlmra-ml", 1e-3)])
def test_a_stated_fraction_stands_in_for_an_unmeasured_knockdown(method, tolerance):
    data, truth = simulate(remaining=0.4, points=41)
    data = data.with_values([np.where(data.held(c), np.nan, c.values) for c in data.courses])
    np.testing.assert_allclose(fit(data, method).weight, truth.weight, atol=tolerance)
    unstated = tuple(replace(c, perturbed=dict.fromkeys(c.perturbed, np.nan)) for c in data.courses)
    with pytest.raises(InputError, match="remaining"):
        fit(replace(data, courses=unstated), method)


@both
def test_the_target_of_a_treatment_is_found(method):
    data, truth = simulate()
    times, effect = np.linspace(0, 6, 13), np.array([0, -0.7, 0])

    def rates(t, x):
        return truth.basal + truth.stimulus + truth.weight @ x + effect * (t >= 3)

    levels = solve_ivp(rates, (0, 6), data.courses[0].values[0, 0], t_eval=times, rtol=1e-10, atol=1e-12).y.T
    treated = Course("drug", times, levels[np.newaxis], treatments={"drug": times >= 3})
    network = fit(replace(data, courses=(*data.courses, treated)), method)
    np.testing.assert_allclose(network.dynamics.effects[0, :, 0], effect, atol=1e-4)


@both
@pytest.mark.parametrize(("name", "nodes", "number"), [("twonodeexample", 2, 1), ("threenodeexample", 3, 4)])
def test_the_authors_files_give_their_networks_in_any_units(public_data, method, name, nodes, number):
    data = netcourse.read(public_data / "dlmra_authors" / f"{name}.csv")
    truth = MODELS.load("dlmra-authors")(None, folder=public_data, nodes=nodes, network=number).truth
    for time, factors in (
        (1, np.ones(nodes)),
        (1e-3, np.geomspace(1e4, 1e-3, nodes)),
        (1e4, np.geomspace(1, 40, nodes)),
    ):
        weight = fit(rescaled(data, time, factors), method).weight
        np.testing.assert_allclose(weight * time * factors / factors[:, np.newaxis], truth.weight, atol=1e-3)


@both
@pytest.mark.parametrize("factors", [[1, 1, 1], [1e4, 1, 1e-3]])
def test_the_authors_cell_states_give_their_rates(public_data, method, factors):
    theirs = [[-0.5523, 0.0127, 0.0733], [0.4194, -0.0127, 0.6895], [0.1329, 0, -0.7628]]
    data, factors = netcourse.read(public_data / "dlmra_authors/threenodeexample_cellstate.csv"), np.array(factors)
    network = fit(rescaled(data, 1, factors), method)
    np.testing.assert_allclose(network.weight * factors / factors[:, np.newaxis], theirs, atol=0.01)
    assert network.diagnostics["model"] == "transitions" and not network.called[2, 1]


@pytest.mark.parametrize("seed", range(8))
def test_noisy_proportions_are_told_from_open_networks(seed):
    for model, options, expected in (("cell-states", {}, "transitions"), ("random-linear", {"nodes": 2}, "open")):
        data, _ = simulate(model, seed, noise=0.1, **options)
        assert fit(data, "dlmra", bootstrap=0).diagnostics["model"] == expected


@both
def test_a_source_that_never_moves_is_unidentified(method):
    data, _ = simulate(nodes=2)
    data = data.with_values([np.dstack([c.values, np.ones((1, 11))]) for c in data.courses])
    network = fit(replace(data, nodes=(*data.nodes, "x3")), method)
    assert (network.flag[:2, 2] == "unidentified").all() and (network.flag[:2, :2] == "").all()


@both
def test_too_many_nodes_are_refused(method):
    data = TimeCourses(tuple(f"g{i}" for i in range(99)), (Course("a", np.arange(3.0), np.ones((1, 3, 99))),))
    with pytest.raises(InputError, match="up to"):
        fit(data, method)


def test_dlmra_reaches_the_minimum_that_scipy_finds():
    data, _ = simulate(noise=0.1)
    weight, sse = scipy_baseline.fit(data, np.random.default_rng(0), starts=2)
    network = fit(data, "dlmra", bootstrap=0)
    assert network.diagnostics["sse"] == pytest.approx(sse, rel=1e-5)
    np.testing.assert_allclose(network.weight, weight, atol=0.02)
    assert not network.called.any() and np.isnan(network.lower).all() and (network.score > 0).all()


def test_dlmra_keeps_to_bounds_and_fixed_parameters():
    data, truth = simulate()
    limit = 0.5 * np.abs(truth.weight).max()
    network = fit(data, "dlmra", bounds=[-limit, limit], stimulated=["x1"], forbidden=[("x1", "x2")], details=True)
    assert np.abs(network.weight).max() == pytest.approx(limit)
    np.testing.assert_array_equal(network.flag == "bound", np.isclose(np.abs(network.weight), limit))
    assert network.weight[1, 0] == 0 and not network.stimulus[1:].any()
    assert min(start["sse"] for start in network.diagnostics["starts"]) == network.diagnostics["sse"]


@pytest.mark.parametrize("seed", range(5))
def test_dlmra_loses_nothing_by_stopping_slow_starts_early(seed):
    data = simulate(noise=0.2)[0]
    options = {"seed": seed, "bootstrap": 0, "start_weights": [-2, 2], "start_stimulus": [0, 2]}
    early, late = (netcourse.infer(data, "dlmra", details=details, **options) for details in (False, True))
    assert early.diagnostics["sse"] == pytest.approx(late.diagnostics["sse"], rel=1e-3)


def test_dlmra_counts_diverged_starts():
    network = fit(simulate()[0], "dlmra", start_weights=[-15, 15], starts=30)
    assert 0 < network.diagnostics["diverged"] < 30


@pytest.mark.parametrize("loop", range(1, 17))
def test_dlmra_with_the_screen_signs_every_exact_loop(loop):
    data, truth = simulate("feed-forward-loop", loop=loop)
    network = fit(data, "dlmra", bootstrap=0, screen=0.01, stimulated=["x1"])
    np.testing.assert_array_equal(np.sign(network.weight), truth.weight)


@pytest.mark.parametrize(
    "option", [{"starts": 0}, {"bootstrap": -1}, {"bounds": [1, 0]}, {"model": "x"}, {"errors": "x"}, {"degree": 0}]
)
def test_dlmra_refuses_bad_options(option):
    with pytest.raises(InputError):
        fit(simulate()[0], "dlmra", **option)


def test_ml_is_exact_under_partial_inhibition():
    data, truth = simulate(remaining=0.5)
    np.testing.assert_allclose(fit(data, "dlmra-ml").weight, truth.weight, atol=1e-3)


def test_ml_does_not_depend_on_units():
    data, factors = simulate(noise=0.15, remaining=0.3)[0], np.array([1e-3, 7, 1e4])
    plain, scaled = fit(data, "dlmra-ml"), fit(rescaled(data, 60, factors), "dlmra-ml")
    np.testing.assert_allclose(scaled.weight * 60 * factors / factors[:, np.newaxis], plain.weight, atol=1e-3)
    np.testing.assert_array_equal(scaled.called, plain.called)


@pytest.mark.parametrize(("pretreated", "start"), [(True, "at rest"), (False, "as the vehicle")])
def test_ml_finds_how_experiments_start(pretreated, start):
    starts = fit(simulate(noise=0.03, pretreated=pretreated)[0], "dlmra-ml").diagnostics["starts"]
    assert {how for name, how in starts.items() if name != "vehicle"} == {start}


def test_ml_uses_what_is_known():
    data, _ = simulate("feed-forward-loop", noise=0.2, loop=1)
    plain = fit(data, "dlmra-ml")
    told = fit(data, "dlmra-ml", regulators=["x1", "x2"], required=[("x3", "x1")], forbidden=[("x1", "x2")])
    assert told.score[0, 2] == pytest.approx(1) and told.called[0, 2]
    assert not told.weight[1, [0, 2]].any() and (told.flag[1, [0, 2]] == "forbidden").all()
    assert fit(data, "dlmra-ml", likely=[("x2", "x1")]).score[0, 1] > plain.score[0, 1]


def test_ml_finds_a_sparse_network_in_levels_and_in_log_ratios():
    data, truth = simulate("sparse-linear", noise=0.05, nodes=8)
    centred = data.with_values([c.values - data.courses[0].values[:, :1] for c in data.courses])
    for version in (data, replace(centred, scale="log")):
        scores = score_network(fit(version, "dlmra-ml"), truth)
        assert scores["aupr"] > 0.9 and scores["null_called"] < 0.05


def test_ml_calls_few_false_edges_when_the_model_is_wrong():
    loops = (simulate("feed-forward-loop", loop, noise=0.02, repeats=3, loop=loop) for loop in range(1, 17, 2))
    assert np.mean([score_network(fit(data, "dlmra-ml"), truth)["null_called"] for data, truth in loops]) < 0.1


@pytest.mark.slow
def test_ml_finds_a_network_that_needs_a_shortlist():
    data, truth = simulate("sparse-linear", noise=0.1, nodes=25)
    assert score_network(fit(data, "dlmra-ml"), truth)["aupr"] > 0.85
