"""The inputs that drive a course: held nodes as piecewise polynomials, the constant, and treatments."""

import math
from collections.abc import Callable
from functools import cache

import numpy as np

from netcourse.core.arrays import Floats
from netcourse.core.errors import InputError
from netcourse.methods.linear.samples import Samples

Curve = Callable[[int, int, Floats], Floats]
"""The level of a held node, given the course, the node and times of any shape."""


def subdivide(times: Floats, parts: int) -> Floats:
    """Evenly spaced times across each step, both ends included: shape (steps, parts + 1)."""
    return times[:-1, np.newaxis] + np.diff(times)[:, np.newaxis] * np.linspace(0, 1, parts + 1)


def interpolate(times: Floats, levels: Floats, at: Floats) -> Floats:
    """A cubic spline whose slopes are limited so that it cannot swing far past the levels, and is flat outside them."""
    if np.ptp(levels) == 0:
        return np.full(at.shape, levels[0])
    from scipy.interpolate import CubicHermiteSpline, CubicSpline

    secants = np.abs(np.diff(levels) / np.diff(times))
    limit = 3 * np.minimum(np.append(secants[0], secants), np.append(secants, secants[-1]))
    slopes = np.clip(CubicSpline(times, levels)(times, 1), -limit, limit)
    curve: Floats = CubicHermiteSpline(times, levels, slopes)(np.clip(at, times[0], times[-1]))
    return curve


def stated_fraction(samples: Samples, course: int, node: int) -> float:
    """The fraction that is left of a held node that was not measured."""
    fraction = float(samples.remaining[course, node])
    where = f"{samples.data.nodes[node]} is perturbed but not measured in {samples.data.courses[course].name!r}"
    if samples.log and fraction == 0:
        raise InputError(f"{where}, and 0 has no logarithm. Give its values, or call it a treatment.")
    if math.isnan(fraction):
        raise InputError(f"{where}. Give its values or the fraction `remaining`, or call it a treatment.")
    return fraction


def measured_curve(samples: Samples, degree: int | None = None) -> Curve:
    """Held nodes follow their measurements, or else their stated fraction of the vehicle's (paper A's Eq. 42).

    Args:
        degree: That of a least-squares polynomial, as in paper A, in place of the spline.
    """

    def through(times: Floats, levels: Floats, at: Floats) -> Floats:
        if degree is None:
            return interpolate(times, levels, at)
        return np.asarray(np.polynomial.Chebyshev.fit(times, levels, min(degree, len(times) - 1))(at))

    def curve(course: int, node: int, at: Floats) -> Floats:
        rows = samples.rows[course]
        if (known := samples.counts[rows, node] > 0).any():
            return through(samples.times[rows][known], samples.means[rows, node][known], at)
        if (fraction := stated_fraction(samples, course, node)) == 0:
            return np.zeros(at.shape)
        vehicle = samples.fitted[:, node] & samples.free.all(axis=1)
        if (untreated := vehicle & ~samples.doses.any(axis=1)).sum() > 1:
            vehicle = untreated
        if not vehicle.any():
            name = samples.data.nodes[node]
            raise InputError(
                f"`remaining` is a fraction of the vehicle's {name}, which is not measured. Add a vehicle."
            )
        times, which = np.unique(samples.times[vehicle], return_inverse=True)
        levels = through(times, np.bincount(which, samples.means[vehicle, node]) / np.bincount(which), at)
        return samples.knocked_down(node, levels, fraction)

    return curve


def drive(samples: Samples, curve: Curve, degree: int) -> Floats:
    """The propagator's extended state at every row. Within a step, an input is `curve` as a polynomial of this degree.

    Free nodes have their measured levels. Inputs that are all constant need no slots for derivatives.
    """
    held = samples.held.sum(axis=1)
    slots = degree * int(held.max())
    state = np.zeros((len(samples.times), samples.columns + slots))
    state[:, : samples.nodes] = samples.bridged
    state[:, samples.nodes] = 1
    state[:, samples.nodes + 1 : samples.columns] = samples.doses
    for course in np.flatnonzero(held).tolist():
        rows = samples.rows[course]
        times, block = samples.times[rows], state[rows]
        for rank, node in enumerate(np.flatnonzero(samples.held[course]).tolist()):
            if len(times) == 1 or (samples.means[rows, node] == block[0, node]).all():
                continue
            levels = curve(course, node, subdivide(times, degree))
            block[:, node] = np.append(levels[:, 0], levels[-1, -1])
            slot = samples.columns + rank * (slots // held[course])
            powers = np.diff(times)[:, np.newaxis] ** np.arange(1, degree + 1)
            block[:-1, slot : slot + degree] = (levels - levels[:, :1]) @ _differentiator(degree) / powers
    return state if state[:, samples.columns :].any() else state[:, : samples.columns].copy()


@cache
def _differentiator(degree: int) -> Floats:
    """Turns a polynomial's evenly spaced values on [0, 1] into its first to last derivatives at 0."""
    coefficients = np.linalg.inv(np.vander(np.linspace(0, 1, degree + 1), increasing=True))
    return np.array([math.factorial(order) * coefficients[order] for order in range(1, degree + 1)]).T
