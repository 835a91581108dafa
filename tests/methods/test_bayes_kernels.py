"""The kernels of bayes, against dense Gaussian algebra and SciPy."""

from itertools import combinations
from typing import NamedTuple

import numpy as np
import pytest
from scipy.integrate import solve_ivp
from scipy.optimize import approx_fprime, minimize
from scipy.special import expit, softmax
from scipy.stats import multivariate_normal

from netcourse.methods.kernels.kalman import SCALE_FREEDOM, Filtered, Relaxation, delay, evaluate, fit_noise, smooth
from netcourse.methods.kernels.neighbours import CERTAIN, Odds
from netcourse.methods.kernels.sigmoid import LOG_RATE, SHARED, Candidates, Target, fit_set, sample, screen
from netcourse.methods.kernels.whitening import Whitener, prepare, whiten
from netcourse.methods.sparse.search import Laws, search

COURSES, LENGTH = 3, 16
POINTS = COURSES * LENGTH
STEPS = np.ravel(np.random.default_rng(0).uniform(0.2, 1, (COURSES, LENGTH)) * (np.arange(LENGTH) < LENGTH - 1))
COURSE = np.repeat(np.arange(COURSES), LENGTH)
TIMES = np.ravel(np.cumsum(STEPS.reshape(COURSES, -1), axis=1)) - STEPS
TRUE = np.array([-0.5, 0.1, 0.9, 0.3, 0.2, 3.0, -2.0])
INPUTS = 5


def random_node(rng):
    measured, level, turnover, input_error, goal = rng.uniform(0.1, 1, (5, POINTS))
    seen, known = rng.random(POINTS) < 0.7, rng.uniform(0, 0.01, POINTS)
    return Relaxation(STEPS, measured, seen, known, level, turnover, input_error, goal, 0.6, 0.4, 0.2)


def joint_gaussian(node, law):
    """The mean and covariance of x at all points, and the covariance of the measurements that are seen."""
    additive, proportional, counting, process, inherited = np.exp(2 * law)
    carry = np.tril(np.exp(-node.rate * (TIMES[:, None] - TIMES))) * (COURSE[:, None] == COURSE)
    kept = np.exp(-node.rate * STEPS)
    gained = (process * node.turnover + inherited * node.input_error) * (1 - kept**2) / (2 * node.rate)
    mean = carry @ np.roll(np.where(STEPS > 0, node.goal * (1 - kept), node.start), 1)
    prior = carry * np.roll(np.where(STEPS > 0, gained, node.start_variance), 1) @ carry.T
    noise = node.known + additive + proportional * node.level**2 + counting * node.level
    return mean, prior, (prior + np.diag(noise))[node.seen][:, node.seen]


def deviance(node, mean, covariance):
    density = multivariate_normal(mean[node.seen], covariance).logpdf(node.measured[node.seen])
    return -2 * density - node.seen.sum() * np.log(2 * np.pi)


def two_effects(course, patterns):
    """An effect of the first pattern for each course, and one of the second for all: a whitener, and the covariance."""
    edges = np.searchsorted(course, np.arange(COURSES + 1))
    spans = np.array([*([0, *edges[k : k + 2]] for k in range(COURSES)), [1, 0, len(course)]])
    own, shared = patterns
    covariance = np.outer(own, own) * (course[:, None] == course) + np.outer(shared, shared)
    return Whitener(patterns.copy(), spans), covariance


def filtered_without_effects(node, law):
    filtered = Filtered.empty(node)
    return filtered, evaluate(node, law, np.empty((0, POINTS)), filtered, Whitener.none())


@pytest.mark.parametrize("seed", range(3))
def test_the_filter_and_the_smoother_condition_the_joint_gaussian(seed):
    rng = np.random.default_rng(seed)
    node, law = random_node(rng), np.log(rng.uniform(0.05, 0.3, 5))
    mean, prior, total = joint_gaussian(node, law)
    gain = prior[:, node.seen] @ np.linalg.inv(total)

    (filtered, log_determinant), (path, variance, forecast) = filtered_without_effects(node, law), np.empty((3, POINTS))
    smooth(node, filtered, path, variance, forecast)
    assert log_determinant + filtered.errors @ filtered.errors == pytest.approx(deviance(node, mean, total))
    assert path == pytest.approx(mean + gain @ (node.measured - mean)[node.seen])
    assert variance == pytest.approx((prior - gain @ prior[node.seen]).diagonal())
    for point in np.flatnonzero(STEPS):
        earlier = np.flatnonzero(node.seen[: point + 1])
        pull = np.linalg.solve(total[: len(earlier), : len(earlier)], (node.measured - mean)[earlier])
        assert forecast[point] == pytest.approx(np.mean((mean + prior[:, earlier] @ pull)[point : point + 2]))


