"""The generalised Lotka-Volterra law: each species grows in proportion to its own abundance."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from netcourse.core.arrays import Bools, Floats
from netcourse.core.dynamics import SHARED


@dataclass(frozen=True, eq=False)
class CommunityDynamics:
    """dx_i/dt = x_i (growth_i + Σ interactions_ij x_j + Σ effects_ik u_k) + arrivals_i · (1, u).

    For shares of a total, every species is also diluted at the rate at which the total grows. That is the replicator
    equation (Hofbauer and Sigmund 1998).

    Attributes:
        interactions: Shape (draws, targets, sources).
        growth, initial: Shape (draws, nodes).
        effects: Shape (draws, nodes, treatments).
        arrivals: Shape (nodes, 1 + treatments): what comes in all the time, and with each treatment.
        shares: Whether the total stays as it begins.
    """

    interactions: Floats
    growth: Floats
    effects: Floats
    arrivals: Floats = field(metadata=SHARED)
    shares: Bools
    initial: Floats
    noise: Floats

    def rates(self, states: Floats, doses: Floats, stimulated: bool = True) -> Floats:
        """The doses may also have a row for each row of the states."""
        states = np.maximum(states, 0)
        rates = self._undiluted(states, doses)
        return rates - states * _dilution(rates, states) if self.shares else rates

    def jacobians(self, states: Floats, doses: Floats | None = None) -> Floats:
        states, identity = np.maximum(states, 0), np.eye(states.shape[-1])
        doses = np.zeros(self.effects.shape[-1]) if doses is None else doses
        jacobians = states[..., np.newaxis] * self.interactions
        jacobians += self._per_capita(states, doses)[..., np.newaxis] * identity
        if not self.shares:
            return jacobians
        dilution = _dilution(self._undiluted(states, doses), states)
        slopes = (jacobians.sum(axis=-2) - dilution) / _total(states)
        return jacobians - dilution[..., np.newaxis] * identity - states[..., np.newaxis] * slopes[..., np.newaxis, :]

    def formulas(self, states: Sequence[str], doses: Sequence[str]) -> list[str]:
        def affine(constant: float, slopes: Sequence[float], symbols: Sequence[str]) -> str:
            return " + ".join([repr(constant), *(f"{w!r} * {s}" for w, s in zip(slopes, symbols, strict=True) if w)])

        rows = np.column_stack([self.growth[0], self.interactions[0], self.effects[0]]).tolist()
        rates = [
            f"{state} * ({affine(row[0], row[1:], [*states, *doses])}) + {affine(arrival[0], arrival[1:], doses)}"
            for state, row, arrival in zip(states, rows, self.arrivals.tolist(), strict=True)
        ]
        if not self.shares:
            return rates
        dilution = f"({' + '.join(rates)}) / ({' + '.join(states)})"
        return [f"{rate} - {state} * {dilution}" for state, rate in zip(states, rates, strict=True)]

    def _per_capita(self, states: Floats, doses: Floats) -> Floats:
        return np.asarray(self.growth + np.matvec(self.interactions, states) + np.matvec(self.effects, doses))

    def _undiluted(self, states: Floats, doses: Floats) -> Floats:
        arriving = self.arrivals[:, 0] + np.matvec(self.arrivals[:, 1:], doses)
        return np.asarray(states * self._per_capita(states, doses) + arriving)


def _total(states: Floats) -> Floats:
    return np.asarray(states.sum(axis=-1, keepdims=True) + 1e-300)


def _dilution(rates: Floats, states: Floats) -> Floats:
    return np.asarray(rates.sum(axis=-1, keepdims=True) / _total(states))
