"""The posterior of `dlmra-ml`: Gauss-Newton steps that alternate with updates of the prior, the noise and the starts."""

from typing import NamedTuple

import numpy as np
from scipy.linalg import lapack

from netcourse.core.arrays import Floats
from netcourse.core.parallel import report_progress, thread_map
from netcourse.methods.linear.experiment import FREE, SHARED, STARTS, Anchor, Experiment, Point
from netcourse.methods.linear.first_fit import first_fit
from netcourse.methods.linear.held import smoothed_drive
from netcourse.methods.linear.noise import LEAST_NOISE, learn_noise, variance
from netcourse.methods.linear.prior import BASAL, DECAY, EDGE, EFFECT, EITHER_SIGN, STIMULUS, TRANSITION, Prior
from netcourse.methods.linear.problem import Layout
from netcourse.methods.linear.samples import Samples

_MOST_ROUNDS = 40
_LAST_CHOICE = 15  # the round after which starts keep their choice, so that a near tie cannot cycle
_SETTLED = 0.1  # in standard deviations: the largest step at which the fit stops
_PROBES = 128
_START_ODDS = np.array([1.0, 1.0, 1.0, 1.0])
_REST_PRECISION = 1.0
_MISFIT_DOUBT = 0.3
_SWEEPS = 3


class Gaussian(NamedTuple):
    """A step from the present parameters, whose covariance is root · rootᵀ."""

    step: Floats
    root: Floats