def test_whitening_inverts_the_covariance_of_random_effects_and_backwards_is_its_transpose():
    whitener, covariance = two_effects(COURSE, np.random.default_rng(0).normal(size=(2, POINTS)))
    covariance += np.eye(POINTS)
    assert prepare(whitener) == pytest.approx(np.linalg.slogdet(covariance)[1])
    forwards, backwards = np.eye(POINTS), np.eye(POINTS)
    for one, other in zip(forwards, backwards, strict=True):
        whiten(whitener, one)
        whiten(whitener.taking(slice(None, None, -1)), other)
    assert forwards @ forwards.T == pytest.approx(np.linalg.inv(covariance))
    assert backwards == pytest.approx(forwards.T)


@pytest.mark.parametrize("seed", range(3))
def test_random_effects_add_their_covariance_to_the_filter(seed):
    rng = np.random.default_rng(seed)
    node, law, patterns = random_node(rng), np.log(rng.uniform(0.05, 0.3, 5)), rng.uniform(0, 0.5, (2, POINTS))
    (mean, _, total), filtered = joint_gaussian(node, law), Filtered.empty(node)
    whitener, effects = two_effects(COURSE[node.seen], patterns[:, node.seen])
    found = evaluate(node, law, patterns, filtered, whitener) + filtered.errors @ filtered.errors
    assert found == pytest.approx(deviance(node, mean, total + effects))


@pytest.mark.parametrize("seed", range(3))
def test_a_noise_law_is_fitted_to_the_mode_that_scipy_finds(seed):
    rng = np.random.default_rng(seed)
    node, prior = random_node(rng), np.array([np.full(5, np.log(0.03)), np.ones(5)])
    mean, _, total = joint_gaussian(node, np.log([0.03, 0.2, 0.03, 0.03, 0.03]))
    node.measured[node.seen] = rng.multivariate_normal(mean[node.seen], total)

    def cost(law):
        return deviance(node, mean, joint_gaussian(node, law)[2]) + np.sum(((law - prior[0]) / prior[1]) ** 2)

    law = prior[0].copy()
    fit_noise(node, law, prior, np.empty((0, POINTS)), Filtered.empty(node), Whitener.none(), 12)
    assert cost(law) < minimize(cost, law).fun + 0.5 < cost(prior[0])


def test_a_delay_solves_its_equation_and_begins_anew_in_each_course():
    path, lag = np.random.default_rng(1).random(POINTS), 0.7
    times, levels = TIMES[-LENGTH:], path[-LENGTH:]
    solved = solve_ivp(
        lambda t, seen: (np.interp(t, times, levels) - seen) / lag, times[[0, -1]], levels[:1], t_eval=times, rtol=1e-8
    ).y[0]
    assert delay(path[None], STEPS, lag)[0, -LENGTH:-1] == pytest.approx((solved[1:] + solved[:-1]) / 2, abs=1e-4)
    assert delay(path[None], STEPS, 0.0)[0, -LENGTH:-1] == pytest.approx((levels[1:] + levels[:-1]) / 2)


def course(parameters, inputs):
    """The levels that a rate law gives under these inputs, one for each of its weights."""
    log_rate, low, high, bias, synergy, *weights = parameters
    terms = np.array(weights)[:, None] * inputs
    index = bias + terms.sum(axis=0) + synergy * sum(a * b for a, b in combinations(terms, 2))
    goals, levels = low + (high - low) * expit(index), [0.5]
    for goal, step in zip(goals, STEPS[:-1], strict=False):
        levels.append(goal + (levels[-1] - goal) * np.exp(-np.exp(log_rate) * step) if step else 0.5)
    return np.array(levels)


