"""Fitted rates of change, with draws that carry their uncertainty."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from typing import Any, Protocol, cast

import numpy as np

from netcourse.core.arrays import Floats, Ints

SHARED = {"shared": True}
"""The metadata of a field that has no axis of draws, though it has two axes or more. `noise` needs none."""


def noise_variance(law: Floats, levels: Floats) -> Floats:
    """The variance of one measurement of levels (..., nodes), under a law (2, nodes): additive and proportional sd."""
    return np.asarray(law[0] ** 2 + (law[1] * levels) ** 2)


class Dynamics(Protocol):
    """A fitted model dx/dt = rates(x), on the scale that was fitted (`Network.fitted_scale`).

    Draw 0 is the point estimate; any others are equally likely draws from the fit's uncertainty. Nodes are in the
    order of `Network.names`, and treatments in that of `TimeCourses.treatments`. An implementation is a frozen
    dataclass in `netcourse.core` whose fields are all arrays, so that a record can store it.
    """

    @property
    def initial(self) -> Floats:
        """The unperturbed state at the first time, shape (draws, nodes)."""

    @property
    def noise(self) -> Floats:
        """The law of measurement noise, as `noise_variance` takes it."""

    def rates(self, states: Floats, doses: Floats, stimulated: bool = True) -> Floats:
        """dx/dt under each draw, for states (draws, nodes) and doses (treatments,).

        `stimulated=False` gives the rates before the stimulus that all experiments share.
        """

    def jacobians(self, states: Floats) -> Floats:
        """d rates / dx under each draw at states (draws, nodes): shape (draws, targets, sources)."""

    def formulas(self, states: Sequence[str], doses: Sequence[str]) -> list[str]:
        """Each node's rate under draw 0, as SBML Level 3 infix text in the given symbols."""


def take[Kind: Dynamics](dynamics: Kind, draws: Ints) -> Kind:
    """These draws alone."""
    record = cast(Any, dynamics)
    arrays = {f.name: getattr(record, f.name) for f in fields(record) if f.name != "noise" and f.metadata != SHARED}
    return cast(Kind, replace(record, **{name: array[draws] for name, array in arrays.items() if array.ndim > 1}))


@dataclass(frozen=True, eq=False)
class LinearDynamics:
    """dx/dt = basal + stimulus + weights x + effects u: paper A's Eq. 17, with treatments u.

    Attributes:
        weights: Shape (draws, targets, sources).
        basal, stimulus, initial: Shape (draws, nodes).
        effects: Shape (draws, nodes, treatments).
    """

    weights: Floats
    basal: Floats
    stimulus: Floats
    effects: Floats
    initial: Floats
    noise: Floats

    def rates(self, states: Floats, doses: Floats, stimulated: bool = True) -> Floats:
        inputs = self.basal + stimulated * self.stimulus + self.effects @ doses
        rates: Floats = inputs + (self.weights @ states[..., np.newaxis])[..., 0]
        return rates

    def jacobians(self, states: Floats) -> Floats:
        return self.weights

    def formulas(self, states: Sequence[str], doses: Sequence[str]) -> list[str]:
        constants = (self.basal[0] + self.stimulus[0]).tolist()
        rows = np.hstack([self.weights[0], self.effects[0]]).tolist()
        symbols = [*states, *doses]
        return [
            " + ".join([repr(constant), *(f"{w!r} * {s}" for w, s in zip(row, symbols, strict=True) if w)])
            for constant, row in zip(constants, rows, strict=True)
        ]
