"""From single measurements to the weighted means that `dlmra-ml` fits.

The gains of batches and what sets replicates apart are divided out, outliers lose their weight, and a value below the
limit of detection becomes the Gaussian that says as much. What the replicates share is left to `Experiment`.
"""

from dataclasses import replace

import numpy as np
from scipy.special import expit, log_ndtr

from netcourse.core.arrays import Bools, Floats
from netcourse.methods.linear.nuisances import Estimates, Nuisances
from netcourse.methods.linear.samples import Samples, stacked
from netcourse.methods.linear.tuning import TUNING

_LEAST_WEIGHT = 1e-3  # a value that counts for less is replaced by the fit, so that it keeps its place and no more


class Observations:
    """Arrays have the shape (replicates, rows, nodes), and levels are in the units of the samples.

    Attributes:
        samples: The present means.
        batch_gains: The logarithms of the gains that are divided out, shape (batches, nodes).
        outliers: The probability that each value is an outlier.
        outlier_size: The standard deviation that they would add to the noise.
        unit: What a factor of 1 stands for in the data: for logarithms, their typical spread.
    """

    def __init__(self, samples: Samples):
        data, self.samples = samples.data, samples
        values = stacked([course.values for course in data.courses], np.nan) / samples.units
        self._measured, self._log = np.isfinite(values), data.scale == "log"
        self._spread = np.nanstd(values, axis=(0, 1))
        self.unit = float(np.sqrt(np.mean((self._spread * samples.units) ** 2)) or 1) if self._log else 1.0
        self._values, self.censored = _with_limits(samples, np.nan_to_num(values), self._measured)
        self._judged = self._measured & samples.free & ~self.censored & (not data.single_cells)

        self._in_batch = batch_membership(samples) & self._measured.any(axis=2)[..., np.newaxis]
        self.batch_gains = np.zeros((self._in_batch.shape[2], samples.nodes))
        self._gains, self._loadings = np.zeros((2, *values.shape))
        self.replicates = float(samples.counts[samples.counts > 0].mean())
        self.replicated = bool(samples.counts.max() > 1) and not data.single_cells

        self._spikes, around = _spikes(samples, np.where(self._measured, self._values, np.nan))
        self._spikes &= ~self.censored & (not data.single_cells)
        self.outliers, self.outlier_size = self._spikes.astype(float), 0.0
        self._weights = self._measured * (1 - self.outliers)
        self._average(np.where(self.censored & (not self._log), self._values / 2, self._values), around)

    def effect(self, levels: Floats) -> Floats:
        """How levels (..., nodes) change with a factor."""
        return np.broadcast_to(self.unit / self.samples.units, levels.shape) if self._log else levels

    @property
    def batch_shares(self) -> Floats:
        """Each batch's share of each mean, shape (rows, batches, nodes)."""
        totals = np.einsum("rtb,rtn->tbn", self._in_batch, self._weights)
        return np.asarray(totals / np.maximum(self.samples.counts, _LEAST_WEIGHT)[:, np.newaxis])

    def batch_contrasts(self, levels: Floats, variance: Floats) -> Floats:
        """[J r]ᵀ[J r] for the batches' gains, from replicates that lie in different batches."""
        (batches, nodes), size = self.batch_gains.shape, self.batch_gains.size
        gram, shares, effect = np.zeros((size + 1, size + 1)), self.batch_shares, self.effect(levels)
        for node in range(nodes if batches else 0):
            slopes = (self._in_batch - shares[:, :, node]) * effect[:, node, np.newaxis]
            rows = np.dstack([slopes, self._deviations[:, :, node]])
            rows = (rows * np.sqrt(self._weights[:, :, node] / variance[:, node])[..., np.newaxis]).reshape(
                -1, batches + 1
            )
            places = np.append(np.arange(node, size, nodes), size)
            gram[np.ix_(places, places)] += rows.T @ rows
        return gram

    def update(
        self, fitted: Floats, leverage: Floats, variance: Floats, batch_gains: Floats, sizes: Nuisances
    ) -> tuple[list[Estimates], list[Estimates]]:
        """Weigh the values against a fit. Returns estimates of the replicates' gains and of the samples' loadings.

        Args:
            fitted, leverage, variance: Each mean's fit and leverage, and the variance of one of its measurements.
        """
        self.batch_gains = batch_gains
        values = self._reweigh(self._corrected(), fitted, leverage, variance)
        self._average(values, fitted)
        if not self.replicated:
            return [], []
        effect, freedom = self.effect(fitted), np.zeros(fitted.shape)
        found = []
        for factors, size in ((self._gains, sizes.replicate_and_node), (self._loadings, sizes.loading)):
            estimates, used = self._between_replicates(factors, size, effect, variance)
            self._average(np.where(self.censored, values, self._corrected()), fitted)
            found.append([estimates])
            freedom += used
        self.samples = replace(self.samples, repeats=np.maximum(self.samples.repeats - freedom, 0))
        return found[0], found[1]

    def _corrected(self) -> Floats:
        factors = self._in_batch @ self.batch_gains + self._gains + self._loadings
        return np.asarray(
            self._values - self.effect(factors) * factors if self._log else self._values / np.exp(factors)
        )

    def _average(self, values: Floats, fitted: Floats) -> None:
        values = np.where(self._weights < _LEAST_WEIGHT, np.nan_to_num(fitted), values)
        self._weights = self._measured * np.maximum(self._weights, _LEAST_WEIGHT)
        self.samples = self.samples.averaging(values, self._weights)
        self._deviations = np.nan_to_num(values - self.samples.means)

    def _reweigh(self, values: Floats, fitted: Floats, leverage: Floats, variance: Floats) -> Floats:
        """Set the weights, and give the values with stand-ins for the censored ones.

        Each value is compared with the fit that the other values would give, as in expectation propagation.
        """
        counts = np.maximum(self.samples.counts, _LEAST_WEIGHT)
        left = (1 - leverage * self._weights / counts).clip(1e-6)
        present = np.nan_to_num(self.samples.means) + self._deviations
        present = np.where(self.censored | (self._weights <= _LEAST_WEIGHT), present, values)
        expected, uncertainty = present - (present - fitted) / left, leverage * variance / counts / left
        errors, total = values - expected, variance + uncertainty

        usual = total + (TUNING.least_outlier_spread * np.maximum(np.abs(self.effect(fitted)), self._spread)) ** 2
        wide = np.maximum(self._spread**2, 9 * usual)
        # The log odds of a wide Cauchy distribution against the Gaussian noise.
        odds = errors**2 / usual / 2 + np.log(2 * usual / wide / np.pi) / 2 - np.log1p(errors**2 / wide)
        share = TUNING.usual_outliers
        for _ in range(5):
            self.outliers = self._judged * expit(odds + np.log(share))
            share = np.clip(
                self.outliers.sum() / max(self._judged.sum(), 1), TUNING.usual_outliers, TUNING.most_outliers
            )
        self.outlier_size = float(np.sqrt(np.sum(self.outliers * errors**2) / max(self._judged.sum(), 1)))
        if self.outliers.max() > 0.5:  # no fit can judge a held node's values
            self.outliers[self._spikes & ~self.samples.free] = 1
        self._weights = self._measured * (1 - self.outliers)

        below, spread = self.censored, np.sqrt(total)
        room = (errors / spread)[below].clip(-30, 8)
        hazard = np.exp(-(room**2) / 2 - log_ndtr(room)) / np.sqrt(2 * np.pi)
        precision = hazard * (hazard + room)
        precision /= total[below] - precision * uncertainty[below]
        # A vague belief that the level is not far below the limit keeps the fit from running off.
        vague = np.broadcast_to(1 / (TUNING.censored_reach * self._spread + 1e-3) ** 2, below.shape)[below]
        values[below] -= spread[below] * (room + 1 / (hazard + room)) * precision / (precision + vague)
        self._weights[below] = np.minimum((precision + vague) * (total - uncertainty)[below], 1)
        return values

    def _between_replicates(
        self, factors: Floats, size: float, effect: Floats, variance: Floats
    ) -> tuple[Estimates, Floats]:
        """Refit one kind of factor in place. Returns its estimates, and the degrees of freedom that it takes."""
        first, lengths = self.samples.first[:-1], np.diff(self.samples.first)
        by_course = factors is self._gains

        def total(terms: Floats) -> Floats:
            return np.asarray(np.add.reduceat(terms, first, axis=1) if by_course else terms.sum(axis=2, keepdims=True))

        def spread(sums: Floats) -> Floats:
            return np.repeat(sums, lengths, axis=1) if by_course else sums

        # A deviation from the mean of n replicates has 1 - 1/n of their variance.
        contrast = 1 - self._weights / np.maximum(self.samples.counts, _LEAST_WEIGHT)
        information = self._weights * effect**2 / variance * (contrast > 0.01) * ~self.censored
        precision = total(information) + 1e-12
        freedom = total(information * contrast) / precision
        deviations = np.divide(self._deviations, effect, out=np.zeros(factors.shape), where=information > 0)
        values = total(information * (factors + deviations)) / precision
        kept = size**2 / (size**2 + 1 / precision)
        factors[:] = spread(np.clip(kept * values, -2, 2))
        used = (information * spread(kept * freedom / precision)).sum(axis=0)
        return Estimates(values / np.sqrt(freedom + 1e-12), 1 / precision, freedom), used


