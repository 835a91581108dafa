"""The posterior of `dlmra-ml`: Gauss-Newton steps between updates of the prior, the errors and the starts."""

from typing import NamedTuple

import numpy as np
from scipy.linalg import lapack

from netcourse.core.arrays import Bools, Floats
from netcourse.core.knowledge import EdgePrior
from netcourse.core.observation import sums_to_constant
from netcourse.core.parallel import report_progress
from netcourse.methods.linear.coordinates import Coordinates, Point
from netcourse.methods.linear.error_model import ErrorModel
from netcourse.methods.linear.experiment import SHARED, Experiment, StartTerm
from netcourse.methods.linear.first_fit import first_fit
from netcourse.methods.linear.held import smoothed_drive
from netcourse.methods.linear.nuisances import Factors, Nuisances, learn_size, pooled
from netcourse.methods.linear.observations import Observations
from netcourse.methods.linear.prior import DECAY, Prior
from netcourse.methods.linear.problem import Layout
from netcourse.methods.linear.samples import Samples
from netcourse.methods.linear.starts import choose_starts
from netcourse.methods.linear.tuning import TUNING

_LEAST_NUISANCE = 0.02  # as a share of the noise; a factor with no spread at all could never show that it has one


class Gaussian(NamedTuple):
    """A step from the present parameters, whose covariance is root · rootᵀ."""

    step: Floats
    root: Floats