class Problem(NamedTuple):
    """A target, and the dense covariance of its measurements."""

    target: Target
    covariance: np.ndarray

    def prior(self, members):
        places = [*range(SHARED), *(SHARED + member for member in members)]
        return np.append(self.target.centre, np.zeros(len(members))), self.target.spread[places]

    def residuals(self, parameters, members):
        errors = self.target.measured - course(parameters, self.target.inputs[list(members)])
        return np.linalg.solve(np.linalg.cholesky(self.covariance), errors[self.target.weight > 0])

    def cost(self, parameters, members):
        """Twice the negative log posterior. The errors are Student's, since their scale is integrated out."""
        residuals, (centre, spread) = self.residuals(parameters, members), self.prior(members)
        freedom = SCALE_FREEDOM + len(residuals)
        misfit = self.target.power * freedom * np.log((SCALE_FREEDOM + residuals @ residuals) / freedom)
        return misfit + np.sum(((parameters - centre) / spread) ** 2)

    def linearised(self, parameters, members):
        """The Gauss-Newton curvature of the negative log posterior, and the gradient of the log posterior."""
        residuals, (centre, spread) = self.residuals(parameters, members), self.prior(members)
        jacobian = approx_fprime(parameters, self.residuals, 1e-7, members)
        precision = self.target.power * (SCALE_FREEDOM + len(residuals)) / (SCALE_FREEDOM + residuals @ residuals)
        curvature = precision * jacobian.T @ jacobian + np.diag(spread**-2)
        return curvature, (centre - parameters) / spread**2 - precision * residuals @ jacobian

    def fitted(self, members):
        mode = self.prior(members)[0]
        return mode, fit_set(self.target, np.array([*members, -1]), mode, -np.inf)


def problem(kind="plain", noise=0.01):
    """The first two inputs act. The errors are independent, have random effects too, or have process noise too."""
    rng = np.random.default_rng(1)
    inputs, seen = rng.uniform(-0.5, 0.5, (INPUTS, POINTS)), rng.random(POINTS) < 0.9
    centre, spread = np.array([0, 0, 1, 0, 0.0]), np.append([1, 0.2, 0.4, 2, 0.5], np.full(INPUTS, 5))
    gain, weight, whitener, covariance = np.zeros(POINTS), seen / noise, Whitener.none(), noise**2 * np.eye(seen.sum())
    if kind == "random effects":
        whitener, effects = two_effects(COURSE[seen], rng.uniform(0, 3, (2, seen.sum())))
        prepare(whitener)
        covariance += noise**2 * effects
    if kind == "process noise":
        # The filter's gains belong to one rate, so the prior holds the rate there.
        centre[LOG_RATE], spread[LOG_RATE], law = TRUE[LOG_RATE], 1e-6, np.log(np.full(5, noise))
        node = random_node(rng)._replace(seen=seen, known=0 * gain, rate=np.exp(TRUE[LOG_RATE]), start_variance=1e-3)
        filtered, covariance = filtered_without_effects(node, law)[0], joint_gaussian(node, law)[2]
        gain, weight = filtered.gain, filtered.weight
    measured = course(TRUE, inputs[:2])
    measured[seen] += np.linalg.cholesky(covariance) @ rng.standard_normal(seen.sum())
    target = Target(STEPS, measured, gain, weight, 0.5, inputs, centre, spread, np.zeros(INPUTS), 0.75, whitener)
    return Problem(target, covariance)


KINDS = "plain", "random effects", "process noise"


def test_the_reference_course_solves_the_rate_law():
    inputs = problem().target.inputs[:2]
    first, second = TRUE[SHARED:] * inputs[:, 0]
    goal = 0.1 + 0.8 * expit(0.3 + first + second + 0.2 * first * second)
    solved = solve_ivp(lambda _, x: np.exp(-0.5) * (goal - x), (0, STEPS[0]), [0.5], rtol=1e-10, atol=1e-12)
    assert course(TRUE, inputs)[1] == pytest.approx(solved.y[0, -1])


@pytest.mark.parametrize("kind", KINDS)
def test_a_rate_law_has_the_mode_that_scipy_finds_and_the_evidence_of_laplace(kind):
    case, members = problem(kind), (0, 1)
    mode, evidence = case.fitted(members)
    cost, spread = case.cost(mode, members), case.prior(members)[1]
    assert cost < minimize(lambda moves: case.cost(TRUE + spread * moves, members), 0 * TRUE).fun + 0.3
    volume = np.linalg.slogdet(case.linearised(mode, members)[0] * np.outer(spread, spread))[1]
    assert evidence == pytest.approx(-(cost + volume) / 2, abs=1e-3)


