"""Sets up the least-squares problem of a linear network, and solves it from given starts."""

from typing import NamedTuple

import numpy as np

from netcourse.core.arrays import Bools, Floats, Ints
from netcourse.methods.kernels.least_squares import Problem, minimise
from netcourse.methods.linear.samples import Samples

FASTEST = 30.0
"""The largest rate, per sampling step and in units of the nodes' levels. Samples cannot tell faster ones apart."""


class Layout(NamedTuple):
    """Where the parameters sit in the rates: each is added to its `entry` and subtracted from its `balance`, if any."""

    shape: tuple[int, int]
    entry: Ints
    balance: Ints

    @classmethod
    def of(cls, allowed: Bools, transitions: bool) -> Layout:
        """The allowed rates (nodes, columns). With transitions there is no constant, and every column sums to zero."""
        nodes, columns = allowed.shape
        if not transitions:
            entry = np.flatnonzero(allowed)
            return cls((nodes, columns), entry, np.full(len(entry), -1))
        sources = np.arange(columns)
        losing = np.minimum(sources, nodes - 1)
        entry = np.flatnonzero(allowed & (np.arange(nodes)[:, np.newaxis] != losing) & (sources != nodes))
        return cls((nodes, columns), entry, (losing * columns + sources)[entry % columns])

    def spread(self, parameters: Floats) -> Floats:
        """The rates (..., nodes, columns) for parameters (..., parameters); any past the rates' own are ignored."""
        parameters = parameters[..., : len(self.entry)]
        flat = np.zeros((*parameters.shape[:-1], self.shape[0] * self.shape[1]))
        flat[..., self.entry] = parameters
        if (self.balance >= 0).any():
            np.subtract.at(flat.T, self.balance, parameters.T)
        return flat.reshape(*parameters.shape[:-1], *self.shape)

    def gather(self, derivatives: Floats) -> Floats:
        """Derivatives by the parameters, from those by the flattened rates along the last axis."""
        gathered = np.take(derivatives, self.entry, axis=-1)
        return gathered - np.take(derivatives, self.balance, axis=-1) if (self.balance >= 0).any() else gathered

    def mark(self, chosen: Bools) -> Bools:
        """Which rates (nodes, columns) are the chosen parameters."""
        marked = np.zeros(self.shape, bool)
        marked.flat[self.entry] = chosen[: len(self.entry)]
        return marked


class Solution(NamedTuple):
    """Where one start ended. `gram` is JᵀJ for the weighted residuals' Jacobian J."""

    cost: float
    parameters: Floats
    levels: Floats
    gram: Floats


def problem_of(samples: Samples, drive: Floats, weights: Floats, layout: Layout, limits: Floats) -> Problem:
    """The problem, without a ridge. Initial levels that were not measured are parameters too, after the layout's.

    Args:
        weights: Of the residuals, shape (rows, nodes).
        limits: The lower and upper bounds of the layout's parameters, shape (2, parameters).
    """
    course, node = np.nonzero(~samples.held & (samples.counts[samples.first[:-1]] == 0))
    none, unbounded = np.full(len(course), -1), np.full(len(course), np.inf)
    size = len(layout.entry) + len(course)
    return Problem(
        times=samples.times,
        first=samples.first,
        free=~samples.held,
        drive=drive,
        measured=drive[:, : samples.nodes].copy(),
        weights=weights * samples.fitted,
        columns=samples.columns,
        entry=np.concatenate([layout.entry, samples.nodes * samples.columns + node]),
        balance=np.concatenate([layout.balance, none]),
        course=np.concatenate([np.full(len(layout.entry), -1), course]),
        lower=np.concatenate([limits[0], -unbounded]),
        upper=np.concatenate([limits[1], unbounded]),
        centre=np.zeros(size),
        ridge=np.zeros(size),
    )


def solve(problem: Problem, guess: Floats, rival: float = np.inf) -> Solution:
    """The nearest minimum to a guess. Initial levels that the guess leaves out start from the measured ones.

    A fit that cannot get below the cost `rival` stops early.
    """
    if len(guess) < len(problem.entry):
        course, entry = problem.course[len(guess) :], problem.entry[len(guess) :]
        node = entry - problem.measured.shape[1] * problem.columns
        guess = np.concatenate([guess, problem.measured[problem.first[course], node]])
    parameters = np.minimum(np.maximum(guess, problem.lower), problem.upper)
    levels, gram = np.empty(problem.measured.shape), np.empty((len(parameters) + 1,) * 2)
    return Solution(minimise(problem, parameters, rival, levels, gram), parameters, levels, gram[:-1, :-1])


def integral_guess(samples: Samples, drive: Floats, layout: Layout) -> Floats:
    """Rates (nodes, columns) that fit x(t + h) - x(t) = rates · ∫ z by trapezoids, drawn towards plain decay."""
    nodes, columns = samples.nodes, samples.columns
    steps = samples.times[1:] - samples.times[:-1]
    steps[samples.first[1:-1] - 1] = 0
    changes = drive[1:, :nodes] - drive[:-1, :nodes]
    middles = drive[:-1, :columns].copy()
    middles[:, :nodes] += changes / 2
    used = (samples.free[1:].T & (steps > 0))[:, np.newaxis] * middles.T  # shape (targets, columns, steps)
    ridge = 1e-3 * np.mean(changes**2) * len(steps) ** 0.5 + 1e-9
    ruled_out = ~(layout.mark(np.ones(len(layout.entry), bool)) | np.eye(nodes, columns, dtype=bool))
    grams = (used * steps) @ middles + (ridge + 1e9 * ruled_out[:, np.newaxis]) * np.eye(columns)
    moments = used @ changes.T[:, :, np.newaxis] - 0.5 * ridge * np.eye(nodes, columns)[:, :, np.newaxis]
    return np.asarray(np.linalg.solve(grams, moments)[:, :, 0], float)