class Posterior:
    """The parameters are the layout's and then the resting levels. The prior is on the layout's and the basal rates.

    Attributes:
        noise: The law of one measurement's noise.
        inflation: By how much each node's lack of fit, and the correlation of its errors, raise that variance.
        misfit: The standard deviation of each node's shifts in production.
    """

    def __init__(self, samples: Samples, layout: Layout, transitions: bool, beliefs: Floats, rng: np.random.Generator):
        self.samples, self.layout, self.centred, self.rng = samples, layout, not transitions, rng
        self.parameters, self.levels, drive = first_fit(samples, layout, transitions, rng)
        self.experiments = [
            Experiment(samples, course, drive[rows].copy())
            for course, rows in enumerate(samples.rows)
            if samples.fitted[rows].any()
        ]
        vehicles = (e for e in self.experiments if e.free.all() and samples.times[e.rows.start] == samples.times.min())
        self.vehicle = next(vehicles, None)
        if self.vehicle:
            self.vehicle.start = SHARED
        self.prior = Prior.of(*self._kinds(beliefs), scale=self._decay_rate())
        self.start_chances = np.zeros((len(self.experiments), len(STARTS)))
        self.uncertainty = np.zeros(self.levels.shape)
        leverage = min(len(self.parameters) / samples.fitted.sum(), 0.9) * samples.fitted
        self._learn_noise(np.where(samples.fitted, samples.means - self.levels, 0), leverage)
        self.noise[0] = np.hypot(self.noise[0], 0.3 * self.noise[1])  # until the levels near zero can be trusted
        self.misfit = 0.3 * self.prior.scale * np.hypot(*self.noise)
        self.rounds, self.converged = 0, False

    @property
    def point(self) -> Point:
        return Point.of(self.parameters, self.layout, self.centred)

    def _kinds(self, beliefs: Floats) -> tuple[Floats, Floats]:
        nodes, logs = self.samples.nodes, self.samples.data.scale == "log"
        kinds, stated = np.full(self.layout.shape, EFFECT), np.full(self.layout.shape, np.nan)
        kinds[:, :nodes] = np.where(np.eye(nodes), DECAY, EDGE if self.centred else TRANSITION)
        kinds[:, nodes], stated[:, :nodes] = EITHER_SIGN if logs else STIMULUS, beliefs
        basal = nodes * (self.centred and not logs)  # a log ratio has no true zero, and so no basal production
        entry = self.layout.entry
        return np.append(kinds.flat[entry], np.full(basal, BASAL)), np.append(stated.flat[entry], [np.nan] * basal)

    def _decay_rate(self) -> float:
        """The geometric mean of the nodes' decay rates, drawn a little towards what the sampling suggests."""
        suggested = (3 / np.ptp(self.samples.times)) ** 0.5
        decays = np.maximum(np.abs(self.point.weights.diagonal()), 0.1 * suggested)
        return float(np.exp((np.log(decays).sum() + 0.5 * np.log(suggested)) / (len(decays) + 0.5)))

    def _priced(self, parameters: Floats) -> Floats:
        """The rates that the prior is on."""
        point = Point.of(parameters, self.layout, self.centred)
        return np.append(parameters[: len(self.layout.entry)], -point.weights @ point.rest)[: len(self.prior.kinds)]

    def _basal_slopes(self) -> Floats:
        point, nodes = self.point, self.samples.nodes
        by_rate = np.zeros((nodes, *self.layout.shape))
        by_rate[np.arange(nodes), np.arange(nodes), :nodes] = -point.rest
        slopes = np.hstack([self.layout.gather(by_rate.reshape(nodes, -1)), -point.weights])
        return slopes[: len(self.prior.kinds) - len(self.layout.entry)]

    def fit(self) -> None:
        while self.rounds < _MOST_ROUNDS and not self.converged:
            self.converged = self._round() and self.rounds > 2
            self.rounds += 1
            report_progress("Fitting", _MOST_ROUNDS if self.converged else self.rounds, _MOST_ROUNDS)

    def _round(self) -> bool:
        """Linearise, update all that is learnt, and say whether nothing moved much."""
        point, samples = self.point, self.samples
        doubts = self._update_inputs()
        spread = variance(self.noise, np.hypot(self.levels, self.uncertainty)) * self.inflation
        weights = np.sqrt(samples.counts / spread)
        gram = np.zeros((len(self.parameters) + 1,) * 2)
        for experiment in self.experiments:
            rows = experiment.linearise(point, self.layout, weights, self.misfit, doubts[:, experiment.course])
            gram += rows.T @ rows
        anchors = [experiment.anchor(point, self.layout, experiment.start) for experiment in self.experiments]
        self.gram = gram + _anchors_gram(anchors)
        self.gaussian = self._solve()
        switched = self.rounds <= _LAST_CHOICE and self._choose_starts(anchors)
        if switched:
            self.gram = gram + _anchors_gram(anchors)
            self.gaussian = self._solve()
        for _ in range(_SWEEPS):
            self._update_prior()
            self.gaussian = self._solve()

        step, root = self.gaussian
        self._search(anchors)
        before = np.hypot(*self.noise)
        self._learn_errors(anchors, weights)
        self.prior.scale = self._decay_rate()
        moved = np.abs(self._priced(self.parameters) - self._priced(self.parameters - step)) / np.minimum(self.errors, self.prior.scale)
        self.trace = (moved.max(), np.sqrt(np.mean(moved**2)), switched, self.fraction)
        still = np.sqrt(np.mean(moved**2)) < _SETTLED / 2 and np.abs(np.log(np.hypot(*self.noise) / before)).mean() < 0.03
        return bool(still and not switched)

    def _update_inputs(self) -> Floats:
        point, nodes = self.point, self.samples.nodes
        rates = point.rates.copy()
        rates[:, nodes] -= point.weights @ point.origin
        drive, doubts = smoothed_drive(self.samples, rates, point.rest, self.noise)
        for experiment in self.experiments:
            initial = experiment.drive[0, :nodes]
            experiment.drive = drive[experiment.rows]
            np.copyto(experiment.drive[0, :nodes], initial, where=experiment.free)
        return doubts

    def _solve(self) -> Gaussian:
        """The posterior of the linearised model under the prior's Gaussian stand-ins."""
        count, prior, basal = len(self.layout.entry), self.prior, self._basal_slopes()
        force = prior.shift - prior.precision * self._priced(self.parameters)
        rest = _REST_PRECISION * (self.samples.resting - self.parameters[count:])
        gradient = self.gram[-1, :-1] + np.append(force[:count], rest) + force[count:] @ basal
        hessian = self.gram[:-1, :-1] + (basal.T * prior.precision[count:]) @ basal
        diagonal = hessian.diagonal() + np.append(prior.precision[:count], np.full(len(rest), _REST_PRECISION))
        np.fill_diagonal(hessian, diagonal * (1 + 1e-12))
        factor, failed = lapack.dpotrf(hessian.T, overwrite_a=True)
        if failed:
            raise np.linalg.LinAlgError("The Hessian is not positive definite.")
        root = lapack.dtrtri(factor, overwrite_c=True)[0]
        return Gaussian(root @ (gradient @ root), root)

    def _update_prior(self) -> None:
        (step, root), count, basal = self.gaussian, len(self.layout.entry), self._basal_slopes()
        mean = self._priced(self.parameters) + np.append(step[:count], basal @ step)
        variances = np.append(np.einsum("ij,ij->i", root, root)[:count], ((basal @ root) ** 2).sum(axis=1))
        self.marginals, self.errors = self.prior.update(mean, variances)

    def _choose_starts(self, anchors: list[Anchor]) -> bool:
        """Give each experiment the start that the rest of the data predicts best, and say whether any changed."""
        point, switched = self.point, False
        options: dict[int, dict[int, Anchor]] = {}
        evidence = np.full(self.start_chances.shape, -np.inf)
        for index, experiment in enumerate(self.experiments):
            if experiment is not self.vehicle:
                options[index] = {
                    start: anchors[index] if start == experiment.start else experiment.anchor(point, self.layout, start)
                    for start in experiment.possible_starts(point)
                }
                evidence[index, list(options[index])] = _log_evidence(options[index], experiment.start, self.gaussian)
        for _ in range(3):  # experiments of one study tend to start alike
            for index in options:
                odds = _START_ODDS + self.start_chances.sum(axis=0) - self.start_chances[index]
                chances = odds * np.exp(evidence[index] - evidence[index].max())
                self.start_chances[index] = chances / chances.sum()
        for index, choices in options.items():
            experiment, chances = self.experiments[index], self.start_chances[index]
            if chances.max() > 1.5 * chances[experiment.start]:
                experiment.start = int(chances.argmax())
                anchors[index], switched = choices[experiment.start], True
        return switched

    def _search(self, anchors: list[Anchor]) -> None:
        """Take the longest of ever shorter steps that lowers the deviance."""

        def deviance(parameters: Floats) -> float:
            point, rates = Point.of(parameters, self.layout, self.centred), self._priced(parameters)
            penalty = self.prior.precision @ (rates - self.prior.shift / self.prior.precision) ** 2
            penalty += _REST_PRECISION * np.sum((point.rest - self.samples.resting) ** 2)
            return float(penalty + sum(e.deviance(point, a) for e, a in zip(self.experiments, anchors, strict=True)))

        present = deviance(self.parameters)
        with np.errstate(over="ignore", invalid="ignore"):
            for self.fraction in (1, 0.5, 0.25, 0.1, 0.03, 0.01, 0.001, 0):
                self.deviance = deviance(trial := self.parameters + self.fraction * self.gaussian.step)
                if self.deviance <= present + 1e-3:
                    break
        self.parameters = trial

    def _learn_errors(self, anchors: list[Anchor], weights: Floats) -> None:
        point, samples, probes = self.point, self.samples, self.gaussian.root
        if len(probes) > _PROBES:
            probes = probes @ self.rng.choice([-1, 1], (len(probes), _PROBES)) / _PROBES**0.5
        errors, leverage = np.zeros((2, *self.levels.shape))
        shifts = np.zeros((2, samples.nodes))
        for experiment, anchor in zip(self.experiments, anchors, strict=True):
            rows, fitted = experiment.rows, experiment.fitted
            errors[rows][fitted], leverage[rows][fitted], own = experiment.accept(point, anchor, probes)
            shifts += own
        self.levels = samples.bridged - errors
        self.uncertainty = np.sqrt(leverage) / np.where(samples.fitted, weights, np.inf)
        self._learn_noise(errors, leverage)
        squares, freedom = shifts
        self.shifts = shifts
        common = squares.sum() / max(freedom.sum() - _MISFIT_DOUBT, freedom.sum() / 4, 1e-9)
        misfit = np.sqrt((squares + common) / (freedom + 1))
        self.misfit = misfit.clip(LEAST_NOISE * self.prior.scale / 10, self.prior.scale / 2)

    def _learn_noise(self, errors: Floats, leverage: Floats) -> None:
        samples = self.samples
        levels = np.hypot(self.levels, self.uncertainty)
        squares, freedom = samples.counts * errors**2, samples.fitted * (1 - leverage)
        repeats = np.maximum(samples.counts - 1, 0)
        self.noise = learn_noise(levels, squares + samples.scatter, freedom + repeats, samples.data.scale == "linear")
        standard = errors * np.sqrt(samples.counts / variance(self.noise, levels))
        self.lack_of_fit = ((standard**2).sum(axis=0) + 4) / (freedom.sum(axis=0) + 4)
        products = standard[1:] * standard[:-1]
        products[samples.first[1:-1] - 1] = 0
        self.correlation = products.sum(axis=0) / ((standard**2).sum(axis=0) + 4)
        clear = np.clip(self.correlation - 0.5 / np.sqrt(freedom.sum(axis=0) + 4), 0, 0.9)
        self.inflation = np.maximum(self.lack_of_fit, 1) * (1 + clear) / (1 - clear)


