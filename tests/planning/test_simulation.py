from dataclasses import dataclass, replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.integrate import solve_ivp
from scipy.linalg import expm
from tests.planning.made import TIMES, random_sigmoid, study

from netcourse.core.design import Intervention, Protocol, Track
from netcourse.core.integration.linear import integrated_exponential
from netcourse.core.integration.simulate import simulate
from netcourse.core.integration.start import first_state
from netcourse.core.prediction.draws import band, thinned
from netcourse.models import random_linear
from netcourse.models._linear import linear_course, linear_system


@dataclass(frozen=True)
class Saturating:
    """x' = 2 + u - x and y' = speed (x² / (1 + x²) - y) + growth y²."""

    speed: np.ndarray
    growth: np.ndarray
    initial: np.ndarray
    noise: np.ndarray

    def rates(self, states, doses, stimulated=True):
        x, y = states.T
        return np.column_stack([2 + doses.sum() - x, self.speed * (x**2 / (1 + x**2) - y) + self.growth * y**2])

    def jacobians(self, states):
        x, y = states.T
        rows = [[-np.ones_like(x), 0 * x], [self.speed * 2 * x / (1 + x**2) ** 2, 2 * self.growth * y - self.speed]]
        return np.moveaxis(np.array(rows), 2, 0)


def saturating(speeds, growth=0.0):
    speeds = np.array(speeds, float)
    return Saturating(speeds, growth + 0 * speeds, np.tile([1, 0.5], (len(speeds), 1)), np.zeros((2, 2)))


@given(st.integers(0, 10**6), st.floats(1e-3, 30))
def test_the_integrated_exponential_matches_scipy(seed, duration):
    matrix = np.random.default_rng(seed).normal(size=(4, 4)) - 2 * np.eye(4)
    block = np.block([[matrix, np.eye(4)], [np.zeros((4, 8))]])
    expected = expm(duration * block)[:4, 4:]
    np.testing.assert_allclose(integrated_exponential(matrix[None], duration)[0], expected, rtol=1e-7, atol=1e-9)


@given(st.integers(0, 10**6), st.floats(0, 1), st.booleans())
def test_a_double_inhibition_matches_the_exact_simulator(seed, left, pretreated):
    system = random_linear.simulate(np.random.default_rng(seed), nodes=4)[1].dynamics
    data, protocol = study("abcd"), Protocol(knockdowns=(Intervention("a", left), Intervention("c", 0.3)))
    levels = simulate(system, data, protocol, TIMES, first_state(system, data, protocol, 0, pretreated))
    np.testing.assert_allclose(levels[0], linear_course(system, TIMES, {0: left, 2: 0.3}, pretreated), atol=1e-7)


def test_a_node_that_follows_a_ramp_drives_another_as_the_closed_form_says():
    system = linear_system(np.array([[-1, 0], [1, -1.0]]), np.zeros(2), np.zeros(2))
    levels = simulate(system, study("xy"), Protocol(tracks=(Track("x", np.nan, *np.array([[0, 5.0]] * 2)),)), TIMES)
    np.testing.assert_allclose(levels[0].T, [TIMES, TIMES - 1 + np.exp(-TIMES)], atol=1e-9)


def test_nonlinear_draws_match_scipy_however_stiff():
    speeds = [0.5, 30, 1e4, 1e9]
    protocol = Protocol(knockdowns=(Intervention("x", 0.4),), inputs=(Intervention("u", 1),))
    levels = simulate(saturating(speeds), study("xy", "u"), protocol, TIMES)
    for speed, found in zip(speeds, levels, strict=True):

        def rate(time, y, speed=speed):
            x = 0.4 * (3 - 2 * np.exp(-time))
            return speed * (x**2 / (1 + x**2) - y)

        expected = solve_ivp(rate, (0, 5), [0.5], "Radau", TIMES, rtol=1e-7, atol=1e-9, max_step=0.05).y[0]
        np.testing.assert_allclose(found[:, 1], expected, atol=1e-3)


def test_a_nonlinear_system_settles_under_pretreatment():
    protocol = Protocol(knockdowns=(Intervention("x", 0.5),))
    np.testing.assert_allclose(first_state(saturating([3]), study("xy"), protocol, 0, pretreated=True), [[0.5, 0.2]])


