"""Paper B's consensus: each course is fitted alone, and an edge needs a quorum of their votes."""

from collections.abc import Callable
from numbers import Integral, Real
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from netcourse.core.arrays import Bools, Floats
from netcourse.core.courses import Course, TimeCourses
from netcourse.core.errors import InputError, TooManyNodes
from netcourse.core.network import Network
from netcourse.core.parallel import report_progress, thread_map
from netcourse.methods._series import Series, prepare

FEWEST_TIMES = 5
MOST_NODES = 2000
_PAIRS_AT_ONCE = 2**22


class Ballot(NamedTuple):
    """One course's verdict on the nodes of its `Series`. `evidence` is 0 or more; `coefficient` is on z-scores."""

    called: Bools
    evidence: Floats
    coefficient: Floats


def votes_needed(quorum: ArrayLike, voters: ArrayLike) -> Floats:
    """The least count of votes that makes a quorum. It is never 0.

    >>> votes_needed(np.array([0, 0.2, 0.5, 1]), 15).tolist()
    [1.0, 3.0, 8.0, 15.0]
    """
    needed: Floats = np.maximum(np.ceil(np.multiply(quorum, voters) - 1e-9), 1)
    return needed


def check_option(name: str, value: object, least: float, most: float = np.inf, whole: bool = False) -> None:
    """Refuse a value that is not a number in its range."""
    if (
        isinstance(value, bool)
        or not isinstance(value, Integral if whole else Real)
        or not least <= float(value) <= most
    ):
        span = f"from {least:g} to {most:g}" if np.isfinite(most) else f"of {least:g} or more"
        raise InputError(f"The option {name} must be a {'whole ' * whole}number {span}, not {value!r}.")


def vote(
    data: TimeCourses,
    fit: Callable[[Series], Ballot],
    quorum: float,
    most_nodes: int = MOST_NODES,
    standardised: bool = False,
) -> Network:
    """The network on which a share `quorum` of the courses agree.

    A course abstains on a pair if either node stays constant in it, or the target is perturbed. The weight is the mean
    over the courses that call the edge, or over all if none does. With one course the score is its evidence; with more
    it is the share of votes, and evidence breaks ties.
    """
    check_option("quorum", quorum, 0, 1)
    size = len(data.nodes)
    TooManyNodes.check("This method", size, most_nodes)
    courses = [course for course in data.courses if course.counts.any(axis=1).sum() >= FEWEST_TIMES]
    if not courses:
        raise InputError(
            f"This method fits each course alone, and needs one with {FEWEST_TIMES} times or more. Use method 'auto'."
        )
    totals, at_once = np.zeros((5, size, size)), max(_PAIRS_AT_ONCE // size**2, 2)
    for first in range(0, len(courses), at_once):
        some = courses[first : first + at_once]
        for cast in thread_map(lambda course: _cast(data, course, fit, standardised), some):
            totals += cast
        report_progress("Fitting courses", first + len(some), len(courses))
    if not totals[0].any():
        raise InputError("No node changes over time, unless it is perturbed. Give courses in which levels change.")
    short = len(data.courses) - len(courses)
    warnings = [f"{short} of the courses had fewer than {FEWEST_TIMES} times, and did not vote."] if short else []
    return _count(data.nodes, totals, quorum, {"courses": len(courses), "quorum": float(quorum), "warnings": warnings})


def _cast(data: TimeCourses, course: Course, fit: Callable[[Series], Ballot], standardised: bool) -> Floats:
    """For each pair: whether the course votes, its call, its evidence, its weight, and its weight if called."""
    series, size = prepare(data, course), len(data.nodes)
    cast = np.zeros((5, size, size))
    if series.kept.any():
        called, evidence, weight = fit(series)
        if not standardised:
            weight = weight * series.unit[:, np.newaxis] / series.unit
        targets, sources = np.ix_(series.kept, series.kept)
        cast[:, targets, sources] = np.ones_like(weight), called, evidence, weight, weight * called
        cast[:, data.held(course)] = 0
    return cast


def _count(nodes: tuple[str, ...], totals: Floats, quorum: float, diagnostics: dict[str, Any]) -> Network:
    voters, votes, evidence, weights, called_weights = totals
    counted, courses = np.where(voters > 0, voters, np.nan), diagnostics["courses"]
    evidence = evidence / counted
    return Network.of(
        nodes,
        called=votes >= votes_needed(quorum, voters),
        weight=np.where(votes > 0, called_weights / np.maximum(votes, 1), weights / counted),
        score=evidence if courses == 1 else (votes + evidence / (1 + evidence)) / counted,
        flags={"unidentified": voters == 0},
        diagnostics=diagnostics,
    )