def _anchors_gram(anchors: list[Anchor]) -> Floats:
    rows = np.vstack([anchor.whitener @ np.column_stack([anchor.slopes, anchor.gap]) for anchor in anchors])
    return rows.T @ rows


def _log_evidence(options: dict[int, Anchor], present: int, gaussian: Gaussian) -> list[float]:
    """The density of each anchor's gap, under the posterior from which the present anchor has been taken out."""
    own = options[present]
    own_root = own.whitener @ own.slopes @ gaussian.root
    own_gap = own.whitener @ (own.gap - own.slopes @ gaussian.step)
    values, vectors = np.linalg.eigh(np.eye(len(own_gap)) - own_root @ own_root.T)
    release = vectors / np.sqrt(values.clip(1e-9))
    evidence = []
    for start, anchor in options.items():
        root = own_root if start == present else anchor.whitener @ anchor.slopes @ gaussian.root
        link = root @ own_root.T @ release
        gap = anchor.whitener @ (anchor.gap - anchor.slopes @ gaussian.step) + link @ (own_gap @ release)
        sizes, axes = np.linalg.eigh(root @ root.T + link @ link.T)
        sizes = 1 + sizes.clip(0)
        volume = anchor.log_volume + np.log(anchor.whitener.diagonal()).sum() - np.log(sizes).sum() / 2
        evidence.append(volume - (gap @ axes) ** 2 @ (1 / sizes) / 2)
    return evidence
