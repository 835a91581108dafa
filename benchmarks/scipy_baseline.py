"""Paper A's least squares as a careful SciPy user would write it, to time `dlmra` against.

It takes a vehicle course and then one with each node perturbed, on one even grid. One batched matrix exponential
propagates all courses exactly, with the perturbed node as a polynomial of degree 5.
"""

import numpy as np
from scipy.linalg import expm
from scipy.optimize import least_squares

from netcourse.core.arrays import Floats
from netcourse.core.courses import TimeCourses

_POWERS = 6
_HUGE = 1e50


def fit(data: TimeCourses, rng: np.random.Generator, starts: int = 10) -> tuple[Floats, float]:
    """The weights and the sum of squared errors of the best start, with paper A's start ranges and bounds."""
    times, measured = data.courses[0].times, np.array([course.mean for course in data.courses])
    nodes, held = len(data.nodes), np.array([data.held(course) for course in data.courses])
    basis = np.vander(times / times[-1], _POWERS, increasing=True)
    inputs = np.linalg.pinv(basis) @ (measured * held[:, np.newaxis])  # shape (courses, powers, nodes)
    clock = np.zeros((len(held), nodes + _POWERS, nodes + _POWERS))
    clock[:, nodes:, nodes:] = np.diag(np.arange(1, _POWERS), k=-1) / times[-1]
    first = np.hstack([measured[:, 0], np.tile(basis[0], (len(held), 1))])[..., np.newaxis]

    def errors(parameters: Floats) -> Floats:
        weights, stimulus = parameters[nodes:].reshape(nodes, nodes), parameters[:nodes]
        generator = clock.copy()
        generator[:, :nodes, :nodes] = weights * ~held[:, np.newaxis]
        generator[:, :nodes, nodes:] = weights @ inputs.swapaxes(1, 2)
        generator[:, :nodes, nodes] += stimulus - weights @ measured[0, 0]
        generator[:, :nodes][held] = 0
        propagator, states = expm(generator * times[1]), [first]
        for _ in times[1:]:
            states.append(propagator @ states[-1])
        misses = (np.array(states)[:, :, :nodes, 0] - measured.swapaxes(0, 1)) * ~held
        return np.nan_to_num(misses.ravel(), nan=_HUGE).clip(-_HUGE, _HUGE)

    guesses = np.hstack([rng.uniform(0, 2, (starts, nodes)), rng.uniform(-2, 2, (starts, nodes**2))])
    with np.errstate(all="ignore"):
        results = [least_squares(errors, guess, bounds=(-10, 10), max_nfev=200) for guess in guesses]
    best = min(results, key=lambda result: result.cost)
    return best.x[nodes:].reshape(nodes, nodes), 2 * best.cost