@pytest.mark.parametrize("kind", KINDS)
def test_the_screen_is_a_newton_step_in_the_model_with_one_more_input(kind):
    case, screened = problem(kind), np.empty((3, INPUTS))
    mode, _ = case.fitted((0,))
    screen(case.target, np.array([0, -1]), mode, Candidates.of(case.target.inputs, np.ones(INPUTS, bool)), screened)
    for added in range(1, INPUTS):
        curvature, gradient = case.linearised(np.append(mode, 0), (0, added))
        variance = np.linalg.inv(curvature)[-1, -1]
        weight = variance * gradient[-1]  # at a mode, the rest of the gradient is 0
        gain = (weight**2 / variance + np.log(variance / case.target.spread[SHARED + added] ** 2)) / 2
        assert screened[:, added] == pytest.approx([gain, weight, variance], rel=1e-3, abs=1e-4)
    assert screened[0].argmax() == 1 and screened[1, 1] < 0


def draws_of(case, members, steps):
    rng, mode = np.random.default_rng(0), case.fitted(members)[0]
    draws, normals = np.empty((steps // 20, len(mode))), rng.standard_normal((steps, len(mode)))
    sample(case.target, np.array([*members, -1]), mode, normals, rng.standard_exponential(steps), draws)
    return draws


def test_draws_have_the_moments_that_importance_sampling_gives():
    case, members = problem(), (0, 1)
    case.target.spread[1:3] = 0.01  # with both limits known, the posterior is near enough to a Gaussian to propose from
    case.target.centre[1:3] = TRUE[1:3]
    mode, draws = case.fitted(members)[0], draws_of(case, members, 40_000)
    proposal = multivariate_normal(mode, 1.5 * np.linalg.inv(case.linearised(mode, members)[0]), seed=0)
    points = proposal.rvs(1500)
    shares = softmax([-case.cost(point, members) / 2 for point in points] - proposal.logpdf(points))
    mean = shares @ points
    spread = np.sqrt(shares @ (points - mean) ** 2)
    assert np.abs((draws.mean(axis=0) - mean) / spread).max() < 0.2
    assert draws.std(axis=0) == pytest.approx(spread, rel=0.12)


def test_a_stated_sign_binds_the_mode_and_the_draws():
    case = problem()
    free = case.fitted((0, 1))[1]
    case.target.signs[:2] = 1
    mode, bound = case.fitted((0, 1))
    assert (mode[SHARED:] > 0).all() and bound < free - 10
    assert (draws_of(case, (0, 1), 2000)[:, SHARED:] > 0).all()


@pytest.mark.parametrize(
    ("each", "unregulated"),
    [([-1, -1, -1, -1, -1], 0), ([-3, -2, 0, 1, 0], 2), ([-3, -np.inf, CERTAIN, -1, -1], 0)],
    ids=["even", "uneven", "ruled out and required"],
)
def test_the_search_gives_the_probabilities_of_all_sets_taken_one_by_one(each, unregulated):
    case, each = problem(noise=0.08), np.array(each, float)
    required = tuple(np.flatnonzero(each == CERTAIN))
    sets = [s for size in range(INPUTS + 1) for s in combinations(range(INPUTS), size) if set(required) <= set(s)]
    scores = [case.fitted(s)[1] + (each[list(s)].sum() if s else unregulated) for s in sets]
    expected = softmax(scores) @ [np.isin(range(INPUTS), s) for s in sets]

    odds, seed = Odds(each, INPUTS, float(unregulated), np.zeros(INPUTS)), (required, case.prior(required)[0])
    found = search(case.target, Candidates.of(case.target.inputs, each > -np.inf), odds, [Laws.of([seed])], visits=16)
    assert ((expected > 0.1) & (expected < 0.9)).any()
    # A fit stops near its mode, so a set's evidence depends a little on where it began.
    assert found.inclusion == pytest.approx(expected, abs=0.05)
    assert found.laws.law(0)[0] == sets[np.argmax(scores)]
