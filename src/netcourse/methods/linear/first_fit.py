"""Where `dlmra-ml` begins: least squares from the measured first samples, with a mild ridge."""

import numpy as np

from netcourse.core.arrays import Floats
from netcourse.methods.linear.inputs import drive, measured_curve
from netcourse.methods.linear.problem import FASTEST, Layout, Solution, integral_guess, problem_of, solve
from netcourse.methods.linear.samples import Samples
from netcourse.methods.linear.tuning import TUNING


def first_fit(
    samples: Samples, layout: Layout, transitions: bool, rng: np.random.Generator
) -> tuple[Floats, Floats, Floats]:
    """The rates, the errors of the means, and the drive."""
    nodes, count = samples.nodes, len(layout.entry)
    origin = samples.resting * (not transitions)
    state = drive(samples, measured_curve(samples), 3)
    state[:, :nodes] -= origin
    decay = -samples.natural_rate * np.eye(*layout.shape)
    decay[:, nodes] = samples.natural_rate * state[:, :nodes].mean(axis=0)
    guess = decay.flat[layout.entry]
    if count <= TUNING.most_first_parameters:
        limits = np.outer([0 if transitions else -FASTEST, FASTEST], np.ones(count))
        problem = problem_of(samples, state, _rough_weights(samples), layout, limits)
        problem.centre[:count], problem.ridge[:count] = guess, TUNING.first_ridge
        scattered = rng.uniform(-1, 1, (TUNING.random_starts if nodes < 6 else 0, count)) * (2 / nodes) ** 0.5
        starts = [guess, integral_guess(samples, state, layout).flat[layout.entry], *(guess + scattered)]
        fit = min((solve(problem, start) for start in starts), key=lambda fit: _negative_log_evidence(fit, samples))
        # A ridge weighs as the noise does, which is now roughly known.
        problem.ridge[:count] = np.sqrt(fit.cost / samples.fitted.sum())
        fit = solve(problem, fit.parameters)
        guess, errors = fit.parameters[:count], problem.measured - fit.levels
        state[samples.first[:-1], :nodes] = fit.levels[samples.first[:-1]]
    else:
        errors = 0.1 * samples.bridged * rng.standard_normal(samples.means.shape)  # a first guess at the noise
    state[:, :nodes] += origin
    return layout.spread(guess), errors * samples.fitted, state


def _rough_weights(samples: Samples) -> Floats:
    """Noise grows with the level. A course's mean square stands in for it, since single values are noisy themselves."""
    squares = [np.mean(samples.bridged[rows] ** 2, axis=0) for rows in samples.rows]
    share = TUNING.first_proportional * (not samples.log)
    return np.asarray((1 - share + share * np.repeat(squares, np.diff(samples.first), axis=0)) ** -0.5)


def _negative_log_evidence(fit: Solution, samples: Samples) -> float:
    """Twice it. An unstable network can fit as well as the true one, but only by fine tuning."""
    if not np.isfinite(fit.cost):
        return np.inf
    return float(samples.fitted.sum() * np.log(fit.cost + 1e-300) + np.linalg.slogdet(fit.gram)[1])
