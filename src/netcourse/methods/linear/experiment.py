"""One experiment's share of the likelihood of `dlmra-ml`, linearised, with its own unknowns integrated out.

An experiment has unknowns that no other shares: its initial levels; its departures from the linear model, which are a
shift in each node's production after the stimulus and another before it; the error of each input's gain and offset;
the gain with which each node was measured, and one that they all share; and each sample's loading. The courses are
linear in all of them.
"""

from typing import NamedTuple

import numpy as np

from netcourse.core.arrays import Floats
from netcourse.methods.kernels.propagator import propagate
from netcourse.methods.linear.coordinates import Coordinates, Point
from netcourse.methods.linear.error_model import ErrorModel
from netcourse.methods.linear.nuisances import Estimates, Factors, Loading, Nuisances
from netcourse.methods.linear.observations import Observations

STARTS = ("free", "as the vehicle", "at rest", "at rest under treatment")
"""How a course may begin: anywhere, at the vehicle's first levels, or settled with its perturbation already on."""
FREE, SHARED, AT_REST, PRETREATED = range(len(STARTS))


class StartTerm(NamedTuple):
    """What a way of starting adds to the likelihood. It leaves a gap, such as the rates of change before the stimulus.

    Attributes:
        rows: [J r] of the whitened gap.
        whitener: What whitens the gap, given how uncertain the experiment's own unknowns leave it.
        direct, own: How the gap falls with the shared parameters, and rises with the own unknowns.
        log_volume: Turns a density of the whitened gap into one of the initial levels.
    """

    rows: Floats
    whitener: Floats
    direct: Floats
    own: Floats
    log_volume: float


class Residuals(NamedTuple):
    """What a fit leaves of one experiment.

    Attributes:
        errors, leverage: Of the fitted values.
        shifts: Shape (2, nodes): the sum of squares of each node's shifts in production, and their degrees of freedom.
    """

    errors: Floats
    leverage: Floats
    shifts: Floats
    course_gain: Factors
    node_gains: Factors
    loadings: Estimates


