"""Predict the response to inhibitions and treatments."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from netcourse.core.arrays import Bools, Floats
from netcourse.core.courses import TimeCourses
from netcourse.core.errors import InputError, unknown
from netcourse.core.network import Network
from netcourse.planning.cautions import extrapolations, instability, untried_inhibitions
from netcourse.planning.draws import band, fitted
from netcourse.planning.replay import time_span, was_pretreated
from netcourse.planning.request import checked_fraction, checked_times
from netcourse.planning.simulation import Conditions, first_state, simulate

Window = tuple[float, float]
"""From when and until when something acts."""

_POINTS = 51
_ALWAYS = [(-math.inf, math.inf)]


@dataclass(frozen=True, eq=False)
class Prediction:
    """What a fit expects.

    Attributes:
        table: A row a node and time. `value` is the point estimate's level, with its band from `lower` to `upper`.
            `vehicle` is the level if nothing is done, and `change` the difference, with a band of its own.
        question: What was simulated, in words.
        warnings: Reasons to doubt it, a sentence each.
        level: The share of draws inside each band.
    """

    table: pd.DataFrame
    question: str
    warnings: tuple[str, ...]
    level: float


def predict(
    network: Network,
    inhibit: Mapping[str, float] | None = None,
    treat: Sequence[str] = (),
    *,
    during: Mapping[str, Window | Sequence[Window]] | None = None,
    times: Sequence[float] | None = None,
    until: float | None = None,
    pretreated: bool | None = None,
    level: float = 0.9,
) -> Prediction:
    """Simulate a fit from the data's first time. Bands are pointwise, and leave out the noise of measurement.

    Args:
        inhibit: For each inhibited node, the fraction that is left of the course that it would otherwise follow.
        treat: Treatments seen in the data.
        during: For an inhibited node or a treatment, one (from, to) or several. Otherwise it acts throughout.
        times: When to report. By default they are evenly spaced `until` the last measured time.
        pretreated: Whether inhibitions that act at the first time began long before it. By default, as in the data.
    """
    dynamics, data = fitted(network)
    if not 0 < level < 1:
        raise InputError(f"The level of a band is between 0 and 1, such as 0.9, not {level}.")
    remaining = {node: checked_fraction(data, left) for node, left in (inhibit or {}).items()}
    treat = [treat] if isinstance(treat, str) else treat
    windows = _windows([*remaining, *treat], during or {})
    reported = checked_times(data, times, until, np.linspace(0, 1, _POINTS))
    conditions = _conditions(data, remaining, treat, windows, reported)
    if pretreated is None:
        pretreated = any(windows[node] is _ALWAYS for node in remaining) and was_pretreated(dynamics, data)

    rows = np.searchsorted(conditions.times, reported)
    levels = simulate(dynamics, conditions, first_state(dynamics, conditions, pretreated))[:, rows]
    vehicle = simulate(dynamics, Conditions.free(conditions.times, len(data.nodes), len(data.treatments)))[:, rows]
    warnings = [
        *instability(dynamics, levels[:, -1], conditions.held[-1], np.ptp(conditions.times)),
        *untried_inhibitions(data, remaining),
        *extrapolations(data, reported, levels[0], conditions.held.sum(axis=0) > 0),
        *_assumptions(data, remaining, len(levels)),
    ]
    question = _question(remaining, treat, windows, pretreated and bool(conditions.held[0].any()))
    return Prediction(_table(data.nodes, reported, levels, vehicle, level), question, tuple(warnings), level)


def _windows(inputs: Sequence[str], during: Mapping[str, Window | Sequence[Window]]) -> dict[str, list[Window]]:
    windows = dict.fromkeys(inputs, _ALWAYS)
    for name, given in during.items():
        if name not in windows:
            raise InputError(f"{name!r} has a schedule, but is neither inhibited nor given as a treatment.")
        bounds = np.atleast_2d(np.array(given, float))
        if bounds.shape[1:] != (2,) or not (bounds[:, 0] < bounds[:, 1]).all():
            raise InputError(f"The schedule of {name!r} needs a start and then a later end, not {given}.")
        windows[name] = [(start, end) for start, end in bounds.tolist()]
    return windows


def _conditions(
    data: TimeCourses,
    remaining: Mapping[str, float],
    treat: Sequence[str],
    windows: Mapping[str, Sequence[Window]],
    reported: Floats,
) -> Conditions:
    """From the data's first time, through every reported time and every switch."""
    first, last = time_span(data)[0], reported[-1]
    switches = np.clip([bound for each in windows.values() for window in each for bound in window], first, last)
    times = np.unique(np.concatenate([[first], reported, switches]))

    def acting(name: str) -> Bools:
        when: Bools = np.any([(start <= times) & (times < end) for start, end in windows[name]], axis=0)
        if not when.any():
            raise InputError(f"The schedule of {name!r} lies outside the predicted times, {first:g} to {last:g}.")
        return when

    conditions = Conditions.free(times, len(data.nodes), len(data.treatments))
    for node, left in remaining.items():
        conditions.inhibit(data.index(node), left, data.scale == "log", acting(node))
    for label in treat:
        if label not in data.treatments:
            raise unknown("treatment", label, data.treatments)
        conditions.doses[:, data.treatments.index(label)] = acting(label)
    return conditions


def _assumptions(data: TimeCourses, remaining: Mapping[str, float], draws: int) -> Iterator[str]:
    if draws < 3:
        yield "This fit has no draws, so there are no bands. Infer the network with auto, dlmra-ml or bayes for them."
    if remaining and data.scale == "log":
        yield "The values are taken to be logarithms to base 2, so that leaving half of a node lowers it by 1."


def _question(
    remaining: Mapping[str, float], treat: Sequence[str], windows: Mapping[str, Sequence[Window]], pretreated: bool
) -> str:
    def when(name: str) -> str:
        spans = (f" from {start:g}" + (f" to {end:g}" if end < math.inf else " on") for start, end in windows[name])
        return "" if windows[name] is _ALWAYS else " and".join(spans)

    parts = [f"{node} at {100 * left:.4g} % of its vehicle course{when(node)}" for node, left in remaining.items()]
    parts += [f"treatment {label}{when(label)}" for label in treat]
    return "; ".join(parts or ["vehicle"]) + ("; inhibited long before the first time" if pretreated else "")


def _table(nodes: Sequence[str], times: Floats, levels: Floats, vehicle: Floats, level: float) -> pd.DataFrame:
    change = levels - vehicle
    names = "value", "lower", "upper", "vehicle", "change", "change_lower", "change_upper"
    columns = levels[0], *band(levels, level), vehicle[0], change[0], *band(change, level)
    keys = {"node": np.repeat(np.array(nodes, object), len(times)), "time": np.tile(times, len(nodes))}
    return pd.DataFrame(keys | {name: column.T.ravel() for name, column in zip(names, columns, strict=True)})
