"""Predict an experiment that a fit has not seen, and compare with the naive guesses."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from netcourse.core.arrays import Floats
from netcourse.core.courses import Course, TimeCourses
from netcourse.core.errors import InputError
from netcourse.core.network import Network
from netcourse.core.parallel import thread_map
from netcourse.core.prediction.courses import evenly, finite_mean, interpolated, is_control, node_spreads
from netcourse.core.prediction.model import MOST_REPLAYED


@dataclass(frozen=True)
class LeftOut:
    """One left-out experiment. Errors are root mean squares, with each node in units of its standard deviation.

    Attributes:
        guesses: The error of each of the `naive_guesses`.
        obstacle: Why the experiment could not be predicted, or "".
    """

    experiment: str
    error: float = np.nan
    guesses: Mapping[str, float] = field(default_factory=dict)
    obstacle: str = ""

    @property
    def baseline(self) -> str:
        """The naive guess that came closest."""
        return min(self.guesses, key=self.guesses.__getitem__, default="")

    @property
    def no_change_error(self) -> float:
        """The error of that guess."""
        return self.guesses.get(self.baseline, np.nan)


def replay(network: Network, course: Course) -> Floats:
    """A course, seen or unseen, from its first sample and protocol: shape (times, nodes), in the data's units."""
    return network.model.replay(course)


def held_out(network: Network, course: Course, spreads: Floats | None = None) -> LeftOut:
    """The error of `replay` on a course that the network has not seen, whose nodes are in the network's order.

    First samples and knocked-down nodes are given, and so not scored.

    Args:
        spreads: Each node's unit. By default, its standard deviation in the fitted courses and this one.
    """
    data = network.model.data
    spreads = node_spreads(replace(data, courses=(*data.courses, course))) if spreads is None else spreads
    scored = (course.counts > 0) & ~data.held(course) & np.isfinite(finite_mean(_mean(data.courses, course)))
    scored[0] = False
    if not scored.any():
        return LeftOut(course.name, obstacle="It has no sample to predict.")

    def error_of(levels: Floats) -> float:
        errors = ((levels - course.mean) / spreads)[scored]
        return float(np.hypot.reduce(np.where(np.isnan(errors), np.inf, errors)) / np.sqrt(len(errors)))

    guesses = {name: error_of(levels) for name, levels in naive_guesses(data, course)}
    return LeftOut(course.name, error_of(replay(network, course)), guesses)


def on_unseen(network: Network, courses: Sequence[Course], most: int) -> list[LeftOut]:
    """`held_out` on what can be predicted of courses that the network has not seen: at most `most`, evenly spread."""
    data = network.model.data
    parts = [part for course in courses if isinstance(part := _predictable_part(data, course), Course)]
    spreads = node_spreads(replace(data, courses=(*data.courses, *courses)))
    return [held_out(network, part, spreads) for part in evenly(parts, most)]


def variation_explained(network: Network) -> float:
    """The median over nodes of R² on the fitted scale, for the model alone from each course's first sample.

    It is 0 for a model that does no better than each node's mean, and NaN if no node varies.
    """
    model = network.model.alone
    measured, modelled = [], []
    for course in evenly(model.data.courses, MOST_REPLAYED):
        free = np.where(model.data.held(course), np.nan, model.data.converted(course.mean, model.scale))
        measured.append(free[1:])
        modelled.append(model.data.converted(model.replay(course), model.scale)[1:])
    levels, replayed = np.vstack(measured), np.vstack(modelled)
    with np.errstate(over="ignore"):
        missed = np.where(np.isnan(replayed), np.inf, (levels - replayed) ** 2).sum(axis=0, where=np.isfinite(levels))
    total = np.nansum((levels - finite_mean(levels)) ** 2, axis=0)
    varies = total > 1e-20 * np.nansum(levels**2, axis=0)
    return float(np.median(1 - missed[varies] / total[varies])) if varies.any() else np.nan


