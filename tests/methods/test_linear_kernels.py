"""The propagator and the optimiser, against SciPy and finite differences."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.integrate import solve_ivp
from scipy.linalg import expm, expm_frechet

from netcourse.core.noise_law import learn_noise
from netcourse.methods.kernels.propagator import propagate
from netcourse.methods.linear.coordinates import Coordinates
from netcourse.methods.linear.problem import Layout

TIMES = np.array([0, 0.3, 0.6, 1.5, 4.0])


def run(rates, free, drive):
    nodes = len(rates)
    levels, derivatives = np.empty((len(TIMES), nodes)), np.empty((len(TIMES), nodes, rates.size + nodes))
    propagate(rates, TIMES, free, drive, levels, derivatives)
    return levels, derivatives


def decaying(rng, nodes):
    return rng.uniform(-1, 1, (nodes, nodes + 1)) - 2 * np.eye(nodes, nodes + 1)


@given(seed=st.integers(0, 1000), nodes=st.integers(1, 12), speed=st.sampled_from([1e-3, 1, 40]))
def test_levels_are_the_matrix_exponential(seed, nodes, speed):
    rng = np.random.default_rng(seed)
    rates, start = speed * decaying(rng, nodes), np.append(rng.random(nodes), 1)
    levels, _ = run(rates, np.ones(nodes, bool), np.tile(start, (len(TIMES), 1)))
    generator = np.vstack([rates, np.zeros(nodes + 1)])
    np.testing.assert_allclose(levels, [(expm(generator * t) @ start)[:nodes] for t in TIMES], rtol=1e-7, atol=1e-9)


@pytest.mark.parametrize("nodes", [3, 12, 22])
def test_derivatives_are_the_frechet_derivative_and_leaving_them_out_changes_no_level(nodes):
    rng = np.random.default_rng(nodes)
    rates, direction, start = decaying(rng, nodes), decaying(rng, nodes), np.append(rng.random(nodes), 1)
    free, drive = np.ones(nodes, bool), np.tile(start, (len(TIMES), 1))
    levels, derivatives = run(rates, free, drive)
    generator, change = (np.vstack([matrix, np.zeros(nodes + 1)]) for matrix in (rates, direction))
    expected = [(expm_frechet(generator * t, change * t)[1] @ start)[:nodes] for t in TIMES]
    np.testing.assert_allclose(derivatives[..., : rates.size] @ direction.ravel(), expected, rtol=1e-4, atol=1e-6)
    alone = np.empty(levels.shape)
    propagate(rates, TIMES, free, drive, alone, np.empty((*levels.shape, 0)))
    np.testing.assert_allclose(alone, levels)


def with_a_quadratic_input():
    """Node 1 is held to 1 + t - t² / 4."""
    ones = np.ones(len(TIMES))
    drive = np.column_stack([0.5 * ones, 1 + TIMES - TIMES**2 / 4, 2 * ones, ones, 1 - TIMES / 2, -ones / 2])
    return decaying(np.random.default_rng(0), 3), np.array([True, False, True]), drive


def test_a_held_node_drives_the_others_as_an_ode_solver_says():
    rates, free, drive = with_a_quadratic_input()
    solved = solve_ivp(
        lambda t, x: rates[free] @ [x[0], 1 + t - t**2 / 4, x[1], 1],
        (0, 4),
        [0.5, 2],
        t_eval=TIMES,
        rtol=1e-10,
        atol=1e-12,
    )
    np.testing.assert_allclose(run(rates, free, drive)[0][:, free], solved.y.T, atol=1e-8)


@pytest.mark.parametrize(("speed", "tolerance"), [(1, 1e-6), (20, 1e-3)])
def test_derivatives_match_finite_differences(speed, tolerance):
    rates, free, drive = with_a_quadratic_input()
    rates *= speed
    derivatives = run(rates, free, drive)[1][:, free]
    for index, step in enumerate(1e-4 * np.eye(rates.size + 3)):
        by_rate, by_start = step[: rates.size].reshape(rates.shape), np.append(step[rates.size :] * free, [0, 0, 0])
        up, down = (run(rates + sign * by_rate, free, drive + sign * by_start)[0] for sign in (1, -1))
        np.testing.assert_allclose(derivatives[:, :, index], (up - down)[:, free] / 2e-4, atol=tolerance / speed)


def test_speeds_and_ratios_invert_and_have_the_stated_slopes():
    rng = np.random.default_rng(0)
    coordinates, rates = Coordinates(Layout.of(np.ones((3, 4), bool), False), False, 0.3), decaying(rng, 3)
    parameters = coordinates.parameters(rates, rng.random(3))
    point = coordinates.point(parameters)
    np.testing.assert_allclose(point.rates, rates)
    up, down = (coordinates.point(parameters + sign * 1e-6 * np.eye(15)) for sign in (1, -1))
    slopes = coordinates.slopes(point, np.eye(12).reshape(12, 3, 4), np.zeros((12, 3)))
    np.testing.assert_allclose(slopes.T, (up.rates - down.rates).reshape(15, 12) / 2e-6, atol=1e-7)
    change = up.basal / up.speeds - down.basal / down.speeds
    np.testing.assert_allclose(coordinates.basal_slopes(point).T, change / 2e-6, atol=1e-7)


@pytest.mark.parametrize("law", [(0.1, 0), (0.02, 0.2), (0.1, 0.1)])
def test_the_noise_law_is_recovered(law):
    rng = np.random.default_rng(0)
    levels = rng.uniform(0, 2, (3000, 2))
    squares = (np.hypot(law[0], law[1] * levels) * rng.standard_normal(levels.shape)) ** 2
    np.testing.assert_allclose(learn_noise(levels, squares, np.ones(levels.shape))[:, 0], law, atol=0.02)
