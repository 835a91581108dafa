"""Draws and intervals from the posterior of `dlmra-ml`, in the data's units."""

import numpy as np

from netcourse.core.arrays import Floats
from netcourse.core.dynamics import LinearDynamics
from netcourse.methods.linear.posterior import Posterior
from netcourse.methods.linear.prior import DECAY
from netcourse.methods.linear.tuning import TUNING

DRAWS = 200
_INTERVAL_DRAWS = 2000


def _widening(posterior: Posterior) -> float:
    """The factor on the posterior's spread. A linearised fit is too sure of itself, the more so the less it knows.

    The constants are calibrated on simulated dense networks.
    """
    decays = np.flatnonzero(posterior.prior.kinds == DECAY)
    vagueness = np.sqrt(posterior.marginals.variance[decays].sum() / max(len(decays), 1))
    return 1 + TUNING.widening * min(float(vagueness) / TUNING.vague_decay, 1)


def draw_dynamics(posterior: Posterior, rng: np.random.Generator) -> LinearDynamics:
    """The estimate, then draws. If the estimate is stable, unstable draws are passed over while others are left."""
    root, nodes = posterior.gaussian.root, posterior.samples.nodes
    # Predictions depend on what the data fixes best, and need less widening than the weights.
    steps = _widening(posterior) ** 0.75 * rng.standard_normal((2 * DRAWS, len(root))) @ root.T
    steps[0] = 0
    point = posterior.coordinates.point(posterior.prior.with_required_signs(posterior.parameters + steps))
    if posterior.coordinates.transitions:
        moves = point.weights.clip(0) * (1 - np.eye(nodes))
        point.weights[:] = moves - moves.sum(axis=1, keepdims=True) * np.eye(nodes)
        kept = np.arange(DRAWS + 1)
    else:
        # A new experiment departs from the linear model as much as those that were seen.
        shifts = posterior.errors.misfit * point.speeds[1:] * rng.standard_normal((len(steps) - 1, nodes))
        point.rates[1:, :, nodes] += shifts
        unstable = np.linalg.eigvals(point.weights).real.max(axis=1) > 0
        kept = np.argsort(unstable & ~unstable[0], kind="stable")[: DRAWS + 1]
    noise = posterior.noise_with(float(np.linalg.norm(posterior.nuisances)))
    return posterior.samples.dynamics(point.rates[kept], point.basal[kept], point.rest[kept], noise)


def intervals(posterior: Posterior, rng: np.random.Generator) -> Floats:
    """The 95 % limits of each weight, shape (2, nodes, nodes).

    A ratio is drawn from its own mixture, which keeps the chance that it is exactly 0, and its row's speed from the
    joint Gaussian given that ratio.
    """
    (layout, transitions, reference, _), samples = posterior.coordinates, posterior.samples
    count, root = len(layout.entry), posterior.gaussian.root
    widening, marginals = _widening(posterior), posterior.marginals
    ratios = marginals._replace(spreads=widening * marginals.spreads).draw(rng, _INTERVAL_DRAWS)[:, :count]
    ratios = posterior.prior.with_required_signs(ratios)
    if transitions:
        rates = layout.spread(reference * rng.permuted(ratios, axis=0).clip(0))
    else:
        position = np.full(layout.shape, -1)
        position.flat[layout.entry] = np.arange(count)
        own = position.diagonal()[layout.entry // layout.shape[1]]  # the η of each ratio's row, if it has one
        variances = np.einsum("ij,ij->i", root, root)
        slopes = np.einsum("ij,ij->i", root[:count], root[own]) / variances[:count]
        spread = widening * np.sqrt((variances[own] - slopes**2 * variances[:count]).clip(0))
        etas = posterior.parameters[own] + slopes * (ratios - posterior.parameters[:count])
        etas = (etas + spread * rng.standard_normal(ratios.shape)).clip(-20, 20) * (own >= 0)
        rates = layout.spread(reference * np.where(own == np.arange(count), np.sinh(etas), np.cosh(etas) * ratios))
    return np.asarray(np.quantile((rates * samples.rate_units)[:, :, : samples.nodes], [0.025, 0.975], axis=0))