def batch_membership(samples: Samples) -> Bools:
    """Shape (replicates, rows, batches). One batch for all, or one for a single sample, is no batch."""
    courses = samples.data.courses
    labels = [np.full(c.values.shape[:2], "") if c.batches is None else c.batches for c in courses]
    named = stacked(labels, "")
    names, counts = np.unique(named[named != ""], return_counts=True)
    return np.asarray(named[..., np.newaxis] == names[(counts > 1) & (len(names) > 1)])


def _with_limits(samples: Samples, values: Floats, measured: Bools) -> tuple[Floats, Bools]:
    """The values, and which of the fitted ones are only limits. A held node below its limit is at half of it, or 0."""
    stated = [np.zeros(c.values.shape, bool) if c.censored is None else c.censored for c in samples.data.courses]
    censored = stacked(stated, False) & measured
    if not samples.log:
        knocked_out = np.repeat(samples.remaining == 0, np.diff(samples.first), axis=0)
        values = np.where(censored & ~samples.free, values / 2 * ~knocked_out, values)
    return values, censored & samples.free


def _spikes(samples: Samples, values: Floats) -> tuple[Bools, Floats]:
    """The values that stand far from those before and after them and from others at their time, and the former."""
    rows, ends = np.arange(len(samples.times)), samples.first
    first, last = (np.repeat(bounds, np.diff(ends)) for bounds in (ends[:-1], ends[1:] - 1))
    middle = np.clip(rows, first + 1, last - 1)
    window = samples.bridged[[np.clip(middle + step, first, last) for step in (-1, 0, 1)]]
    around = np.median(window, axis=0)
    roughness = np.median(np.abs(window[1] - (window[0] + window[2]) / 2), axis=0)
    far = np.maximum(TUNING.spike * roughness, np.abs(around) * (not samples.log))
    spikes = (np.abs(values - around) > far + 1e-6) & (last - first > 3)[:, np.newaxis]
    for replicate, row, node in np.argwhere(spikes):
        others = values[:, samples.times == samples.times[row], node]
        gaps = np.abs(others - values[replicate, row, node])
        spikes[replicate, row, node] = np.isfinite(others).sum() > 2 and (gaps < far[row, node]).sum() == 1
    return spikes, around
