"""The posterior of `dlmra-ml`: Gauss-Newton steps between updates of the prior, the noise and the starts."""

from typing import NamedTuple

import numpy as np
from scipy.linalg import lapack

from netcourse.core.arrays import Bools, Floats
from netcourse.core.parallel import report_progress
from netcourse.methods.linear.coordinates import Coordinates, Point
from netcourse.methods.linear.experiment import SHARED, Anchor, Experiment
from netcourse.methods.linear.first_fit import first_fit
from netcourse.methods.linear.held import smoothed_drive
from netcourse.methods.linear.prior import DECAY, Prior
from netcourse.methods.linear.problem import Layout
from netcourse.methods.linear.samples import Samples
from netcourse.methods.linear.scatter import Scatter
from netcourse.methods.linear.starts import choose_starts

_MOST_ROUNDS = 40
_MOST_WORK = 400  # rounds times nodes; a large network's rounds are dear, and its last ones change little
_LAST_CHOICE = 15  # the round after which the starts and the pace stay as they are
_SETTLED = 0.1  # in standard errors: the fit stops when nine ratios in ten move by less
_SWEEPS = 3  # updates of the prior in a round
_PROBES = 128  # random directions that stand in for a larger covariance when leverages are taken
_PACE = 0.2  # of the typical speed
_PULL = 3.0  # nodes' worth of evidence that the typical speed suits the sampling
_REST_PRECISION = 1.0  # keeps the resting levels defined when no course begins at them


class Gaussian(NamedTuple):
    """A step from the present parameters, whose covariance is root · rootᵀ."""

    step: Floats
    root: Floats


