"""What the baselines from scikit-learn share: each node's next level, to be predicted from the present ones."""

from typing import NamedTuple

import numpy as np

from netcourse.core.arrays import Bools, Floats
from netcourse.core.courses import TimeCourses
from netcourse.core.errors import InputError, TooManyNodes
from netcourse.core.observation import check_measured
from netcourse.methods.linear.samples import Samples

_MOST_NODES = 2000
FEWEST_STEPS = 5


class Steps(NamedTuple):
    """A row for each step from one sample to the next.

    Attributes:
        present: Z-scores of the nodes, and then of the doses, at the start of the step.
        following: The nodes' z-scores at its end.
        lengths: In units of the usual step.
        usable: Shape (steps, nodes): whether the node is free, and measured at the end.
        units: What turns a slope of z-scores a usual step into a weight, shape (targets, sources).
    """

    present: Floats
    following: Floats
    lengths: Floats
    usable: Bools
    units: Floats

    @classmethod
    def of(cls, data: TimeCourses, method: str) -> Steps:
        nodes = len(data.nodes)
        TooManyNodes.check(method, nodes, _MOST_NODES)
        samples = Samples.of(data)
        check_measured(samples.data)
        rows = np.delete(np.arange(len(samples.times)), samples.first[1:] - 1)
        if len(rows) < FEWEST_STEPS:
            raise InputError(f"{method} needs {FEWEST_STEPS} steps between samples, not {len(rows)}. Add more times.")
        columns = np.hstack([samples.bridged, samples.doses])
        spread = np.where(columns.std(axis=0) > 1e-9, columns.std(axis=0), np.inf)
        scores = (columns - columns.mean(axis=0)) / spread
        sizes = samples.units * np.nan_to_num(spread[:nodes], posinf=1)
        units = sizes[:, np.newaxis] / sizes / samples.time_unit
        return cls(
            scores[rows], scores[rows + 1, :nodes], np.diff(samples.times)[rows], samples.fitted[rows + 1], units
        )