def error_ratio(results: Sequence[LeftOut]) -> float:
    """The error over several left-out experiments, divided by that of the one naive guess that did best on them."""
    if not (done := [result for result in results if not result.obstacle]):
        return np.nan
    best = min(np.hypot.reduce([result.guesses[name] for result in done]) for name in done[0].guesses)
    return float(np.hypot.reduce([result.error for result in done]) / max(best, 1e-12))


def naive_guesses(data: TimeCourses, course: Course) -> Iterator[tuple[str, Floats]]:
    """Guesses at a course (times, nodes) that take no model. Where one has nothing to go on, it is the mean of all."""
    mean = _mean(data.courses, course)

    def guess(levels: Floats) -> Floats:
        return np.where(np.isfinite(levels), levels, mean)

    here = [other for other in data.courses if other.context == course.context]
    alike = _mean([other for other in data.courses if _interventions(other) == _interventions(course)], course)
    control = _mean([other for other in here if is_control(other)], course)
    elsewhere = _mean([other for other in data.courses if other not in here and is_control(other)], course)
    yield "first sample", guess(course.mean[0])
    yield "mean level", guess(finite_mean(np.vstack([other.mean for other in data.courses])))
    yield "control", guess(control)
    yield "mean of the others", mean
    yield "mean of the same experiment", guess(alike)
    yield "control plus the change in other contexts", guess(control + alike - elsewhere)


def _interventions(course: Course) -> tuple[set[str], set[tuple[str, float]]]:
    return set(course.perturbed), {
        (label, float(doses.max())) for label, doses in course.treatments.items() if doses.any()
    }


def _mean(others: Sequence[Course], course: Course) -> Floats:
    levels = [interpolated(course.times, other.times, other.mean) for other in others]
    return finite_mean(np.reshape(levels, (len(others), *course.mean.shape)))


def leave_out(data: TimeCourses, refit: Callable[[TimeCourses], Network], most: int) -> list[LeftOut]:
    """Check at most `most` experiments, evenly spread over those that can be predicted from the others.

    If there are none, the result says of each experiment why not.
    """
    parts = {course: _predictable_part(data, course) for course in data.courses}
    possible = [(course, part) for course, part in parts.items() if isinstance(part, Course)]
    if not possible:
        return [LeftOut(course.name, obstacle=str(reason)) for course, reason in parts.items()]
    # A perturbation is the harder test, and the rest often cannot be fitted without their only control.
    if len(_controls(data)) == 1 and len(possible) > 1:
        possible = [pair for pair in possible if pair[0] not in _controls(data)]
    chosen = evenly(possible, most)
    return thread_map(lambda pair: _check(data, *pair, refit), chosen, "Predicting left-out experiments")


def _without(data: TimeCourses, course: Course) -> TimeCourses:
    return replace(data, courses=tuple(other for other in data.courses if other is not course))


def _controls(data: TimeCourses) -> list[Course]:
    return [course for course in data.courses if is_control(course)]


def _predictable_part(data: TimeCourses, course: Course) -> Course | str:
    """The course from when its own treatments, which no other experiment shares, have ended; or why there is none.

    A drug with known targets need not be shared, since it is predicted as a block of them.
    """
    rest = _without(data, course)
    if not rest.courses:
        return "It is the only experiment, so nothing is left to fit."
    known = {label for other in rest.courses for label, acting in other.treatments.items() if acting[:-1].any()}
    known |= data.targets.keys()
    own = [acting[:-1] for label, acting in course.treatments.items() if label not in known]
    first = max((int(np.flatnonzero(acting)[-1]) + 1 for acting in own if acting.any()), default=0)
    if not course.counts[first + 1 :, ~data.held(course)].any():
        return "No other experiment has its treatment." if first else "It has no sample to predict."
    part = course.at(slice(first, None))
    return replace(part, treatments={label: acting for label, acting in part.treatments.items() if label in known})


def _check(data: TimeCourses, course: Course, part: Course, refit: Callable[[TimeCourses], Network]) -> LeftOut:
    try:
        return held_out(refit(_without(data, course)), part, node_spreads(data))
    except InputError as error:
        return LeftOut(course.name, obstacle=f"The other experiments cannot be fitted alone. {error}")