class Posterior:
    """The state of the fit. After `fit`, `marginals` holds each ratio's posterior and `gaussian` their joint one."""

    gaussian: Gaussian

    def __init__(self, samples: Samples, layout: Layout, transitions: bool, beliefs: Floats, rng: np.random.Generator):
        self.samples, self._rng, self._count = samples, rng, len(layout.entry)
        rates, self.errors, drive = first_fit(samples, layout, transitions, rng)
        pace = self._pace(np.abs(rates.diagonal()) + 0.1 * samples.natural_rate)
        self.coordinates = Coordinates(layout, transitions, pace / _PACE if transitions else pace)
        self.parameters = self.coordinates.parameters(rates, samples.resting)
        self.prior = Prior.of(layout, beliefs, transitions, logs=samples.data.scale == "log")

        courses = (course for course, rows in enumerate(samples.rows) if samples.fitted[rows].any())
        self.experiments = [Experiment(samples, course, drive[samples.rows[course]], transitions) for course in courses]
        vehicles = (e for e in self.experiments if e.free.all() and samples.times[e.rows.start] == samples.times.min())
        if vehicle := next(vehicles, None):
            vehicle.start, vehicle.possible_starts = SHARED, [SHARED]
        leverage = np.where(samples.fitted, min(len(self.parameters) / samples.fitted.sum(), 0.9), 0)
        self.scatter = Scatter.of(samples, self.errors, leverage, uncertainty=0.3)
        self.rounds, self.converged = 0, False

    @property
    def point(self) -> Point:
        return self.coordinates.point(self.parameters)

    def fit(self) -> None:
        most = min(_MOST_ROUNDS, max(_MOST_WORK // self.samples.nodes, 8))
        while self.rounds < most and not self.converged:
            self.converged = self._round() and self.rounds > 2
            self.rounds += 1
            report_progress("Fitting", most if self.converged else self.rounds, most)

    def unidentified(self) -> Bools:
        """Which of the layout's ratios the data leaves open, once the prior on all but the speeds is taken away."""
        vague = np.where(self.prior.kinds == DECAY, self.prior.precision, 1e-3)
        root = self._solve(vague).root[: self._count]
        return np.asarray(np.einsum("ij,ij->i", root, root) > 5**2)

    def _pace(self, speeds: Floats) -> float:
        logs = np.log(speeds).sum() + _PULL * np.log(self.samples.natural_rate)
        return _PACE * float(np.exp(logs / (len(speeds) + _PULL)))

    def _ratios(self, parameters: Floats) -> Floats:
        """What the prior is on: the layout's parameters, then any basal productions over their speeds."""
        point = self.coordinates.point(parameters)
        return np.append(parameters[: self._count], point.basal / point.speeds)[: len(self.prior.kinds)]

    def _round(self) -> bool:
        """Linearise, update all that is learnt, and say whether nothing moved much."""
        if not self.coordinates.transitions and 0 < self.rounds <= _LAST_CHOICE:
            point = self.point
            self.coordinates = self.coordinates._replace(pace=self._pace(point.speeds))
            self.parameters = self.coordinates.parameters(point.rates, point.rest)
        anchors, switched = self._linearise()
        for _ in range(_SWEEPS):
            (step, root), basal = self.gaussian, self._basal_slopes
            moves = np.append(step[: self._count], basal @ step)
            variances = np.append(np.einsum("ij,ij->i", root, root)[: self._count], ((basal @ root) ** 2).sum(axis=1))
            self.marginals, precision = self.prior.update(self._ratios(self.parameters) + moves, variances)
            self.gaussian = self._solve(self.prior.precision)
        moved = np.quantile(np.append(np.abs(moves) * np.sqrt(np.maximum(precision, 1)), 0), 0.9)
        before = self.scatter.size
        self._search(anchors)
        self._learn_scatter(anchors)
        return bool(moved < _SETTLED and np.abs(np.log(self.scatter.size / before)).mean() < 0.03 and not switched)

    def _linearise(self) -> tuple[list[Anchor], bool]:
        """Set the Gaussian about the present point. Returns the chosen starts' anchors, and whether any is new."""
        point, weights, size = self.point, self.scatter.weights, len(self.parameters) + 1
        self._basal_slopes = self.coordinates.basal_slopes(point)[: len(self.prior.kinds) - self._count]
        drive, doubts = smoothed_drive(self.samples, point, self.scatter.noise)
        gram, options = np.zeros((size, size)), []
        for experiment in self.experiments:
            experiment.take_inputs(drive, doubts)
            rows = experiment.linearise(point, self.coordinates, weights, self.scatter.misfit)
            gram += rows.T @ rows
            starts = experiment.possible_starts if self.rounds <= _LAST_CHOICE else [experiment.start]
            options.append({start: experiment.anchor(point, self.coordinates, start) for start in starts})

        def adopt(starts: list[int]) -> list[Anchor]:
            for experiment, start in zip(self.experiments, starts, strict=True):
                experiment.start = start
            anchors = [choices[start] for choices, start in zip(options, starts, strict=True)]
            rows = np.vstack([anchor.rows for anchor in anchors])
            self._gram = gram + rows.T @ rows
            self.gaussian = self._solve(self.prior.precision)
            return anchors

        present = [experiment.start for experiment in self.experiments]
        anchors = adopt(present)
        chosen = choose_starts(options, present, *self.gaussian)
        return (anchors, False) if chosen == present else (adopt(chosen), True)

    def _solve(self, precision: Floats) -> Gaussian:
        """The posterior of the linearised model under Gaussian stand-ins for the prior."""
        count, basal = self._count, self._basal_slopes
        force = self.prior.shift - precision * self._ratios(self.parameters)
        rest = _REST_PRECISION * (self.samples.resting - self.parameters[count:])
        gradient = self._gram[-1, :-1] + np.append(force[:count], rest) + force[count:] @ basal
        hessian = self._gram[:-1, :-1] + (basal.T * precision[count:]) @ basal
        diagonal = hessian.diagonal() + np.append(precision[:count], np.full(len(rest), _REST_PRECISION))
        np.fill_diagonal(hessian, diagonal * (1 + 1e-12))  # outweighs rounding error, which could make it indefinite
        factor, failed = lapack.dpotrf(hessian.T, overwrite_a=True)
        if failed:
            raise np.linalg.LinAlgError("The Hessian is not positive definite.")
        root = lapack.dtrtri(factor, overwrite_c=True)[0]
        return Gaussian(root @ (gradient @ root), root)

    def _search(self, anchors: list[Anchor]) -> None:
        """Take the longest of ever shorter steps that lowers the deviance."""

        def deviance(parameters: Floats) -> float:
            point, prior = self.coordinates.point(parameters), self.prior
            penalty = prior.precision @ (self._ratios(parameters) - prior.shift / prior.precision) ** 2
            penalty += _REST_PRECISION * np.sum((point.rest - self.samples.resting) ** 2)
            return float(penalty + sum(e.deviance(point, a) for e, a in zip(self.experiments, anchors, strict=True)))

        present = deviance(self.parameters)
        with np.errstate(over="ignore", invalid="ignore"):
            for fraction in (1, 0.5, 0.25, 0.1, 0.03, 0.01, 0.001, 0):
                if deviance(trial := self.parameters + fraction * self.gaussian.step) <= present + 1e-3:
                    break
        self.parameters = trial

    def _learn_scatter(self, anchors: list[Anchor]) -> None:
        point, samples, probes = self.point, self.samples, self.gaussian.root
        if len(probes) > _PROBES:
            probes = probes @ self._rng.choice([-1.0, 1.0], (len(probes), _PROBES)) / _PROBES**0.5
        self.errors, leverage = np.zeros((2, *samples.means.shape))
        shifts = np.zeros((2, samples.nodes))
        for experiment, anchor in zip(self.experiments, anchors, strict=True):
            rows, fitted = experiment.rows, experiment.fitted
            self.errors[rows][fitted], leverage[rows][fitted], own = experiment.accept(point, anchor, probes)
            shifts += own
        uncertainty = np.sqrt(leverage) / np.where(samples.fitted, self.scatter.weights, np.inf)
        scatter = Scatter.of(samples, self.errors, leverage, uncertainty)
        self.scatter = scatter.with_misfit(shifts[0] * self.scatter.misfit**2, shifts[1])
