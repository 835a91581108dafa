"""The posterior of a community's rates: Gauss-Newton steps between updates of the noise and of the sparse prior."""

from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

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


class Shifts(NamedTuple):
    """Changes in growth that no edge explains, with a column a species, and how much each species' shifts vary."""

    values: Floats
    variances: Floats

    def learnt(self, means: Floats, uncertainty: Floats) -> Floats:
        """Better variances, from the posterior means and variances of the values (MacKay's update)."""
        return pooled_variances((means**2).sum(axis=0), (1 - uncertainty / self.variances).sum(axis=0), self.variances)


class CommunityFit:
    """Parameters are the allowed entries of [interactions growth effects], in `units`. It is fitted when it is made.

    Attributes:
        marginals, covariance: Each parameter's posterior, and that of the Gaussian that stands for their joint one.
        common, own: What growth gains in each of the census' periods, and in each course.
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
        self.common, self.own = (
            Shifts(np.zeros((rows, nodes)), np.full(nodes, TUNING.first_shift**2))
            for rows in (census.inputs.shape[2] - treatments, len(census.held))
        )
        self.converged, self.rounds = False, 0
        present = self._filtered(np.append(self.parameters, self.common.values), self.own.values)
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

    def _filtered(self, shared: Floats, own: Floats) -> Filtered:
        """`shared` is the parameters and then the common shifts."""
        dynamics = self.dynamics(shared[np.newaxis])
        common = shared[len(self.parameters) :].reshape(1, *self.common.values.shape[::-1]) * self._speed
        shifted = replace(
            dynamics,
            growth=dynamics.growth + own * self._speed,
            effects=np.dstack([dynamics.effects, common]),
            arrivals=np.hstack([dynamics.arrivals, 0 * common[0]]),
        )
        return filtered(self.census, shifted, self.noise)

    def _linearised(self, present: Filtered) -> tuple[Floats, Floats, Floats]:
        """[J e]ᵀ[J e] by the shared unknowns, with each course's own shifts integrated out.

        Also, for those shifts, their covariance if the shared unknowns were known, and the rows [B s] for which their
        best step is s - B times the shared one.
        """
        (nodes, columns), count = self.layout.shape, len(present.gram) - 1
        places = np.arange(count).reshape(nodes, -1)
        entry = np.concatenate([places[:, :columns].flat[self.layout.entry], places[:, columns:].ravel(), [count]])
        units = np.concatenate([self.units.flat[self.layout.entry], np.full(self.common.values.size, self._speed), [1]])
        information = present.by_course[..., places[:, nodes]] * self._speed**2
        covariance = np.asarray(np.linalg.inv(information + np.diag(1 / self.own.variances)), float)
        coupling = present.by_course[..., entry] * units * self._speed
        coupling[..., -1] -= self.own.values / self.own.variances
        solved = covariance @ coupling
        gram = present.gram[np.ix_(entry, entry)] * np.outer(units, units)
        return gram - np.vstack(list(coupling)).T @ np.vstack(list(solved)), covariance, solved

    def _round(self, present: Filtered) -> Filtered:
        count, prior, shared = len(self.parameters), self.prior, np.append(self.parameters, self.common.values.T)
        gram, own_covariance, solved = self._linearised(present)
        information, of_common = gram[:-1, :-1], np.repeat(1 / self.common.variances, len(self.common.values))
        pull = gram[-1, :-1] + information @ shared

        def gaussian() -> tuple[Floats, Floats]:
            covariance = inv(information + np.diag(np.append(prior.precision, of_common)), assume_a="pos")
            return covariance @ (pull + np.append(prior.shift, 0 * of_common)), covariance

        mean, covariance = gaussian()
        for _ in range(TUNING.prior_sweeps * (self.rounds >= TUNING.rounds_before_prior)):
            self.marginals = prior.update(mean[:count], covariance.diagonal()[:count])[0]
            mean, covariance = gaussian()
        step, variances, self.covariance = mean - shared, covariance.diagonal(), covariance[:count, :count]
        moved = np.quantile((np.abs(step) / np.sqrt(variances + 1 / (1 + information.diagonal())))[:count], 0.9)
        self.converged = bool(self.rounds > 2 * TUNING.rounds_before_prior and moved < TUNING.settled_step)

        def by_period(unknowns: Floats) -> Floats:
            return unknowns[count:].reshape(self.common.values.shape[::-1]).T

        own_step, slopes = solved @ np.append(-step, 1), solved[..., :-1]
        own_variances = own_covariance.diagonal(0, 1, 2) + np.vecdot(slopes @ covariance, slopes)
        values, used = np.count_nonzero(self.census.counts[1:]), np.sum(covariance * information)
        used += np.sum(1 - own_covariance.diagonal(0, 1, 2) / self.own.variances)
        self.noise = present.noise(self.census, self.noise, max(1 - used / values, 0.2))
        trial = present
        for fraction in (0.7, 0.3, 0.1, 0):
            reached, own = shared + fraction * step, self.own.values + fraction * own_step
            with suppress(np.linalg.LinAlgError):  # a step into explosive growth breaks the filter
                if (trial := self._filtered(reached, own)).gram[-1, -1] < 1.5 * max(present.gram[-1, -1], values):
                    break
        self.parameters = reached[:count]
        learnt = self.common.learnt(by_period(mean), by_period(variances))
        self.common = Shifts(by_period(reached), np.maximum(learnt, TUNING.least_common_shift**2))
        self.own = Shifts(own, self.own.learnt(self.own.values + own_step, own_variances))
        return trial
