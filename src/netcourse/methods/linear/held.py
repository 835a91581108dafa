"""Held nodes' courses for `dlmra-ml`, which are measured with noise and only now and then.

A knocked-down node mostly follows a fraction of the course that it would have had. That template smooths the
measurements and gives the shape between them; departures from it are kept as far as they exceed the noise.
"""

from functools import cache

import numpy as np

from netcourse.core.arrays import Floats
from netcourse.core.dynamics import noise_variance
from netcourse.methods.kernels.propagator import propagate
from netcourse.methods.linear.coordinates import Point
from netcourse.methods.linear.inputs import drive, interpolate, stated_fraction, subdivide
from netcourse.methods.linear.samples import Samples
from netcourse.methods.linear.tuning import TUNING

_DEGREE = 7


def smoothed_drive(samples: Samples, point: Point, noise: Floats) -> tuple[Floats, Floats]:
    """The propagator's drive, and the standard errors (2, courses, nodes) of each input's gain and offset."""
    input_errors = np.zeros((2, *samples.held.shape))
    by_design: dict[bytes, Floats] = {}

    @cache
    def template(course: int) -> Floats:
        rows = samples.rows[course]
        key = samples.times[rows].tobytes() + samples.doses[rows].tobytes()
        if key not in by_design:
            by_design[key] = _unperturbed(samples, rows, point)
        return by_design[key]

    def curve(course: int, node: int, at: Floats) -> Floats:
        rows, shape = samples.rows[course], template(course)[:, :, node]
        known = samples.counts[rows, node] > 0
        if not known.any():
            relative = TUNING.stated_fraction_error
            input_errors[:, course, node] = (
                (0, relative / np.log(2) / samples.units[node]) if samples.log else (relative, 0)
            )
            return samples.knocked_down(node, shape, stated_fraction(samples, course, node))
        levels, counts = samples.means[rows, node][known], samples.counts[rows, node][known]
        sampled = np.append(shape[:, 0], shape[-1, -1])[known]
        if samples.log:
            gain, offset = 1.0, float(np.average(levels - sampled, weights=counts))
        else:
            weights = counts / noise_variance(noise[:, node], sampled)
            gain, offset = (weights * sampled) @ levels / (weights @ sampled**2 + 1e-300), 0.0
        expected = gain * sampled + offset
        weights = counts / noise_variance(noise[:, node], expected)
        misfit, freedom = weights @ (levels - expected) ** 2, max(np.minimum(counts, 1).sum() - 1, 0)
        kept = max(1 - (freedom + np.sqrt(2 * freedom)) / (misfit + 1e-300), 0)
        if not samples.log:
            input_errors[0, course, node] = (1 + weights @ expected**2) ** -0.5
        input_errors[1, course, node] = (kept if not samples.log else 1) / np.sqrt(weights.sum())
        return np.asarray(
            gain * shape + offset + interpolate(samples.times[rows][known], kept * (levels - expected), at)
        )

    return drive(samples, curve, _DEGREE), input_errors


def _unperturbed(samples: Samples, rows: slice, point: Point) -> Floats:
    """The fitted course with nothing held, across each step: shape (steps, degree + 1, nodes)."""
    grid, nodes = subdivide(samples.times[rows], _DEGREE), samples.nodes
    times = np.append(grid[:, :-1], grid[-1, -1])
    state = np.ones((len(times), samples.columns))
    state[:, :nodes] = point.rest - point.origin
    state[:, nodes + 1 :] = np.repeat(samples.doses[rows], _DEGREE, axis=0)[: len(times)]
    levels = np.empty((len(times), nodes))
    propagate(point.rates, times, np.ones(nodes, bool), state, levels, np.empty((len(times), nodes, 0)))
    # An unstable fit must not blow up the inputs, since the measurements can overrule any finite template.
    levels = np.nan_to_num(levels + point.origin).clip(-1e3, 1e3)
    return np.asarray(levels[_DEGREE * np.arange(len(grid))[:, np.newaxis] + np.arange(_DEGREE + 1)])
