"""Where `dlmra-ml` begins: weighted least squares with free initial levels and a mild ridge."""

import numpy as np

from netcourse.core.arrays import Floats
from netcourse.methods.linear.inputs import drive, measured_curve
from netcourse.methods.linear.problem import FASTEST, Layout, integral_guess, pose, solve
from netcourse.methods.linear.samples import Samples

_MOST_PARAMETERS = 300  # past this the integrated equations are start enough, and far cheaper
_RIDGE = 0.1


def first_fit(samples: Samples, layout: Layout, transitions: bool, rng: np.random.Generator) -> tuple[Floats, Floats, Floats]:
    """The layout's parameters followed by the resting levels, the fitted levels, and the drive that gives them."""
    nodes, count = samples.nodes, len(layout.entry)
    origin = samples.resting * (not transitions)
    state = drive(samples, measured_curve(samples), 3)
    state[:, :nodes] -= origin
    guess = integral_guess(samples, state).flat[layout.entry]
    limits = np.outer([0 if transitions else -FASTEST, FASTEST], np.ones(count))
    problem = pose(samples, state, np.ones(samples.means.shape), layout, limits, loose=~samples.held)
    decay = (-0.5 * np.eye(*layout.shape)).flat[layout.entry]
    if len(problem.entry) <= _MOST_PARAMETERS:
        problem.centre[:count], problem.ridge[:count] = decay, _RIDGE
        fit = min((solve(problem, start) for start in (guess, decay)), key=lambda fit: fit.cost)
        # A ridge weighs as the noise does, which is now roughly known.
        problem.ridge[:count] = np.sqrt(fit.cost / samples.fitted.sum())
        fit = solve(problem, fit.parameters)
        guess, levels = fit.parameters[:count], fit.levels + origin
        state[samples.first[:-1], :nodes] = fit.levels[samples.first[:-1]]
    else:
        levels = samples.bridged * (1 + 0.1 * rng.standard_normal(samples.means.shape))
    state[:, :nodes] += origin
    return np.append(guess, samples.resting), levels, state
