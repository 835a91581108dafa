"""Trials of designs and predictions on simulated linear networks. The planner sees the pilot fit, never the truth."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import cast

import numpy as np

from netcourse.core.arrays import Floats
from netcourse.core.courses import Course, TimeCourses
from netcourse.core.dynamics import LinearDynamics
from netcourse.core.network import Network
from netcourse.core.simulation import Simulation
from netcourse.inference import infer
from netcourse.models._linear import linear_course
from netcourse.models._noise import add_noise
from netcourse.planning.design import design

METHOD = "dlmra-ml"


@dataclass(frozen=True, eq=False)
class Trial:
    """A pilot under paper A's design, and the truth that answers whatever experiment follows.

    Attributes:
        pretreated: As the pilot was simulated.
        noise: The level of paper A's Eq. 44.
    """

    simulation: Simulation
    noise: float
    seed: int
    pretreated: bool = True

    @cached_property
    def measured(self) -> TimeCourses:
        return add_noise(self.simulation.data, np.random.default_rng([self.seed, 0]), self.noise)

    @cached_property
    def pilot(self) -> Network:
        return infer(self.measured, METHOD, self.seed)

    def exact(self, times: Floats, remaining: dict[str, float]) -> Floats:
        """The true levels (times, nodes) with these nodes inhibited."""
        held = {self.measured.index(node): left for node, left in remaining.items()}
        return linear_course(cast(LinearDynamics, self.simulation.truth.dynamics), times, held, self.pretreated)

    def error_after(self, strategy: str, samples: int) -> float:
        """The RMSE of F from the pilot together with the further samples that one of `STRATEGIES` takes."""
        rng = np.random.default_rng([self.seed, samples])
        planned = STRATEGIES[strategy](self, samples, rng)
        courses = tuple(replace(c, values=c.values + self.exact(c.times, dict(c.perturbed))) for c in planned)
        added = add_noise(replace(self.measured, courses=courses), rng, self.noise).courses
        network = infer(replace(self.measured, courses=self.measured.courses + added), METHOD, self.seed)
        return float(np.sqrt(np.mean((network.weight - self.simulation.truth.weight) ** 2)))


def _designed(trial: Trial, samples: int, rng: np.random.Generator) -> Sequence[Course]:
    return design(trial.pilot, samples).courses


def _even(trial: Trial, samples: int, rng: np.random.Generator) -> Sequence[Course]:
    """The pilot's experiments again, with equal shares of the samples, evenly spaced."""
    courses = trial.measured.courses
    shares = (len(part) for part in np.array_split(range(samples), len(courses)))
    return [_again(c, np.linspace(0, c.times[-1], n)) for c, n in zip(courses, shares, strict=True) if n]


def _random(trial: Trial, samples: int, rng: np.random.Generator) -> Sequence[Course]:
    """Each sample from one of the pilot's experiments at random. All but the first of each are at random times."""
    courses = trial.measured.courses
    shares = np.bincount(rng.integers(len(courses), size=samples), minlength=len(courses))
    chosen = ((course, share) for course, share in zip(courses, shares, strict=True) if share)
    return [_again(c, np.sort(np.append(0, rng.uniform(0, c.times[-1], n - 1)))) for c, n in chosen]


def _again(course: Course, times: Floats) -> Course:
    return replace(
        course, name=f"{course.name} again", times=times, values=np.zeros((1, len(times), course.mean.shape[1]))
    )


STRATEGIES: dict[str, Callable[[Trial, int, np.random.Generator], Sequence[Course]]] = {
    "designed": _designed,
    "even": _even,
    "random": _random,
}
