from dataclasses import dataclass

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.integrate import solve_ivp
from scipy.linalg import expm

from netcourse.models import random_linear
from netcourse.models._linear import linear_course, linear_system
from netcourse.planning.draws import band, thinned
from netcourse.planning.integration import integrated_exponential
from netcourse.planning.simulation import Conditions, first_state, simulate

TIMES = np.array([0, 0.1, 0.5, 2, 5.0])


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
    conditions = Conditions.free(TIMES, 4, 0)
    conditions.inhibit(0, left)
    conditions.inhibit(2, 0.3)
    levels = simulate(system, conditions, first_state(system, conditions, pretreated))
    np.testing.assert_allclose(levels[0], linear_course(system, TIMES, {0: left, 2: 0.3}, pretreated), atol=1e-7)


def test_a_node_that_follows_a_ramp_drives_another_as_the_closed_form_says():
    system = linear_system(np.array([[-1, 0], [1, -1.0]]), np.zeros(2), np.zeros(2))
    conditions = Conditions.free(TIMES, 2, 0)
    conditions.follow(0, np.array([0, 5.0]), np.array([0, 5.0]))
    np.testing.assert_allclose(simulate(system, conditions)[0].T, [TIMES, TIMES - 1 + np.exp(-TIMES)], atol=1e-9)


def test_nonlinear_draws_match_scipy_however_stiff():
    speeds = [0.5, 30, 1e4, 1e9]
    conditions = Conditions.free(TIMES, 2, 1)
    conditions.doses[:] = 1
    conditions.inhibit(0, 0.4)
    levels = simulate(saturating(speeds), conditions)
    for speed, found in zip(speeds, levels, strict=True):

        def rate(time, y, speed=speed):
            x = 0.4 * (3 - 2 * np.exp(-time))
            return speed * (x**2 / (1 + x**2) - y)

        expected = solve_ivp(rate, (0, 5), [0.5], "Radau", TIMES, rtol=1e-7, atol=1e-9, max_step=0.05).y[0]
        np.testing.assert_allclose(found[:, 1], expected, atol=1e-3)


def test_a_nonlinear_system_settles_under_pretreatment():
    conditions = Conditions.free(TIMES, 2, 0)
    conditions.inhibit(0, 0.5)
    np.testing.assert_allclose(first_state(saturating([3]), conditions, pretreated=True), [[0.5, 0.2]])


def test_a_draw_that_blows_up_spoils_no_other():
    conditions = Conditions.free(TIMES, 2, 0)
    levels = simulate(saturating([1, 1], growth=np.array([0, 50])), conditions)
    assert np.isnan(levels[1, -1]).all()
    np.testing.assert_allclose(levels[0], simulate(saturating([1]), conditions)[0], rtol=1e-12)


def test_an_overflowing_linear_draw_is_given_up():
    system = linear_system(500 * np.eye(2), np.ones(2), np.ones(2))
    assert np.isnan(simulate(system, Conditions.free(TIMES, 2, 0))[0, -1]).all()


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
