"""The posterior of a community's rates: Gauss-Newton steps between updates of the noise and of the sparse prior."""

from dataclasses import replace
from functools import cached_property

import numpy as np
from scipy.linalg import inv

from netcourse.core.arrays import Floats
from netcourse.core.community_dynamics import CommunityDynamics
from netcourse.core.knowledge import EdgePrior
from netcourse.core.parallel import report_progress
from netcourse.methods.community.census import Census
from netcourse.methods.community.filtering import Filtered, Noise, filtered, pooled_variances
from netcourse.methods.community.tuning import TUNING
from netcourse.methods.linear.prior import Marginals, Prior
from netcourse.methods.linear.problem import Layout


class CommunityFit:
    """Parameters are the allowed entries of [interactions growth effects], in `units`. It is fitted when it is made.

    Attributes:
        marginals, covariance: Each parameter's posterior, and that of the Gaussian that stands for their joint one.
        shifts, shift_variances: What each species' growth gains in each of the census' periods, and how much that varies.
    """

    marginals: Marginals
    covariance: Floats

    def __init__(self, census: Census, known: EdgePrior):
        nodes, treatments = len(census.limits), census.doses.shape[2]
        allowed = np.hstack([known.allowed, np.ones((nodes, 1 + treatments), bool)])
        self.census, self.layout, self.noise = census, Layout.of(allowed, transitions=False), Noise.first(census)
        self._speed = TUNING.reference_speed * census.speed
        self.prior = Prior.of(self.layout, known, transitions=False, logs=True)
        # At first every species grows logistically towards its typical abundance.
        self.parameters = (np.eye(1, allowed.shape[1], nodes) - np.eye(*allowed.shape)).flat[self.layout.entry]
        self.shifts = np.zeros((nodes, census.inputs.shape[2] - treatments))
        self.shift_variances = np.full(nodes, TUNING.first_common_shift**2)
        self.converged, self.rounds = False, 0
        present = self._filtered(np.append(self.parameters, self.shifts))
        while not self.converged and self.rounds < TUNING.most_rounds:
            present = self._round(present)
            self.rounds += 1
            report_progress("Fitting", TUNING.most_rounds if self.converged else self.rounds, TUNING.most_rounds)

    @cached_property
    def units(self) -> Floats:
        """What turns the matrix of rates into the data's units, shape (nodes, columns)."""
        census = self.census
        top_doses = np.where(census.doses.any(axis=(0, 1)), census.doses.max(axis=(0, 1)), 1)
        sources = np.concatenate([census.typical, [1], top_doses])
        return np.asarray(np.tile(self._speed / sources, (len(census.typical), 1)))

    def dynamics(self, parameters: Floats) -> CommunityDynamics:
        """For parameters of shape (draws, parameters)."""
        census, nodes, rates = self.census, len(self.units), self.layout.spread(parameters) * self.units
        proportional = np.sqrt(self.noise.measurement.usual + self.noise.loading * (not census.shares))
        # A species that nothing brings in is exactly 0 where it is absent, and must not invade from its own noise.
        additive = proportional * census.limits * np.where(census.arrivals[:, 0] > 0, 1, 1e-9)
        untouched = ~np.array([bool(course.perturbed) for course in census.data.courses])
        initial = census.levels[0, untouched if untouched.any() else slice(None)].mean(axis=0)
        return CommunityDynamics(
            interactions=rates[..., :nodes],
            growth=rates[..., nodes],
            effects=rates[..., nodes + 1 :],
            arrivals=census.arrivals,
            shares=np.array(census.shares),
            initial=np.tile(initial, (len(rates), 1)),
            noise=np.array([additive, proportional]),
        )

    def _filtered(self, unknowns: Floats) -> Filtered:
        """The unknowns are the parameters and then the shifts."""
        dynamics = self.dynamics(unknowns[np.newaxis])
        shifts = unknowns[len(self.parameters) :].reshape(1, *self.shifts.shape) * self._speed
        effects, arrivals = np.dstack([dynamics.effects, shifts]), np.hstack([dynamics.arrivals, 0 * self.shifts])
        return filtered(self.census, replace(dynamics, effects=effects, arrivals=arrivals), self.noise)

    def _normal_equations(self, gram: Floats) -> tuple[Floats, Floats]:
        """The information on the unknowns, and the gradient of the log likelihood."""
        nodes, columns = self.layout.shape
        places = np.arange(len(gram) - 1).reshape(nodes, -1)
        entry = np.append(places[:, :columns].flat[self.layout.entry], places[:, columns:])
        units = np.append(self.units.flat[self.layout.entry], np.full(self.shifts.size, self._speed))
        return gram[np.ix_(entry, entry)] * np.outer(units, units), gram[-1, entry] * units

    def _round(self, present: Filtered) -> Filtered:
        count, prior, unknowns = len(self.parameters), self.prior, np.append(self.parameters, self.shifts)
        information, gradient = self._normal_equations(present.gram)
        pull, of_shifts = gradient + information @ unknowns, np.repeat(1 / self.shift_variances, self.shifts.shape[1])

        def gaussian() -> tuple[Floats, Floats]:
            covariance = inv(information + np.diag(np.append(prior.precision, of_shifts)), assume_a="pos")
            return covariance @ (pull + np.append(prior.shift, 0 * of_shifts)), covariance

        mean, covariance = gaussian()
        for _ in range(TUNING.prior_sweeps * (self.rounds >= TUNING.rounds_before_prior)):
            self.marginals = prior.update(mean[:count], covariance.diagonal()[:count])[0]
            mean, covariance = gaussian()
        step, variances, self.covariance = mean - unknowns, covariance.diagonal(), covariance[:count, :count]
        moved = np.quantile((np.abs(step) / np.sqrt(variances + 1 / (1 + information.diagonal())))[:count], 0.9)
        self.converged = bool(self.rounds > 2 * TUNING.rounds_before_prior and moved < TUNING.settled_step)

        # MacKay's update, with each species drawn towards the others.
        squares, freedom = np.reshape([mean[count:] ** 2, 1 - variances[count:] * of_shifts], (2, *self.shifts.shape))
        self.shift_variances = pooled_variances(squares.sum(axis=1), freedom.sum(axis=1), self.shift_variances)
        values, used = np.count_nonzero(self.census.counts[1:]), np.sum(covariance * information)
        self.noise = present.noise(self.census, self.noise, max(1 - used / values, 0.2))
        for fraction in (0.7, 0.3, 0.1, 0):
            trial = self._filtered(moved_to := unknowns + fraction * step)
            if trial.gram[-1, -1] < 1.5 * max(present.gram[-1, -1], values):
                break
        self.parameters, self.shifts = moved_to[:count], moved_to[count:].reshape(self.shifts.shape)
        return trial
