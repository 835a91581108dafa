"""Recognises nodes that are shares of one whole, as cell states are."""

from typing import Literal

import numpy as np

from netcourse.core.arrays import Floats
from netcourse.core.errors import InputError, unknown
from netcourse.core.findings import Finding
from netcourse.methods.linear.samples import Samples

Model = Literal["auto", "open", "transitions"]

RECOGNISED = Finding(
    "transitions",
    "note",
    "The nodes add up to a constant, so they were fitted as states between which cells move. "
    "Set model to 'open' if they are not proportions.",
)


def as_proportions(samples: Samples, model: Model) -> Samples | None:
    """The samples in units in which the nodes sum to 1, or None if the open model applies."""
    if model not in ("auto", "open", "transitions"):
        raise unknown("model", str(model), ["auto", "open", "transitions"])
    possible = samples.nodes > 1 and not samples.log
    if model == "transitions" and not possible:
        raise InputError("Transitions need the proportions of two states or more, not their logarithms.")
    if model == "open" or not possible:
        return None
    shares = _conserved_shares(samples)
    if shares is None and model == "transitions":
        shares = samples.units / (np.abs(samples.bridged) @ samples.units).mean().clip(1e-300)
    return None if shares is None else samples.in_units(1 / shares)


def noisy_proportions(samples: Samples) -> Samples | None:
    """The samples as shares, if their sum is 1 or 100 but for noise so strong that only a fit can confirm it."""
    totals = samples.means[(samples.counts > 0).all(axis=1)] @ samples.units
    if samples.nodes < 2 or samples.log or len(totals) < samples.nodes + 2:
        return None
    white = np.mean(np.diff(totals) ** 2) / 2 > totals.var() * max(1 - 4 / len(totals) ** 0.5, 0.3)
    white &= bool(np.nanmean(samples.means < -0.1) < 0.05)
    for whole in (1, 100):
        if white and abs(totals.mean() / whole - 1) < min(0.01 + 4 * totals.std() / whole / len(totals) ** 0.5, 0.3):
            return samples.in_units(whole / samples.units)
    return None


def _conserved_shares(samples: Samples) -> Floats | None:
    """Positive weights under which the nodes sum to 1 at every time, as nearly as their noise allows.

    A plain sum of 1 or 100 needs only to show no trend. Any other sum, as when the nodes have different units, must
    also vary far less than its parts, since it could be steady by chance.
    """
    levels = samples.means[(samples.counts > 0).all(axis=1)]
    if len(levels) < samples.nodes + 2 or (levels.mean(axis=0) <= 0).any():
        return None
    # A knockout's zeros make the parts vary widely, and noise can then hide a sum that is not constant.
    knockouts = samples.has_knockout
    for whole in () if knockouts else (1, 100):
        shares = samples.units / whole
        total = levels @ shares
        if abs(total.mean() - 1) < 0.01 + 2.5 * total.std() / len(total) ** 0.5 and _is_steady(levels, shares, 0.5):
            return shares
    fitted = np.asarray(np.linalg.lstsq(levels, np.ones(len(levels)))[0], float)
    if fitted.min() <= 1e-6:
        return None
    plain = samples.units / (levels @ samples.units).mean()
    # Noise biases fitted weights, so the plain sum is kept unless they do far better.
    shares = plain if (levels @ plain).var() < 4 * (levels @ fitted).var() + 1e-16 else fitted
    return shares if _is_steady(levels, shares, 1e-4 if knockouts else 0.03) else None


def _is_steady(levels: Floats, shares: Floats, most_variance: float) -> bool:
    """Whether the sum has at most this share of the parts' variance, and is constant but for rounding or noise."""
    parts = levels * shares
    total = parts.sum(axis=1)
    variance, of_parts = total.var(), parts.var(axis=0).sum()
    if parts.min() < -0.25 or not variance < most_variance * of_parts:
        return False
    # For white noise, half the mean square of successive differences equals the variance (von Neumann).
    noise = np.mean(np.diff(total) ** 2) / 2
    return bool(variance < 1e-5 * of_parts or noise > variance * max(1 - 3 / len(total) ** 0.5, 0.5))
