"""One experiment's share of the likelihood of `dlmra-ml`, linearised, with its own unknowns integrated out.

An experiment has unknowns that no other shares: its initial levels, the error of each input's gain and offset, and
its departures from the linear model, which are a shift in each node's production after the stimulus and another
before it. The courses are linear in all of them.
"""

from typing import NamedTuple

import numpy as np

from netcourse.core.arrays import Floats
from netcourse.methods.kernels.propagator import propagate
from netcourse.methods.linear.coordinates import Coordinates, Point
from netcourse.methods.linear.samples import Samples

STARTS = ("free", "as the vehicle", "at rest", "at rest under treatment")
"""How a course may begin: anywhere, at the vehicle's first levels, or settled with its perturbation already on."""
FREE, SHARED, AT_REST, PRETREATED = range(len(STARTS))


class Anchor(NamedTuple):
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


class Experiment:
    """A course, with its present inputs and initial levels. A round calls the methods in the order written."""

    def __init__(self, samples: Samples, course: int, drive: Floats, transitions: bool):
        self.samples, self.course, self.drive, self.rows = samples, course, drive, samples.rows[course]
        self.free, self.fitted = ~samples.held[course], samples.fitted[self.rows]
        self._measured, self._targets = samples.means[self.rows][self.fitted], np.flatnonzero(self.free)
        self.start, self.possible_starts = FREE, [FREE, SHARED]
        if not transitions and not self.free.all():
            self.possible_starts.append(AT_REST)
        if not transitions and samples.doses[self.rows.start].any():
            self.possible_starts.append(PRETREATED)

    def take_inputs(self, drive: Floats, doubts: Floats) -> None:
        """Take this course's part of what `smoothed_drive` gives, and keep the initial levels."""
        initial, self.drive = self.drive[0, self._targets], drive[self.rows]
        self.drive[0, self._targets] = initial
        self._doubts = doubts[:, self.course, ~self.free]

    def _run(self, point: Point, width: int) -> tuple[Floats, Floats]:
        times, nodes = self.samples.times[self.rows], self.samples.nodes
        state, levels = self.drive.copy(), np.empty((len(times), nodes))
        state[:, :nodes] -= point.origin
        derivatives = np.empty((len(times), nodes, width))
        propagate(point.rates, times, self.free, state, levels, derivatives)
        return (levels + point.origin)[self.fitted], derivatives[self.fitted]

    def linearise(self, point: Point, coordinates: Coordinates, weights: Floats, misfit: Floats) -> Floats:
        """Rows [J r] whose squares |r - J step|² are this experiment's deviance if its start is free of any prior.

        Args:
            weights: One over each mean's standard error, shape (all rows, nodes).
            misfit: The standard deviation of each node's shifts in production, over its speed.
        """
        nodes, size, held = self.samples.nodes, point.rates.size, ~self.free
        levels, derivatives = self._run(point, size + nodes)
        self._weights = weights[self.rows][self.fitted]
        derivatives *= self._weights[:, np.newaxis]
        by_rate = derivatives[:, :size].reshape(len(levels), *point.rates.shape)
        by_production = by_rate[:, :, nodes]
        by_rest = -(by_production @ point.weights) * (not coordinates.transitions)
        rows = np.column_stack([coordinates.slopes(point, by_rate, by_rest), self._weights * (self._measured - levels)])

        feeds = point.weights[:, held]
        by_offset = by_production @ feeds
        by_gain = np.einsum("rth,th->rh", by_rate[:, :, :nodes][:, :, held], feeds) + by_offset * point.origin[held]
        self._misfit = (misfit * point.speeds)[self.free]
        shifts = by_production[:, self.free] * self._misfit
        by_initial = derivatives[:, size:][:, self.free]
        self._own = np.hstack([by_initial, shifts, 0 * shifts, by_gain * self._doubts[0], by_offset * self._doubts[1]])
        # The own unknowns are in units of their prior spread, but for the initial levels, whose prior is the anchor.
        self._prior = np.where(np.arange(self._own.shape[1]) < len(self._targets), 1e-2, 1)
        self._covariance = _inverse(self._own.T @ self._own + np.diag(self._prior**2))
        self._solver = self._covariance @ self._own.T
        self._solved = self._solver @ rows
        self._jacobian = rows[:, :-1].astype(np.float32)  # only for leverages, and the bulk of the memory
        return np.vstack([rows - self._own @ self._solved, self._prior[:, np.newaxis] * self._solved])

    def _before(self, point: Point, start: int) -> Floats:
        """The extended state before the stimulus."""
        state = self.drive[0, : self.samples.columns] * (start == PRETREATED)
        state[: len(point.rest)], state[len(point.rest)] = self.drive[0, : len(point.rest)] - point.rest, 0
        return state

    def _gap(self, point: Point, start: int) -> Floats:
        before = self._before(point, start)
        return np.asarray(point.rates[self.free] @ before if start >= AT_REST else before[self._targets])

    def anchor(self, point: Point, coordinates: Coordinates, start: int) -> Anchor:
        """The evidence of the initial levels under one way of starting."""
        nodes, count = self.samples.nodes, len(self._targets)
        own, by_rate = np.zeros((count, len(self._prior))), np.zeros((count, *point.rates.shape))
        if start >= AT_REST:
            by_rest = point.weights[self.free]
            feeds, inputs = by_rest[:, ~self.free], self.drive[0, :nodes][~self.free]
            by_rate[np.arange(count), self._targets] = -self._before(point, start)
            own[:, :count] = by_rest[:, self.free]
            own[:, 2 * count :] = np.hstack(
                [np.diag(self._misfit), feeds * inputs * self._doubts[0], feeds * self._doubts[1]]
            )
        else:
            by_rest, own[:, :count] = np.eye(nodes)[self.free], np.eye(count)
        direct = coordinates.slopes(point, by_rate, by_rest)
        through = own @ self._solved
        spread = own @ self._covariance @ own.T
        spread += np.diag((start == FREE) + 1e-10 * spread.diagonal() + 1e-20)
        whitener = np.asarray(np.linalg.inv(np.linalg.cholesky(spread)), float)
        log_volume = np.linalg.slogdet(own[:, :count])[1] + np.log(whitener.diagonal()).sum()
        rows = whitener @ (through + np.column_stack([direct, self._gap(point, start)]))
        return Anchor(rows, whitener, direct, own, log_volume)

    def _settle(self, anchor: Anchor, errors: Floats, gap: Floats) -> Floats:
        """The own unknowns that best explain weighted errors, once the start is anchored."""
        own = self._solver @ errors
        pull = anchor.whitener.T @ (anchor.whitener @ (gap + anchor.own @ own))
        return np.asarray(own - self._covariance @ (anchor.own.T @ pull))

    def deviance(self, point: Point, anchor: Anchor) -> float:
        """Twice the negative log likelihood at any point, with the weights of the last linearisation."""
        self._errors = self._weights * (self._measured - self._run(point, 0)[0])
        own = self._solver @ self._errors
        gap = anchor.whitener @ (self._gap(point, self.start) + anchor.own @ own)
        return float(sum(part @ part for part in (self._errors - self._own @ own, self._prior * own, gap)))

    def accept(self, point: Point, anchor: Anchor, probes: Floats) -> tuple[Floats, Floats, Floats]:
        """Move the initial levels to suit the point whose deviance was taken last.

        Args:
            probes: A matrix whose product with its transpose is about the parameters' covariance.

        Returns:
            The errors and the leverages of the fitted values. Then, shape (2, nodes), the sum of squares of each
            node's shifts in production, and their degrees of freedom.
        """
        count = len(self._targets)
        own = self._settle(anchor, self._errors, self._gap(point, self.start))
        self.drive[0, self._targets] += own[:count]
        moved = (self._jacobian @ probes.astype(np.float32)).astype(float)
        own_moved = self._settle(anchor, moved, anchor.direct @ probes)
        pinned = self._covariance @ (anchor.whitener @ anchor.own).T
        covariance = self._covariance - pinned @ pinned.T
        leverage = ((moved - self._own @ own_moved) ** 2).sum(axis=1) + (self._own @ covariance * self._own).sum(axis=1)
        learnt = 1 - covariance.diagonal() - (own_moved**2).sum(axis=1)
        shifts = np.zeros((2, self.samples.nodes))
        shifts[:, self.free] = np.array([own**2, learnt.clip(0)])[:, count : 3 * count].reshape(2, 2, count).sum(axis=1)
        return (self._errors - self._own @ own) / self._weights, leverage.clip(0, 1), shifts


def _inverse(matrix: Floats) -> Floats:
    """Of a positive definite matrix whose diagonal may span many orders of magnitude."""
    scale = np.outer(*[matrix.diagonal() ** -0.5] * 2)
    root = np.linalg.inv(np.linalg.cholesky(matrix * scale + 1e-13 * np.eye(len(matrix))))
    return np.asarray(root.T @ root * scale)
