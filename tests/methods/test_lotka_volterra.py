"""Communities: the rate law against SciPy, the filter against finite differences, and fits against the truth."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.integrate import solve_ivp

import netcourse
from netcourse import InputError
from netcourse.core.community_dynamics import CommunityDynamics
from netcourse.core.courses import Course, TimeCourses
from netcourse.core.design import Protocol
from netcourse.core.integration.simulate import simulate
from netcourse.core.resampling import swapped
from netcourse.evaluation.measured import calls
from netcourse.evaluation.scores import aligned, score_network
from netcourse.io.record import load, save
from netcourse.methods.community.census import Census
from netcourse.methods.community.filtering import Noise, filtered
from netcourse.models import community, sparse_sigmoid
from netcourse.models._noise import add_noise


def cultures(seed, noise=0.1, **options):
    rng = np.random.default_rng(seed)
    exact, truth = community.simulate(rng, **{"nodes": 5} | options)
    return add_noise(exact, rng, noise), truth


def fit(data, **options):
    return netcourse.infer(data, "lotka-volterra", checks=False, **options)


def some_dynamics(shares):
    rng = np.random.default_rng(0)
    return CommunityDynamics(
        interactions=rng.uniform(-0.5, 0.3, (1, 3, 3)) - np.eye(3),
        growth=rng.uniform(0.5, 1, (1, 3)),
        effects=np.zeros((1, 3, 0)),
        arrivals=np.array([[0.01], [0], [0]]),
        shares=np.array(shares),
        initial=np.array([[0.1, 0.3, 0.6]]),
        noise=np.full((2, 3), 0.01),
    )


def simulated(dynamics, times):
    return simulate(dynamics, TimeCourses(("a", "b", "c"), ()), Protocol(), times)


@pytest.mark.parametrize("shares", [False, True])
def test_courses_and_formulas_obey_the_equations(shares):
    dynamics, times = some_dynamics(shares), np.linspace(0, 6, 7)

    def rates(_, x):
        change = x * (dynamics.growth[0] + dynamics.interactions[0] @ x) + [0.01, 0, 0]
        return change - shares * x * change.sum()

    start = dynamics.initial[0]
    expected = solve_ivp(rates, (0, 6), start, t_eval=times, rtol=1e-9, atol=1e-12).y.T
    np.testing.assert_allclose(simulated(dynamics, times)[0], expected, atol=2e-3)
    formulas = dynamics.formulas("abc", [])
    np.testing.assert_allclose([eval(each, dict(zip("abc", start, strict=True))) for each in formulas], rates(0, start))
    up, down = (dynamics.rates(start + sign * 1e-6 * np.eye(3), np.zeros(0)) for sign in (1, -1))
    np.testing.assert_allclose(dynamics.jacobians(dynamics.initial)[0], (up - down).T / 2e-6, atol=1e-7)


@pytest.mark.parametrize("shares", [False, True])
def test_one_step_of_the_filter_finds_rates_that_are_slightly_off(shares):
    true, times = some_dynamics(shares), np.linspace(0, 6, 13)
    census = Census.of(TimeCourses(("a", "b", "c"), (Course("one", times, simulated(true, times)),)))
    change = np.random.default_rng(1).normal(0, 0.02, (3, 4))
    off = replace(true, interactions=true.interactions + change[:, :3], growth=true.growth + change[:, 3])
    gram, change = filtered(census, off, Noise.first(census)).gram, change.ravel()
    assert census.shares == shares
    assert gram[-1, -1] + 2 * gram[-1, :-1] @ change + change @ gram[:-1, :-1] @ change < 0.01 * gram[-1, -1]


def test_interactions_are_found_and_the_sure_ones_are_true():
    scores = [score_network(fit(data), truth) for data, truth in map(cultures, range(5))]
    assert np.mean([each["f"] for each in scores]) > 0.85
    assert sum(each["confident_true"] for each in scores) >= 0.95 * sum(each["confident"] for each in scores)


def test_species_that_only_share_a_trend_get_hardly_a_call():
    data = swapped(cultures(0, absent=0)[0], np.random.default_rng(0))
    assert calls(fit(data)) <= 2


def test_the_units_of_species_and_of_time_change_no_call():
    data, _ = cultures(1)
    courses = (replace(c, times=24 * c.times, values=c.values * [1e-9, 1, 1e3, 1, 1]) for c in data.courses)
    plain, other = fit(data), fit(replace(data, courses=tuple(courses)))
    np.testing.assert_allclose(other.score, plain.score, atol=0.02)
    np.testing.assert_allclose(24 * other.weight.diagonal(), plain.weight.diagonal(), rtol=0.01)


def test_an_absent_species_stays_absent_and_a_stored_fit_predicts_the_same(tmp_path):
    data, _ = cultures(2)
    save(network := fit(data), tmp_path / "fit.npz")
    course = next(course for course in data.courses if not course.mean[0].all())
    replayed = load(tmp_path / "fit.npz").model.replay(course)
    np.testing.assert_array_equal(replayed, network.model.replay(course))
    assert not network.model.alone.replay(course)[course.mean == 0].any()
    assert np.median(np.abs(np.log(replayed[course.mean > 0] / course.mean[course.mean > 0]))) < 0.2


def test_a_species_that_a_treatment_brings_in_arrives_with_it():
    times, rng = np.arange(14.0), np.random.default_rng(0)

    def mouse(day):
        logistic = 1 / (1 + 99 * np.exp(-1.5 * np.array([times, times - day - 1]).T))
        logistic[times <= day, 1] = 0
        values = logistic * rng.lognormal(0, 0.05, (1, *logistic.shape))
        return Course(f"infected on day {day}", times, values, treatments={"infection": 1.0 * (times == day)})

    network = fit(TimeCourses(("host", "pathogen"), tuple(map(mouse, (4, 5, 6)))))
    table = network.predict(treat="infection", during={"infection": (2, 3)}, times=[1, 12]).table
    np.testing.assert_allclose(table.query("node == 'pathogen'")["value"], [0, 1], atol=0.15)


def test_no_edge_from_shares_is_certain():
    network = fit(cultures(0, noise=0, shares=True)[0])
    assert network.diagnostics["model"] == "shares" and 0.8 < network.score.max() < 0.9


def test_auto_takes_the_law_that_predicts():
    data, truth = cultures(3)
    network = netcourse.infer(data)
    assert network.diagnostics["method"] == "lotka-volterra" and len(network.checks) == 4
    rival = netcourse.infer(data, "bayes", checks=False)
    chosen, other = (score_network(each, aligned(truth, each.names))["aupr"] for each in (network, rival))
    assert chosen > other
    rng = np.random.default_rng(0)
    genes = sparse_sigmoid.simulate(rng, nodes=5).data
    wide = add_noise(genes.with_values([course.values**3 for course in genes.courses]), rng, 0.1)
    assert netcourse.methods.lotka_volterra.may_suit(wide)
    assert netcourse.infer(wide, checks=False).diagnostics["method"] == "bayes"


def test_logarithms_are_refused():
    with pytest.raises(InputError, match="needs abundances"):
        fit(cultures(0)[0].on_scale("log"))
