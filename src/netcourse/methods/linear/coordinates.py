"""The coordinates in which the posterior of `dlmra-ml` is nearly Gaussian.

Data fixes the ratios within a node's row of rates far better than the speed of the whole row, so in the rates
themselves the posterior is a widening cone. A row is therefore written as a speed times ratios:

    F_ii = reference × sinh(η_i),    any other rate of the row = speed_i × ratio,    speed_i = reference × cosh(η_i).

For a node that decays much faster than the reference, η is a logarithm and the ratios are MRA's local response
coefficients. Transition rates are tied across rows, and are only divided by the reference.
"""

from typing import NamedTuple

import numpy as np

from netcourse.core.arrays import Floats
from netcourse.methods.linear.problem import Layout


class Point(NamedTuple):
    """A value of the shared parameters: dx/dt = rates · (x - origin, 1, doses). Leading axes are draws.

    The vehicle begins at `rest`, which is also the origin unless the nodes are proportions. `batch_gains` are
    logarithms, by batch and then by node.
    """

    rates: Floats
    speeds: Floats
    rest: Floats
    origin: Floats
    batch_gains: Floats

    @property
    def weights(self) -> Floats:
        return self.rates[..., : self.rest.shape[-1]]

    @property
    def basal(self) -> Floats:
        return np.asarray(-(self.weights @ self.origin[..., np.newaxis])[..., 0])


class Coordinates(NamedTuple):
    """Parameters are the layout's ratios, with η in place of each self-edge, then the resting levels and any gains."""

    layout: Layout
    transitions: bool
    reference: float
    gains: int = 0

    def point(self, parameters: Floats) -> Point:
        ratios, others = self.layout.spread(parameters), parameters[..., len(self.layout.entry) :]
        rest, gains = others[..., : self.layout.shape[0]], others[..., self.layout.shape[0] :]
        if self.transitions:
            return Point(self.reference * ratios, np.full(rest.shape, self.reference), rest, 0 * rest, gains)
        nodes = np.arange(rest.shape[-1])
        etas = ratios[..., nodes, nodes].clip(-20, 20)
        speeds = self.reference * np.cosh(etas)
        ratios[..., nodes, nodes] = np.tanh(etas)
        return Point(speeds[..., np.newaxis] * ratios, speeds, rest, rest, gains)

    def parameters(self, rates: Floats, others: Floats) -> Floats:
        """The inverse of `point`, given the parameters that follow the ratios."""
        ratios = rates / self.reference
        if not self.transitions:
            etas = np.arcsinh(ratios.diagonal())
            ratios /= np.cosh(etas)[:, np.newaxis]
            np.fill_diagonal(ratios, etas)
        return np.append(ratios.flat[self.layout.entry], others)

    def slopes(self, point: Point, by_rate: Floats, by_rest: Floats) -> Floats:
        """Derivatives by the parameters, from those by the rates (count, nodes, columns) and by the resting levels."""
        by_ratio = by_rate * point.speeds[:, np.newaxis]
        if not self.transitions:
            nodes, decays = np.arange(len(point.rest)), point.rates.diagonal()
            others = np.einsum("rij,ij->ri", by_rate, point.rates) - by_rate[:, nodes, nodes] * decays
            by_ratio[:, nodes, nodes] += others * decays / point.speeds
        gathered = self.layout.gather(by_ratio.reshape(len(by_rate), point.rates.size))
        return np.hstack([gathered, by_rest, np.zeros((len(by_rate), self.gains))])

    def basal_slopes(self, point: Point) -> Floats:
        """The derivatives of each node's basal production over its speed."""
        nodes = np.arange(len(point.rest))
        by_rate = np.zeros((len(nodes), *point.rates.shape))
        by_rate[nodes, nodes, : len(nodes)] = -point.origin
        by_rate[nodes, nodes, nodes] -= point.basal * point.rates.diagonal() / point.speeds**2
        return self.slopes(point, by_rate, -point.weights) / point.speeds[:, np.newaxis]
