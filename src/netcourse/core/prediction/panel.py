"""Fill a gap in a panel, where many contexts had the same few protocols.

A `Correction` takes a context's other experiments to be about equally telling. A panel has enough contexts to learn
better, for each protocol and node: a line's ERK under a MEK inhibitor follows its ERK under an EGFR inhibitor, and not
its response to EGF alone. So the correction's left-out errors are regressed on the context's other experiments.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from netcourse.core.arrays import Floats, Ints
from netcourse.core.prediction.correction import TUNING, Correction
from netcourse.core.prediction.courses import finite_mean, interpolated
from netcourse.core.prediction.likeness import Traits


@dataclass(frozen=True, eq=False)
class Panel:
    """The protocols that at least `Tuning.panel_contexts` had. Without two of them it changes nothing."""

    correction: Correction

    def adjustment(self, traits: Traits, times: Floats) -> Floats:
        """What to add to the correction's levels (experiments, times, nodes), as far as each is a missing protocol."""
        evidence = self.correction.evidence
        total = np.zeros((len(traits.context), len(times), evidence.measured.shape[2]))
        if len(self._members) < 2:
            return total
        exposures = [interpolated(times, evidence.times, evidence.traits.exposure[rows[0]]) for rows in self._members]
        shares = (1 - np.abs(traits.exposure[:, np.newaxis] - exposures).max(axis=-1)).clip(0)
        shares /= shares.sum(axis=1, keepdims=True).clip(1)
        for row, protocol in np.argwhere(shares.any(axis=-1)):
            context = traits.context[row]
            if context >= 0 and np.isnan(self._departures[context, protocol]).all():
                gap = np.einsum("tnf,nf->tn", self._features(protocol)[context], self._slopes[protocol])
                total[row] += shares[row, protocol, :, np.newaxis] * interpolated(times, evidence.times, gap)
        return total

    @cached_property
    def _members(self) -> list[Ints]:
        """The courses of each protocol."""
        traits = self.correction.evidence.traits
        protocols = np.unique(traits.exposure, axis=0, return_inverse=True)[1]
        members = [np.flatnonzero(protocols == number) for number in range(protocols.max() + 1)]
        return [rows for rows in members if len(set(traits.context[rows])) >= TUNING.panel_contexts]

    @cached_property
    def _departures(self) -> Floats:
        """Of each context's residual from the protocol's mean: shape (contexts, protocols, times, nodes), or NaN."""
        contexts, residuals = self.correction.evidence.traits.context, self.correction.residuals
        table = [
            [finite_mean(residuals[rows[contexts[rows] == context]]) for rows in self._members]
            for context in range(contexts.max() + 1)
        ]
        return np.asarray(table - finite_mean(np.array(table)))

    def _features(self, protocol: int) -> Floats:
        """The other protocols' mean departure and how each differs from it, at each time and over all times."""
        others = np.moveaxis(np.delete(self._departures, protocol, axis=1), 1, -1)
        mean = finite_mean(others, -1)[..., np.newaxis]
        features = np.nan_to_num(np.concatenate([mean, others - mean], axis=-1))
        lasting = features.mean(axis=1, keepdims=True)
        return np.concatenate([features - lasting, np.broadcast_to(lasting, features.shape)], axis=-1)

    @cached_property
    def _slopes(self) -> list[Floats]:
        """For each protocol, shape (nodes, features): a ridge regression for each node."""
        evidence, found = self.correction.evidence, []
        for protocol, rows in enumerate(self._members):
            features = self._features(protocol)[evidence.traits.context[rows]] * evidence.scored[rows, ..., np.newaxis]
            features = features.reshape(-1, *features.shape[2:]).swapaxes(0, 1)
            errors = self.correction.errors[rows].reshape(-1, len(features)).T[..., np.newaxis]
            # A feature that hardly varied is held back as firmly as a usual one.
            sizes = (features**2).sum(axis=1, keepdims=True)
            ridge = np.maximum(sizes, np.median(sizes, axis=2, keepdims=True)) * TUNING.panel_ridge / len(rows) + 1e-9
            squares = features.mT @ features + ridge * np.eye(features.shape[2])
            found.append(np.linalg.solve(squares, features.mT @ errors)[..., 0])
        return found
