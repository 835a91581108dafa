"""Finds treatments that the data do not declare: each course may have had its own, until a time that all share."""

import numpy as np

from netcourse.core.arrays import Floats
from netcourse.methods.kernels.sigmoid import SHARED, Target, screen
from netcourse.methods.sparse.priors import DOSE_WEIGHT
from netcourse.methods.sparse.rounds import Fit
from netcourse.methods.sparse.search import Law
from netcourse.methods.sparse.wiring import DOSE_CHANCE

_MOST_COURSES = 50
_MOST_ENDS = 25
_CONVINCING = 5.0  # in log evidence; no target counts for more, since one that fits badly looks treated too


def hidden_doses(fit: Fit) -> Floats:
    """Shape (courses, points): a dose for each course that is not said to be treated or perturbed, or none at all."""
    grid = fit.grid
    course = np.cumsum(grid.starts) - 1
    plain = np.setdiff1d(course, course[grid.held.any(axis=0) | grid.doses.any(axis=0)])
    none = np.zeros((0, len(course)))
    if not 2 <= len(plain) <= _MOST_COURSES:
        return none
    within = course == plain[:, np.newaxis]
    times = np.unique(grid.times[grid.sampled])
    ends = times[: 1 : -1 - len(times) // _MOST_ENDS]
    problems = fit.consulted()

    def evidence(doses: Floats) -> float:
        each = (min(_evidence(target, law, doses), _CONVINCING) for target, law in problems)
        return sum(each) if len(doses) else _CONVINCING

    return max([none, *((within & (grid.times < end)).astype(float) for end in ends)], key=evidence)


def _evidence(target: Target, law: Law, doses: Floats) -> float:
    """The log Bayes factor for these doses being there, each of which may or may not act on the target."""
    members, mode = list(law[0]), law[1]
    spread = [target.spread[:SHARED], np.full(len(doses), DOSE_WEIGHT), target.spread[SHARED:][members]]
    widened = target._replace(inputs=np.vstack([doses, target.inputs[members]]), spread=np.concatenate(spread))
    gains, weights = np.empty((2, len(doses)))
    screen(widened, len(doses) + np.arange(len(members)), mode, doses.T.copy(), gains, weights)
    return float(np.logaddexp(np.log(1 - DOSE_CHANCE), np.log(DOSE_CHANCE) + gains).sum())
