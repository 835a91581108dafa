"""The kernels of bayes, against Gaussian algebra and SciPy."""

import numpy as np
import pytest
from scipy.integrate import solve_ivp
from scipy.optimize import minimize
from scipy.special import expit
from scipy.stats import multivariate_normal

from netcourse.methods.kernels.kalman import Relaxation, run_filter, smooth
from netcourse.methods.kernels.sigmoid import SHARED, Target, screen
from netcourse.methods.sparse.search import fit_laws

POINTS = 40
STEPS = np.append(np.random.default_rng(0).uniform(0.2, 1, POINTS - 1), 0)
TRUE = np.array([-0.5, 0.1, 0.9, 0.3, 0.2, 3.0, -2.0])


@pytest.mark.parametrize("seed", range(3))
def test_the_filter_and_the_smoother_condition_the_joint_gaussian(seed):
    rng = np.random.default_rng(seed)
    measured, level, jitter, doubt, goal = rng.uniform(0.1, 1, (5, POINTS))
    seen, rate, (a, b, c, d) = rng.random(POINTS) < 0.7, 0.6, rng.uniform(0.05, 0.3, 4)
    node = Relaxation(STEPS, measured, 1.0 * seen, 0 * goal, level, jitter, doubt, goal, rate, 0.4, 0.2)

    times = np.append(0, STEPS[:-1].cumsum())
    carry, kept = np.tril(np.exp(-rate * (times[:, None] - times))), np.exp(-rate * STEPS)
    mean = carry @ np.append(0.4, (goal * (1 - kept))[:-1])
    shocks = np.append(0.2, ((c**2 * jitter + d**2 * doubt) * (1 - kept**2) / (2 * rate))[:-1])
    prior = carry * shocks @ carry.T
    total = (prior + np.diag(a**2 + (b * level) ** 2))[seen][:, seen]
    gain = prior[:, seen] @ np.linalg.inv(total)

    filtered, (path, variance, foreseen) = np.empty((4, POINTS)), np.empty((3, POINTS))
    cost = run_filter(node, np.log([a, b, c, d]), filtered)
    smooth(node, filtered, path, variance, foreseen)
    expected = -2 * multivariate_normal(mean[seen], total).logpdf(measured[seen]) - seen.sum() * np.log(2 * np.pi)
    assert cost == pytest.approx(expected)
    assert path == pytest.approx(mean + gain @ (measured - mean)[seen])
    assert variance == pytest.approx((prior - gain @ prior[seen]).diagonal())


def course(parameters, inputs):
    log_rate, low, high, bias, synergy, *weights = parameters
    first, second = np.array(weights)[:, None] * inputs[:2]
    goals, levels = low + (high - low) * expit(bias + first + second + synergy * first * second), [0.5]
    for goal, step in zip(goals, STEPS[:-1], strict=False):
        levels.append(goal + (levels[-1] - goal) * np.exp(-np.exp(log_rate) * step))
    return np.array(levels)


@pytest.fixture
def target():
    rng = np.random.default_rng(1)
    inputs = rng.uniform(-0.5, 0.5, (6, POINTS))
    measured = course(TRUE, inputs) + 0.01 * rng.standard_normal(POINTS)
    centre, spread = np.array([0, 0, 1, 0, 0.0]), np.append([1, 0.2, 0.4, 2, 0.5], np.full(6, 5))
    return Target(STEPS, measured, np.zeros(POINTS), np.full(POINTS, 100.0), 0.5, inputs, centre, spread, 1.0)


def test_the_reference_course_solves_the_rate_law(target):
    first, second = TRUE[SHARED:] * target.inputs[:2, 0]
    goal = 0.1 + 0.8 * expit(0.3 + first + second + 0.2 * first * second)
    solved = solve_ivp(lambda _, x: np.exp(-0.5) * (goal - x), (0, STEPS[0]), [0.5], rtol=1e-10, atol=1e-12)
    assert course(TRUE, target.inputs)[1] == pytest.approx(solved.y[0, -1])


def test_a_rate_law_is_fitted_to_the_mode_that_scipy_finds(target):
    def cost(parameters):
        squares = np.sum((100 * (target.measured - course(parameters, target.inputs))) ** 2)
        prior = np.sum(((parameters - np.append(target.centre, [0, 0])) / target.spread[:7]) ** 2)
        return (6 + POINTS) * np.log(6 + squares) + prior

    _, modes, _ = fit_laws(target, [((0, 1), np.append(target.centre, [1, -1]))])
    assert cost(modes[0, :7]) < minimize(cost, TRUE).fun + 0.1


def test_the_evidence_and_the_screen_prefer_the_true_inputs(target):
    sets = [(0, 1), (0,), (1,), (), (0, 2), (0, 1, 2)]
    _, modes, evidence = fit_laws(target, [(s, np.append(target.centre, np.zeros(len(s)))) for s in sets])
    assert evidence.argmax() == 0
    gains, weights = np.empty((2, 6))
    screen(target, np.array([0]), modes[1], target.inputs.T.copy(), gains, weights)
    assert gains.argmax() == 1 and weights[1] < 0
