"""From a user's question to a protocol, with a clear message for one that a fit cannot answer."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from netcourse.core.arrays import Floats
from netcourse.core.courses import TimeCourses
from netcourse.core.design import Intervention, Protocol
from netcourse.core.errors import InputError, unknown
from netcourse.core.prediction.courses import time_span, top_doses, tried_doses

type Window = tuple[float, float]
"""From when and until when something acts."""

type Windows = Mapping[str, Window | Sequence[Window]]
type Treatments = Mapping[str, float | None] | Sequence[str]
"""Labels with their doses. A label alone, or with None, has its highest tried dose."""


def asked_protocol(
    data: TimeCourses,
    inhibit: Mapping[str, float],
    block: Mapping[str, float],
    treat: Treatments,
    context: str | None,
    during: Windows,
) -> Protocol:
    """The protocol that the arguments of `predict` describe."""
    doses = checked_doses(data, treat)
    remaining = {data.nodes[data.index(node)]: checked_fraction(data, left) for node, left in inhibit.items()}
    activity = {checked_target(data, node): checked_fraction(data, left) for node, left in block.items()}
    if stray := [name for name in during if name not in remaining | activity | doses]:
        raise InputError(f"{stray[0]!r} has a schedule, but is neither inhibited, blocked nor given as a treatment.")

    def timed(amounts: Mapping[str, float]) -> tuple[Intervention, ...]:
        return tuple(
            Intervention(name, amount, *window) for name, amount in amounts.items() for window in _windows(name, during)
        )

    average = context is None and len(data.contexts) > 1
    return Protocol(
        None if average else checked_context(data, context or data.contexts[0]),
        timed(remaining),
        timed(activity),
        timed(doses),
    )


def _windows(name: str, during: Windows) -> list[list[float]]:
    bounds = np.atleast_2d(np.array(during.get(name, (-math.inf, math.inf)), float))
    if bounds.shape[1:] != (2,) or not (bounds[:, 0] < bounds[:, 1]).all():
        raise InputError(f"The schedule of {name!r} needs a start and then a later end, not {during[name]}.")
    return list(bounds.tolist())


def check_timing(protocol: Protocol, first: float, last: float) -> None:
    """Refuse an intervention that begins too late to be seen."""
    interventions = (*protocol.knockdowns, *protocol.blocks, *protocol.inputs)
    acting = {each.name for each in interventions if each.start <= last}
    if idle := [each.name for each in interventions if each.name not in acting]:
        raise InputError(f"The schedule of {idle[0]!r} lies outside the predicted times, {first:g} to {last:g}.")


def described(protocol: Protocol, data: TimeCourses) -> str:
    """A protocol in words."""
    phrases: dict[str, list[str]] = {}
    dosed = {label for label in data.treatments if tried_doses(data, label).tolist() != [1]}
    for interventions, phrase in (
        (protocol.knockdowns, "{0} at {2:.4g} % of its vehicle course"),
        (protocol.blocks, "{0} blocked to {2:.4g} % of its activity"),
        (protocol.inputs, "treatment {0}"),
    ):
        for name, amount, start, end in interventions:
            words = phrase.format(name, amount, 100 * amount)
            if interventions is protocol.inputs and (name in dosed or amount != 1):
                words += f" at dose {amount:g}"
            span = f" from {start:g}" + (f" to {end:g}" if end < math.inf else " on")
            phrases.setdefault(words, []).append("" if (start, end) == (-math.inf, math.inf) else span)
    parts = [words + " and".join(spans) for words, spans in phrases.items()] or ["vehicle"]
    context = "an average context" if protocol.context is None else protocol.context
    return "; ".join(parts) + (f"; in {context}" if context else "")


def checked_context(data: TimeCourses, context: str) -> str:
    """One of the data's contexts."""
    if context not in data.contexts:
        refusal = unknown("context", context, filter(None, data.contexts))
        raise InputError(f"{refusal} The fit has no baseline for a context that was not measured.")
    return context


def checked_target(data: TimeCourses, node: str) -> str:
    """A node that can be blocked."""
    if node in data.nodes:
        return node
    if node in data.treatments:
        raise InputError(f"{node!r} is a treatment and not a node. Give it as a treatment, with or without a dose.")
    remedy = "Only a measured node can be blocked; a drug for any other is given as a treatment."
    raise InputError(f"{unknown('node', node, data.nodes)} {remedy}")


def checked_doses(data: TimeCourses, treat: Treatments) -> dict[str, float]:
    """Each treatment's dose."""
    asked = treat if isinstance(treat, Mapping) else dict.fromkeys([treat] if isinstance(treat, str) else treat)
    doses = {}
    for label, dose in asked.items():
        if label not in data.treatments:
            remedy = "For a drug that no experiment used, block the node that it targets."
            raise InputError(f"{unknown('treatment', label, data.treatments)} {remedy}")
        if dose is not None and not 0 <= dose < math.inf:
            raise InputError(f"The dose of {label} must be a number from 0 up, not {dose:g}.")
        doses[label] = float(top_doses(data)[data.treatments.index(label)] if dose is None else dose)
    return doses


def checked_fraction(data: TimeCourses, remaining: float) -> float:
    """The fraction that an inhibition leaves of a node."""
    if not 0 <= remaining <= 1:
        raise InputError(
            f"The fraction of a node that is left must be from 0 to 1, as 0.2 for 20 %, not {remaining:g}."
        )
    if remaining == 0 and data.scale == "log":
        raise InputError("On a log scale a node cannot fall to nothing. Give the fraction that is left, such as 0.1.")
    return float(remaining)


def checked_times(data: TimeCourses, times: Sequence[float] | None, until: float | None, shares: Floats) -> Floats:
    """The given times in order, or else those at `shares` of the way from the data's first time to `until`."""
    first, last = time_span(data)
    if times is not None and until is not None:
        raise InputError("Give either the times or the last time, not both.")
    given = np.unique(np.array([last if until is None else until] if times is None else times, float))
    if not (len(given) and np.isfinite(given).all() and given[0] >= first and given[-1] > first):
        shown = ", ".join(f"{time:g}" for time in given) or "none"
        raise InputError(f"The model starts at time {first:g}, so give finite times after that, not {shown}.")
    return np.interp(shares, [0, 1], [first, given[0]]) if times is None else given