class Experiment:
    """A course, with its present inputs and initial levels. A round calls the methods in the order written."""

    def __init__(self, observations: Observations, course: int, drive: Floats, transitions: bool):
        self.samples = samples = observations.samples
        self._observations, self.course, self.drive, self.rows = observations, course, drive, samples.rows[course]
        self.free, self.fitted = ~samples.held[course], samples.fitted[self.rows]
        self._targets, self._node = np.flatnonzero(self.free), np.nonzero(self.fitted)[1]
        self._replicates = np.maximum(np.round(samples.counts[self.rows].max(axis=1)), 1)
        self.start, self.possible_starts = FREE, [FREE] if transitions else [FREE, SHARED]
        if not transitions and not self.free.all():
            self.possible_starts.append(AT_REST)
        if not transitions and samples.doses[self.rows.start].any():
            self.possible_starts.append(PRETREATED)

    def take_inputs(self, drive: Floats, input_errors: Floats) -> None:
        """Take this course's part of what `smoothed_drive` gives, and keep the initial levels."""
        initial, self.drive = self.drive[0, self._targets], drive[self.rows]
        self.drive[0, self._targets] = initial
        self._input_errors = input_errors[:, self.course, ~self.free]

    def _run(self, point: Point, width: int) -> tuple[Floats, Floats]:
        times, nodes = self.samples.times[self.rows], self.samples.nodes
        state, levels = self.drive.copy(), np.empty((len(times), nodes))
        state[:, :nodes] -= point.origin
        derivatives = np.empty((len(times), nodes, width))
        propagate(point.rates, times, self.free, state, levels, derivatives)
        return levels + point.origin, derivatives[self.fitted]

    def linearise(
        self, point: Point, coordinates: Coordinates, errors: ErrorModel, sizes: Nuisances, batch_shares: Floats
    ) -> Floats:
        """Rows [J r] whose squares |r - J step|² are this experiment's deviance if its start is free of any prior."""
        nodes, size, held = self.samples.nodes, point.rates.size, ~self.free
        levels, derivatives = self._run(point, size + nodes)
        self._weights = errors.weights[self.rows][self.fitted]
        self._measured, self._gains_then = errors.samples.means[self.rows][self.fitted], point.batch_gains
        derivatives *= self._weights[:, np.newaxis]
        by_rate = derivatives[:, :size].reshape(len(derivatives), *point.rates.shape)
        by_production = by_rate[:, :, nodes]
        by_rest = -(by_production @ point.weights) * (not coordinates.transitions)
        misses = self._weights * (self._measured - levels[self.fitted])
        rows = np.column_stack([coordinates.slopes(point, by_rate, by_rest), misses])

        effects = self._observations.effect(levels)
        by_gain = (self._node[:, np.newaxis] == np.arange(nodes)) * (self._weights * effects[self.fitted])[
            :, np.newaxis
        ]
        shares = batch_shares[self.rows].swapaxes(1, 2)[self.fitted]
        self._by_batch = (shares[:, :, np.newaxis] * by_gain[:, np.newaxis]).reshape(len(rows), -1)
        rows[:, -1 - coordinates.gains : -1] = self._by_batch
        self._sizes, counts = sizes, self.fitted.sum(axis=1)
        # The mean of n replicates has 1/n of the variance of their loadings.
        self._loading = Loading(by_gain.sum(axis=1) * np.repeat(sizes.loading / self._replicates**0.5, counts), counts)

        feeds = point.weights[:, held]
        by_offset = by_production @ feeds
        by_scale = np.einsum("rth,th->rh", by_rate[:, :, :nodes][:, :, held], feeds) + by_offset * point.origin[held]
        by_gain[:, held] = -(by_offset * effects[0, held] if self.samples.log else by_scale)
        self._first_effects, self._misfit = effects[0], (errors.misfit * point.speeds)[self.free]
        shifts = by_production[:, self.free] * self._misfit
        by_initial = derivatives[:, size:][:, self.free]
        self._own = self._loading.whiten(
            self._own_columns(by_initial, shifts, 0 * shifts, by_scale, by_offset, by_gain)
        )
        rows = self._loading.whiten(rows)

        # The own unknowns are in units of their prior spread, but for the initial levels, whose prior is the start's.
        self._prior = np.where(np.arange(self._own.shape[1]) < len(self._targets), 1e-2, 1)
        self._covariance = _inverse(self._own.T @ self._own + np.diag(self._prior**2))
        self._solver = self._covariance @ self._own.T
        self._solved = self._solver @ rows
        self._jacobian = rows[:, :-1].astype(np.float32)  # only for leverages, and the bulk of the memory
        return np.vstack([rows - self._own @ self._solved, self._prior[:, np.newaxis] * self._solved])

    def _own_columns(
        self, initial: Floats, after: Floats, before: Floats, scale: Floats, offset: Floats, gain: Floats
    ) -> Floats:
        """Derivatives by the own unknowns, in their order."""
        inputs = scale * self._input_errors[0], offset * self._input_errors[1]
        gains = (
            gain * self._sizes.of_means(self._observations.replicates),
            gain.sum(axis=1, keepdims=True) * self._sizes.course,
        )
        return np.hstack([initial, after, before, *inputs, *gains])

    def _before(self, point: Point, start: int) -> Floats:
        """The extended state before the stimulus."""
        state = self.drive[0, : self.samples.columns] * (start == PRETREATED)
        state[: len(point.rest)], state[len(point.rest)] = self.drive[0, : len(point.rest)] - point.rest, 0
        return state

    def _gap(self, point: Point, start: int) -> Floats:
        before = self._before(point, start)
        return np.asarray(point.rates[self.free] @ before if start >= AT_REST else before[self._targets])

    def start_term(self, point: Point, coordinates: Coordinates, start: int) -> StartTerm:
        """The evidence of the initial levels under one way of starting."""
        nodes, count, held = self.samples.nodes, len(self._targets), ~self.free
        by_rate = np.zeros((count, *point.rates.shape))
        if start >= AT_REST:
            by_rest, shifts = point.weights[self.free], np.diag(self._misfit)
            by_rate[np.arange(count), self._targets] = -self._before(point, start)
            by_scale, by_gain = (by_rest * self.drive[0, :nodes])[:, held], -by_rest * self._first_effects * held
            own = self._own_columns(by_rest[:, self.free], 0 * shifts, shifts, by_scale, by_rest[:, held], by_gain)
        else:
            by_rest, own = np.eye(nodes)[self.free], np.eye(count, len(self._prior))
        direct = coordinates.slopes(point, by_rate, by_rest)
        through = own @ self._solved
        spread = own @ self._covariance @ own.T
        spread += np.diag((start == FREE) + 1e-10 * spread.diagonal() + 1e-20)
        whitener = np.asarray(np.linalg.inv(np.linalg.cholesky(spread)), float)
        log_volume = np.linalg.slogdet(own[:, :count])[1] + np.log(whitener.diagonal()).sum()
        rows = whitener @ (through + np.column_stack([direct, self._gap(point, start)]))
        return StartTerm(rows, whitener, direct, own, log_volume)

    def _best_own(self, term: StartTerm, errors: Floats, gap: Floats) -> Floats:
        """The own unknowns that best explain whitened errors, given the start."""
        own = self._solver @ errors
        pull = term.whitener.T @ (term.whitener @ (gap + term.own @ own))
        return np.asarray(own - self._covariance @ (term.own.T @ pull))

    def deviance(self, point: Point, term: StartTerm) -> float:
        """Twice the negative log likelihood at any point, with the weights of the last linearisation."""
        misses = self._weights * (self._measured - self._run(point, 0)[0][self.fitted])
        self._errors = self._loading.whiten(misses - self._by_batch @ (point.batch_gains - self._gains_then))
        own = self._solver @ self._errors
        gap = term.whitener @ (self._gap(point, self.start) + term.own @ own)
        return float(sum(part @ part for part in (self._errors - self._own @ own, self._prior * own, gap)))

    def accept(self, point: Point, term: StartTerm, probes: Floats) -> Residuals:
        """Move the initial levels to suit the point whose deviance was taken last.

        Args:
            probes: A matrix whose product with its transpose is about the parameters' covariance.
        """
        count, nodes, loading = len(self._targets), self.samples.nodes, self._loading
        own = self._best_own(term, self._errors, self._gap(point, self.start))
        self.drive[0, self._targets] += own[:count]
        errors, moved = self._errors - self._own @ own, (self._jacobian @ probes.astype(np.float32)).astype(float)
        own_moved = self._best_own(term, moved, term.direct @ probes)
        moved -= self._own @ own_moved
        pinned = self._covariance @ (term.whitener @ term.own).T
        covariance = self._covariance - pinned @ pinned.T

        def variance(by_probe: Floats, by_own: Floats) -> Floats:
            return np.asarray((by_probe**2).sum(axis=1) + (by_own @ covariance * by_own).sum(axis=1))

        leverage = loading.leverage + variance(loading.whiten(moved), loading.whiten(self._own))
        learnt = 1 - covariance.diagonal() - (own_moved**2).sum(axis=1)
        shifts = np.zeros((2, nodes))
        # Shifts before the stimulus are left out: a course that began off its rest would pass for misfit through them.
        shifts[:, self.free] = np.array([own**2, learnt.clip(0)])[:, count : 2 * count]
        slopes = self._solved[:, :-1] - pinned @ term.rows[:, :-1]
        node_gains, course_gain = (
            Factors(own[part], covariance[part, part], slopes[part])
            for part in (slice(-1 - nodes, -1), slice(-1, None))
        )
        of_loadings = 1 - 1 / (1 + loading.strength) - variance(loading.estimate(moved), loading.estimate(self._own))
        return Residuals(
            loading.whiten(errors) / self._weights,
            leverage.clip(0, 1),
            shifts,
            course_gain,
            node_gains,
            Estimates.from_posterior(loading.estimate(errors), of_loadings, self._sizes.loading),
        )


def _inverse(matrix: Floats) -> Floats:
    """Of a positive definite matrix whose diagonal may span many orders of magnitude."""
    scale = np.outer(*[matrix.diagonal() ** -0.5] * 2)
    root = np.linalg.inv(np.linalg.cholesky(matrix * scale + 1e-13 * np.eye(len(matrix))))
    return np.asarray(root.T @ root * scale)