def test_a_draw_that_blows_up_spoils_no_other():
    levels = simulate(saturating([1, 1], growth=np.array([0, 50])), study("xy"), Protocol(), TIMES)
    assert np.isnan(levels[1, -1]).all()
    np.testing.assert_allclose(levels[0], simulate(saturating([1]), study("xy"), Protocol(), TIMES)[0], rtol=1e-12)


def test_an_overflowing_linear_draw_is_given_up():
    system = linear_system(500 * np.eye(2), np.ones(2), np.ones(2))
    assert np.isnan(simulate(system, study("xy"), Protocol(), TIMES)[0, -1]).all()


@pytest.mark.parametrize("draws", [19, 99, 200])
def test_a_band_holds_its_share_of_further_draws(draws):
    rng = np.random.default_rng(draws)
    lower, upper = band(rng.random((1 + draws, 4000)))
    assert np.mean(upper - lower) == pytest.approx(0.9, abs=0.005)


def test_thinning_keeps_the_point_estimate_and_the_noise(known_fit):
    dynamics = known_fit(draws=1).dynamics
    fewer = thinned(dynamics, 0)
    np.testing.assert_array_equal(fewer.weights, dynamics.weights[:1])
    np.testing.assert_array_equal(fewer.noise, dynamics.noise)


@pytest.mark.parametrize(
    ("speed", "lag", "scale"), [(1, 0.3, "linear"), (1, 0, "log"), (300, 0.5, "log"), (1, 1e-3, "linear")]
)
def test_the_compiled_sigmoid_model_matches_its_equations_in_scipy(speed, lag, scale):
    model = random_sigmoid(np.random.default_rng(speed), speed, lag)
    protocol = Protocol("B", blocks=(Intervention("b", 0.4),), inputs=(Intervention("u", 2, 0.3, 3),))
    levels = simulate(model, study("abc", "u", "AB", scale), protocol, TIMES)[0]
    baseline, weights = model.baseline[1], np.where(model.scope[0] == 0, 0, model.weights[0])

    def blocked(time, x):
        left = np.array([1 - 0.9 * 2 / 3 * (0.3 <= time < 3), 0.4, 1])
        return x + np.log2(left) if scale == "log" else x * left

    def rates(time, state):
        x, delayed = state[:3], state[3:] if lag else blocked(time, state[:3])
        bent = np.arcsinh((np.where(np.eye(3), x, delayed) - baseline - model.origin) / model.knee) - model.centre
        terms = weights * np.column_stack([bent, np.full(3, 2 / 3 * (0.3 <= time < 3))])
        pairs = sum(terms[:, a] * terms[:, b] for a in range(4) for b in range(a))
        gate = 1 / (1 + np.exp(-model.bias[0] - terms.sum(axis=1) - model.synergy[0] * pairs))
        aim = model.low[0] + model.span[0] * gate + baseline + model.drive[1, int(time >= 1.3)]
        return np.append(model.decay[0] * (aim - x), (blocked(time, x) - delayed) / (lag or 1))

    start = model.initial[0] + baseline
    expected = solve_ivp(rates, (0, 5), np.append(start, blocked(0, start)), "LSODA", TIMES, rtol=1e-8, max_step=0.05)
    np.testing.assert_allclose(levels, expected.y[:3].T, atol=3e-3)


def test_a_pretreated_start_has_the_vehicles_rates():
    model = replace(random_sigmoid(np.random.default_rng(0), lag=0), drive=np.zeros((1, 2, 1)))
    data, times = replace(study("abc", "u", "AB"), targets={"u": ("a",)}), np.array([0, 60.0])
    rested = replace(model, initial=simulate(model, data, Protocol("A"), times)[:, -1] - model.baseline[0])
    drug = Protocol("A", inputs=(Intervention("u", 6),))
    settled = simulate(rested, data, drug, times)[:, -1]
    np.testing.assert_allclose(first_state(rested, data, drug, 0, pretreated=True), settled, atol=3e-3)
    assert np.abs(settled - first_state(rested, data, drug, 0, pretreated=False)).max() > 0.05
