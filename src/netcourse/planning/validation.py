"""Leave an experiment out, fit the rest, predict it, and compare with predicting no change."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from netcourse.core.arrays import Floats
from netcourse.core.courses import Course, TimeCourses
from netcourse.core.errors import InputError
from netcourse.core.network import Network
from netcourse.core.parallel import thread_map
from netcourse.planning.draws import fitted, thinned
from netcourse.planning.replay import node_spreads, replay


@dataclass(frozen=True)
class Check:
    """One left-out experiment. Errors are root mean squares, with each node in units of its standard deviation.

    Attributes:
        baseline: What "no change" meant: "first sample", "control" or "mean of the others", whichever came closest.
        obstacle: Why the experiment could not be predicted, or "".
    """

    experiment: str
    error: float = np.nan
    no_change_error: float = np.nan
    baseline: str = ""
    obstacle: str = ""


def leave_out(data: TimeCourses, refit: Callable[[TimeCourses], Network], most: int) -> list[Check]:
    """Check at most `most` experiments, evenly spread over those that can be predicted from the others.

    If there are none, the result says of each experiment why not.
    """
    parts = {course: _predictable_part(data, course) for course in data.courses}
    possible = [(course, part) for course, part in parts.items() if isinstance(part, Course)]
    if not possible:
        return [Check(course.name, obstacle=str(reason)) for course, reason in parts.items()]
    # A perturbation is the harder test, and the rest often cannot be fitted without their only control.
    if len(_controls(data)) == 1 and len(possible) > 1:
        possible = [pair for pair in possible if pair[0] not in _controls(data)]
    count = min(most, len(possible))
    chosen = [possible[(2 * rank + 1) * len(possible) // (2 * count)] for rank in range(count)]
    return thread_map(lambda pair: _check(data, *pair, refit), chosen, "Predicting left-out experiments")


def _without(data: TimeCourses, course: Course) -> TimeCourses:
    return replace(data, courses=tuple(other for other in data.courses if other is not course))


def _controls(data: TimeCourses) -> list[Course]:
    return [course for course in data.courses if not course.perturbed and not data.doses(course).any()]


def _predictable_part(data: TimeCourses, course: Course) -> Course | str:
    """The course from when its own treatments, which no other experiment shares, have ended; or why there is none."""
    rest = _without(data, course)
    if not rest.courses:
        return "It is the only experiment, so nothing is left to fit."
    known = {label for other in rest.courses for label, acting in other.treatments.items() if acting[:-1].any()}
    own = [acting[:-1] for label, acting in course.treatments.items() if label not in known]
    first = max((int(np.flatnonzero(acting)[-1]) + 1 for acting in own if acting.any()), default=0)
    if not course.counts[first + 1 :, ~data.held(course)].any():
        return "No other experiment has its treatment." if first else "It has no sample to predict."
    treatments = {label: acting[first:] for label, acting in course.treatments.items() if label in known}
    return replace(course, times=course.times[first:], values=course.values[:, first:], treatments=treatments)


def _check(data: TimeCourses, course: Course, part: Course, refit: Callable[[TimeCourses], Network]) -> Check:
    try:
        dynamics, rest = fitted(refit(_without(data, course)))
    except InputError as error:
        return Check(course.name, obstacle=f"The other experiments cannot be fitted alone. {error}")
    scored, spreads = (part.counts > 0) & ~data.held(part), node_spreads(data)
    scored[0] = False

    def error_of(levels: Floats) -> float:
        errors = ((levels - part.mean) / spreads)[scored]
        return float(np.sqrt(np.mean(np.where(np.isnan(errors), np.inf, errors) ** 2)))

    baselines = {"first sample": error_of(part.mean[(part.counts > 0).argmax(axis=0), np.arange(len(data.nodes))])}
    for name, courses in (("control", _controls(rest)), ("mean of the others", rest.courses)):
        if courses:
            levels = np.ma.masked_invalid([_interpolated(other, part.times) for other in courses])
            baselines[name] = error_of(levels.mean(axis=0).filled(np.nan))
    closest = min(baselines, key=baselines.__getitem__)
    return Check(course.name, error_of(replay(thinned(dynamics, 0), rest, part)[0]), baselines[closest], closest)


def _interpolated(course: Course, times: Floats) -> Floats:
    levels = np.full((len(times), course.mean.shape[1]), np.nan)
    for node, seen in enumerate(course.counts.T > 0):
        if seen.any():
            levels[:, node] = np.interp(times, course.times[seen], course.mean[seen, node])
    return levels
