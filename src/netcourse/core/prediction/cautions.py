"""Reasons to doubt a prediction: an unstable model, or a question outside what was measured."""

from collections.abc import Iterator, Mapping

import numpy as np

from netcourse.core.arrays import Bools, Floats
from netcourse.core.courses import TimeCourses
from netcourse.core.design import Protocol
from netcourse.core.dynamics import Dynamics, take
from netcourse.core.prediction.courses import ever_inhibited, is_control, level_range, time_span, tried_doses
from netcourse.core.wording import listed

_SLOWEST_GROWTH = 0.05  # over the whole time span; a conserved total has a growth of exactly 0, give or take rounding
_EIGENVALUE_WORK = 2e7  # draws times nodes cubed
_NOTABLE_SHARE = 0.1
_RANGE_MARGIN = 0.25


def instability(dynamics: Dynamics, last: Floats, held: Bools, duration: float) -> Iterator[str]:
    """Whether the model fails to settle from its `last` states (draws, nodes), with some nodes held."""
    unstable, free = np.asarray(np.isnan(last).any(axis=1)), np.flatnonzero(~held)
    if len(free) and (count := min(len(last), int(_EIGENVALUE_WORK / len(held) ** 3))):
        jacobians = take(dynamics, np.arange(count)).jacobians(np.nan_to_num(last[:count]))[:, free][:, :, free]
        growth = np.linalg.eigvals(np.nan_to_num(jacobians)).real.max(axis=1)
        unstable = unstable[:count] | (growth * duration > _SLOWEST_GROWTH)
    if unstable[0]:
        yield "The fitted model is unstable: a small difference grows with time, so do not trust its later values."
    elif len(unstable) > 1 and (share := unstable[1:].mean()) >= _NOTABLE_SHARE:
        yield f"The model is unstable in {100 * share:.0f} % of its draws, so its bands widen with time."


def untried_inhibitions(data: TimeCourses, remaining: Mapping[str, float]) -> Iterator[str]:
    """Inhibitions that no experiment matches."""
    tried = {node: [c.perturbed[node] for c in data.courses if node in c.perturbed] for node in remaining}
    if never := [node for node, fractions in tried.items() if not fractions]:
        yield f"No experiment perturbed {listed(never)}, so the response is inferred from other experiments."
    for node, fractions in tried.items():
        if fractions and remaining[node] < np.min(fractions):
            least = 100 * min(fractions)
            yield f"This is outside what was measured: no experiment left less than {least:.4g} % of {node}."
    if len(remaining) > 1 and not any(set(remaining) <= set(course.perturbed) for course in data.courses):
        yield f"No experiment perturbed {listed(remaining)} together, so any synergy outside the model is missed."


def untried_drugs(data: TimeCourses, protocol: Protocol) -> Iterator[str]:
    """Blocks, doses, combinations and contexts that no experiment matches."""
    touched = ever_inhibited(data)
    if never := dict.fromkeys(each.name for each in protocol.blocks if each.name not in touched):
        yield f"No experiment blocked {listed(never)}, so the response is inferred from other experiments."
    doses = {each.name: each.amount for each in protocol.inputs if each.amount}
    for label, dose in doses.items():
        if len(tried := tried_doses(data, label)) == 1 and dose != tried[0]:
            yield f"{label} was tried only at the dose {tried[0]:g}, so the fit cannot tell what another dose does."
        elif len(tried) and not tried[0] <= dose <= tried[-1]:
            yield f"This is outside what was measured: {label} was tried at doses from {tried[0]:g} to {tried[-1]:g}."
    given = [(c.context, {label for label, acting in c.treatments.items() if acting.any()}) for c in data.courses]
    if len(doses) > 1 and not any(doses.keys() <= labels for _, labels in given):
        yield f"No experiment gave {listed(doses)} together, so any synergy outside the model is missed."
    if protocol.context is None:
        yield f"This is an average over {listed(data.contexts)}, which may differ. Name a context to predict one."
    elif len(data.contexts) > 1:
        here = set().union(*(labels for context, labels in given if context == protocol.context))
        if elsewhere := [label for label in doses if label not in here]:
            yield f"{protocol.context} never had {listed(elsewhere)}, so its response rests on the other contexts."
        if not any(is_control(course) for course in data.courses if course.context == protocol.context):
            yield f"{protocol.context} has no untreated course as a baseline, so the vehicle and the change are rough."


def extrapolations(data: TimeCourses, times: Floats, levels: Floats, held: Bools) -> Iterator[str]:
    """Where predicted levels (times, nodes) of the nodes that are not `held` leave the measured times and levels."""
    if times[-1] > (last := time_span(data)[1]):
        yield f"Times after {f'{last:g} {data.time_unit}'.strip()} are outside what was measured."
    lowest, highest = level_range(data)
    margin, names = _RANGE_MARGIN * (highest - lowest), np.array(data.nodes)
    outside = (~held & ((levels < lowest - margin) | (levels > highest + margin))).any(axis=0)
    if outside.any():
        yield f"The predicted levels of {listed(names[outside].tolist())} are well outside those that were measured."
    negative = (levels < -0.05 * highest).any(axis=0)
    if data.scale == "linear" and (lowest >= 0).all() and negative.any():
        yield f"The model takes {listed(names[negative].tolist())} below zero, where it no longer holds."
