"""Decides whether shares of a whole are states between which cells move, or an open system with an unknown total.

Transitions have to hold their own against two rivals: smooth curves with no mechanism at all, and a linear system whose
rates may be negative, as they are where nodes inhibit or merely crowd out one another.
"""

from dataclasses import replace

import numpy as np

from netcourse.core.arrays import Floats
from netcourse.core.courses import TimeCourses
from netcourse.methods.kernels.least_squares import Problem
from netcourse.methods.linear.inputs import drive, measured_curve
from netcourse.methods.linear.problem import FASTEST, Layout, integral_guess, problem_of, solve
from netcourse.methods.linear.proportions import as_proportions, noisy_proportions
from netcourse.methods.linear.samples import Samples
from netcourse.methods.linear.tuning import TUNING


def conserved(data: TimeCourses) -> Samples | None:
    """The samples as shares, if the nodes have a constant total that transitions could keep.

    A state that alone is perturbed in its course is what the others leave of the total. So it obeys the model too, and
    is fitted like them. A state that is knocked out would drain the total.
    """
    if Samples.of(data).has_knockout:
        return None
    courses = (replace(course, perturbed={}) if len(course.perturbed) == 1 else course for course in data.courses)
    samples = Samples.of(replace(data, courses=tuple(courses)))
    return as_proportions(samples, "auto") or noisy_proportions(samples)


def transitions_win(shares: Samples) -> bool:
    """Whether transitions predict the shares about as well as smooth curves, and need no negative rate.

    The first is judged by generalised cross-validation (Craven and Wahba 1979), the second by the likelihood ratio.
    """
    rough = _smooth_curves(shares, np.ones(shares.means.shape))[0]
    weights = shares.fitted * np.sqrt(shares.counts) / np.hypot(rough, np.nanmean(shares.means) / 2)
    smooth, smooth_terms = _smooth_curves(shares, weights)
    layout = Layout.of(np.ones((shares.nodes, shares.columns), bool), transitions=True)
    problem, rates, values = _problem(shares, layout, weights), len(layout.entry), shares.fitted.sum()

    guesses = integral_guess(shares, problem.drive, layout).flat[layout.entry], np.full(rates, 0.3 / shares.nodes)
    positive = min((solve(problem, guess) for guess in guesses), key=lambda fit: fit.cost)
    signed = solve(problem._replace(lower=np.minimum(problem.lower, -FASTEST)), positive.parameters)
    costs = np.array([positive.cost, signed.cost, np.sum((weights * (problem.measured - smooth)) ** 2)])
    own, with_negative, of_curves = costs + values * TUNING.least_share_error**2
    freedom = max(int(values) - len(positive.parameters), 1)
    against_curves = own / of_curves * (max(int(values) - smooth_terms, 1) / freedom) ** 2
    negative_gain = freedom * np.log(own / with_negative) / rates
    # Any levels can be divided by their total. Shares that were measured apart, and still add up, speak for states.
    measured_apart = shares.bridged.sum(axis=1).std() > TUNING.least_share_error
    leniency = TUNING.leniency if measured_apart else 1
    return bool(max(against_curves / TUNING.most_over_curves, negative_gain / TUNING.most_negative_gain) < leniency)


def _problem(shares: Samples, layout: Layout, weights: Floats) -> Problem:
    """Weighted least squares in which every initial level is fitted, as if it had not been measured."""
    counts = shares.counts.copy()
    counts[shares.first[:-1]] = 0
    lowest = np.where(layout.entry % shares.columns < shares.nodes, 0, -FASTEST)
    limits = np.array([lowest, np.full(len(lowest), FASTEST)])
    problem = problem_of(
        replace(shares, counts=counts), drive(shares, measured_curve(shares), 3), weights, layout, limits
    )
    problem.ridge[: len(lowest)] = TUNING.least_share_error
    return problem._replace(weights=weights)


def _smooth_curves(samples: Samples, weights: Floats) -> tuple[Floats, int]:
    """A sum of a few decaying exponentials for each course and node, and the number of terms in all."""
    curves, terms = samples.bridged.copy(), 0
    for rows in samples.rows:
        times = samples.times[rows] - samples.times[rows.start]
        count = min(max(len(times) // 3, 3), 6, len(times) - 1) or 1
        basis = np.vander(np.exp(-2 * times / (times[-1] or 1)), count)
        for node in np.flatnonzero(samples.fitted[rows].any(axis=0)):
            own = (weights * samples.fitted)[rows, node]
            solution, _, rank, _ = np.linalg.lstsq(basis * own[:, np.newaxis], own * curves[rows, node])
            curves[rows, node], terms = basis @ solution, terms + int(rank)
    return curves, terms