class Posterior:
    """The state of the fit. After `fit`, `marginals` holds each ratio's posterior and `gaussian` their joint one.

    Attributes:
        residuals, leverage: Of the means, shape (rows, nodes).
        nuisances: How much each kind of gain varies.
    """

    gaussian: Gaussian

    def __init__(
        self, observations: Observations, layout: Layout, transitions: bool, known: EdgePrior, rng: np.random.Generator
    ):
        self.observations, self._rng, self._count = observations, rng, len(layout.entry)
        samples, gains = observations.samples, observations.batch_gains
        rates, self.residuals, drive = first_fit(samples, layout, transitions, rng)
        speed = self._typical_speed(np.abs(rates.diagonal()) + 0.1 * samples.natural_rate)
        reference = speed * (TUNING.reference_transition if transitions else TUNING.reference_speed)
        self.coordinates = Coordinates(layout, transitions, reference, gains.size)
        self.parameters = self.coordinates.parameters(rates, np.append(samples.resting, gains))
        self.prior = Prior.of(layout, known, transitions, logs=samples.log)

        courses = (course for course, rows in enumerate(samples.rows) if samples.fitted[rows].any())
        self.experiments = [Experiment(observations, c, drive[samples.rows[c]], transitions) for c in courses]
        vehicles = (e for e in self.experiments if e.free.all() and samples.times[e.rows.start] == samples.times.min())
        if vehicle := next(vehicles, None):
            vehicle.start, vehicle.possible_starts = SHARED, [SHARED]
        self.leverage = np.where(samples.fitted, min(len(self.parameters) / samples.fitted.sum(), 0.9), 0)
        self.errors = ErrorModel.of(samples, self.residuals, self.leverage, 0.3, seen=np.ones_like(samples.fitted))
        # Shares of an unknown total show only ratios, as if each course and each sample had a large factor of its own.
        closed = (
            not transitions and samples.nodes > 2 and sums_to_constant(samples.bridged * samples.units, samples.log)
        )
        self._least = closed * np.array(TUNING.unknown_total) / observations.unit
        self.nuisances = Nuisances(*np.maximum(TUNING.first_nuisance * self.noise_size, self._least).tolist())
        self.rounds, self.converged = 0, False

    @property
    def samples(self) -> Samples:
        return self.observations.samples

    @property
    def point(self) -> Point:
        return self.coordinates.point(self.parameters)

    @property
    def noise_size(self) -> float:
        """The typical noise, in the unit of the nuisances."""
        return float(np.mean(self.errors.size / self.observations.effect(np.ones(self.samples.nodes))))

    def noise_with(self, size: float) -> Floats:
        """The law of the noise, shape (2, nodes), with factors of this standard deviation counted in."""
        law, kind = self.errors.noise.copy(), int(not self.samples.log)
        law[kind] = np.hypot(law[kind], size * self.observations.effect(np.ones(self.samples.nodes)))
        return law

    @property
    def _rounds_with_gains(self) -> int:
        return min(TUNING.rounds_with_gains[self.samples.nodes > 3], max(self._most_rounds // 4, 2))

    @property
    def _most_rounds(self) -> int:
        return min(TUNING.most_rounds, max(TUNING.most_work // self.samples.nodes, 8))

    def fit(self, until: float = np.inf) -> None:
        """Take rounds until it settles. Stopped at an earlier round, it can be taken up again."""
        most = self._most_rounds
        while self.rounds < min(most, until) and not self.converged:
            self.converged = self._round() and self.rounds > self._rounds_with_gains
            self.rounds += 1
            report_progress("Fitting", most if self.converged else self.rounds, most)

    def unidentified(self) -> Bools:
        """Which of the layout's ratios the data leaves open, once the prior on all but the speeds is taken away."""
        vague = np.where(self.prior.kinds == DECAY, self.prior.precision, 1e-3)
        root = self._solve(vague).root[: self._count]
        return np.asarray(np.einsum("ij,ij->i", root, root) > 5**2)

    @property
    def judged(self) -> Bools:
        """The fitted means that rest on plain measurements: none is censored, and not all are outliers."""
        return np.asarray(self.samples.fitted & (self.samples.counts > 0.5) & ~self.observations.censored.any(axis=0))

    def left_out_densities(self) -> Floats:
        """The log density of each mean (rows, nodes), in the data's units, under the linearised fit to the others."""
        kept = (1 - self.leverage).clip(0.02)
        precision = np.where(self.samples.fitted, self.errors.weights * np.sqrt(kept), 1)
        errors = (self.residuals / kept * precision).clip(-5, 5)
        return np.asarray(np.log(precision / self.samples.units) - errors**2 / 2)

    @property
    def _pace(self) -> float:
        """The share of each update that is taken. A fit that has not settled early mostly swings between two states."""
        return 1.0 if self.rounds <= TUNING.last_choice else TUNING.late_pace

    @property
    def _chooses_starts(self) -> bool:
        """That is dear, and few rounds with assumed gains would change the choice."""
        waiting = 1 < self.rounds <= self._rounds_with_gains and self.rounds % 3 > 0
        return self.rounds <= TUNING.last_choice and not waiting

    def _typical_speed(self, speeds: Floats) -> float:
        logs = np.log(speeds).sum() + TUNING.sampling_weight * np.log(self.samples.natural_rate)
        return float(np.exp(logs / (len(speeds) + TUNING.sampling_weight)))

    def _ratios(self, parameters: Floats) -> Floats:
        """What the prior is on: the layout's parameters, then any basal productions over their speeds."""
        point = self.coordinates.point(parameters)
        return np.append(parameters[: self._count], point.basal / point.speeds)[: len(self.prior.kinds)]

    def _round(self) -> bool:
        """Linearise, update all that is learnt, and say whether nothing moved much."""
        if not self.coordinates.transitions and 0 < self.rounds <= TUNING.last_choice:
            point = self.point
            reference = TUNING.reference_speed * self._typical_speed(point.speeds)
            self.coordinates = self.coordinates._replace(reference=reference)
            self.parameters = self.coordinates.parameters(point.rates, self.parameters[self._count :])
        terms, switched = self._linearise()
        for _ in range(TUNING.prior_sweeps):
            (step, root), basal = self.gaussian, self._basal_slopes
            moves = np.append(step[: self._count], basal @ step)
            variances = np.append(np.einsum("ij,ij->i", root, root)[: self._count], ((basal @ root) ** 2).sum(axis=1))
            self.marginals, precision = self.prior.update(self._ratios(self.parameters) + moves, variances)
            self.gaussian = self._solve(self.prior.precision)
        moved = np.quantile(np.append(np.abs(moves) * np.sqrt(precision.clip(1, TUNING.finest**-2)), 0), 0.9)
        noise, nuisances = self.errors.size, self.nuisances
        self._search(terms)
        self._learn_errors(terms)
        change = np.abs(np.log(self.errors.size / noise)).mean()
        change = max(change, np.abs(np.subtract(self.nuisances, nuisances)).max() / max(self.noise_size, TUNING.finest))
        return bool(moved < TUNING.settled_step and change < TUNING.settled_noise and not switched)

    def _linearise(self) -> tuple[list[StartTerm], bool]:
        """Set the Gaussian about the present point. Returns the chosen starts' terms, and whether any is new."""
        point, samples, size = self.point, self.samples, len(self.parameters) + 1
        self._basal_slopes = self.coordinates.basal_slopes(point)[: len(self.prior.kinds) - self._count]
        drive, input_errors = smoothed_drive(samples, point, self.noise_with(self.nuisances.loading))
        gram, options, shares = np.zeros((size, size)), [], self.observations.batch_shares
        for experiment in self.experiments:
            experiment.take_inputs(drive, input_errors)
            rows = experiment.linearise(point, self.coordinates, self.errors, self.nuisances, shares)
            gram += rows.T @ rows
            starts = experiment.possible_starts if self._chooses_starts else [experiment.start]
            options.append({start: experiment.start_term(point, self.coordinates, start) for start in starts})

        # The resting levels and the batches' gains have Gaussian priors, and replicates also compare the batches.
        gains = self.coordinates.gains
        self._centre = np.append(samples.resting, np.zeros(gains))
        self._precision = np.repeat([TUNING.rest_precision, self.nuisances.batch_and_node**-2], [samples.nodes, gains])
        self._contrasts = self.observations.batch_contrasts(samples.bridged - self.residuals, self.errors.variance)
        gram[-1 - gains :, -1 - gains :] += self._contrasts

        def adopt(starts: list[int]) -> list[StartTerm]:
            for experiment, start in zip(self.experiments, starts, strict=True):
                experiment.start = start
            terms = [choices[start] for choices, start in zip(options, starts, strict=True)]
            rows = np.vstack([term.rows for term in terms])
            self._gram = gram + rows.T @ rows
            self.gaussian = self._solve(self.prior.precision)
            return terms

        present = [experiment.start for experiment in self.experiments]
        terms = adopt(present)
        chosen = choose_starts(options, present, *self.gaussian)
        return (terms, False) if chosen == present else (adopt(chosen), True)

    def _solve(self, precision: Floats) -> Gaussian:
        """The posterior of the linearised model under Gaussian stand-ins for the prior."""
        count, basal = self._count, self._basal_slopes
        force = self.prior.shift - precision * self._ratios(self.parameters)
        others = self._precision * (self._centre - self.parameters[count:])
        gradient = self._gram[-1, :-1] + np.append(force[:count], others) + force[count:] @ basal
        hessian = self._gram[:-1, :-1] + (basal.T * precision[count:]) @ basal
        diagonal = hessian.diagonal() + np.append(precision[:count], self._precision)
        np.fill_diagonal(hessian, diagonal * (1 + 1e-12))  # outweighs rounding error, which could make it indefinite
        factor, failed = lapack.dpotrf(hessian.T, overwrite_a=True)
        if failed:
            raise np.linalg.LinAlgError("The Hessian is not positive definite.")
        root = lapack.dtrtri(factor, overwrite_c=True)[0]
        return Gaussian(root @ (gradient @ root), root)

    def _search(self, terms: list[StartTerm]) -> None:
        """Take the longest of ever shorter steps that lowers the deviance."""

        def deviance(parameters: Floats) -> float:
            point, prior = self.coordinates.point(parameters), self.prior
            penalty = prior.precision @ (self._ratios(parameters) - prior.shift / prior.precision) ** 2
            penalty += self._precision @ (parameters[self._count :] - self._centre) ** 2
            moved = np.append(point.batch_gains - self.observations.batch_gains.ravel(), -1)
            penalty += moved @ self._contrasts @ moved
            return float(penalty + sum(e.deviance(point, t) for e, t in zip(self.experiments, terms, strict=True)))

        present = deviance(self.parameters)
        with np.errstate(over="ignore", invalid="ignore"):
            for fraction in (1, 0.5, 0.25, 0.1, 0.03, 0.01, 0.001, 0):
                if deviance(trial := self.parameters + fraction * self._pace * self.gaussian.step) <= present + 1e-3:
                    break
        self.parameters = trial

    def _learn_errors(self, terms: list[StartTerm]) -> None:
        """Weigh the measurements against the new fit, then learn the noise, the misfit and the nuisances."""
        point, samples, observations, probes = self.point, self.samples, self.observations, self.gaussian.root
        if len(probes) > TUNING.probes:
            probes = probes @ self._rng.choice([-1.0, 1.0], (len(probes), TUNING.probes)) / TUNING.probes**0.5
        left = [
            experiment.accept(point, term, probes) for experiment, term in zip(self.experiments, terms, strict=True)
        ]
        fitted, self.leverage = samples.bridged.copy(), np.zeros(samples.means.shape)
        fitted[samples.fitted] -= np.concatenate([part.errors for part in left])
        self.leverage[samples.fitted] = np.concatenate([part.leverage for part in left])
        uncertainty = np.sqrt(self.leverage) / np.where(samples.fitted, self.errors.weights, np.inf)

        gains = point.batch_gains.reshape(observations.batch_gains.shape)
        fitted -= observations.effect(fitted) * (observations.batch_shares * (gains - observations.batch_gains)).sum(
            axis=1
        )
        replicates, loadings = observations.update(fitted, self.leverage, self.errors.variance, gains, self.nuisances)
        self.residuals = np.where(samples.fitted, self.samples.means - fitted, 0)
        squares, freedom = np.sum([part.shifts for part in left], axis=0)
        seen = ~observations.censored.any(axis=0)  # a stand-in for a censored value says little about the noise
        errors = ErrorModel.of(self.samples, self.residuals, self.leverage, uncertainty, seen)
        self.errors = errors.with_misfit(squares * self.errors.misfit**2, freedom)

        old, root, count = self.nuisances, self.gaussian.root, observations.replicates
        slopes = np.eye(gains.size, len(root), len(root) - gains.size) / old.batch_and_node
        batches = Factors(point.batch_gains / old.batch_and_node, np.zeros((gains.size, gains.size)), slopes)
        node_gains = pooled([p.node_gains for p in left], root, old.of_means(count), old.replicate_and_node**2 / count)
        sizes = Nuisances(
            course=learn_size([pooled([part.course_gain for part in left], root, old.course)]),
            course_and_node=learn_size([node_gains]),
            replicate_and_node=learn_size(replicates),
            batch_and_node=learn_size([pooled([batches], root, old.batch_and_node)]),
            loading=learn_size([part.loadings for part in left] + loadings),
        )
        if self.rounds < self._rounds_with_gains:
            # Until the prior has learnt how sparse the network is, weak edges can stand in for every such gain.
            assumed = TUNING.assumed_gain[samples.nodes > 3]
            sizes = sizes._replace(course_and_node=max(sizes.course_and_node, assumed))
        taken = TUNING.nuisance_damping * self._pace
        damped = np.maximum(np.average([old, sizes], axis=0, weights=[1 - taken, taken]), self._least)
        self.nuisances = Nuisances(*np.maximum(damped, _LEAST_NUISANCE * min(self.noise_size, 1)).tolist())
