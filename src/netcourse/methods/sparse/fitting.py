"""Runs the rounds of a fit: on which scale, how many, and what their average says."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from netcourse.core.arrays import Bools, Floats
from netcourse.core.courses import TimeCourses
from netcourse.core.knowledge import EdgePrior
from netcourse.core.parallel import report_progress
from netcourse.methods.sparse.direction import Direction, direction
from netcourse.methods.sparse.effects import COURSE_GAIN
from netcourse.methods.sparse.grid import Grid
from netcourse.methods.sparse.rounds import Round
from netcourse.methods.sparse.search import Posterior
from netcourse.methods.sparse.tuning import Tuning

_WIDEST_LOGS = 40.0  # logarithms that span more are not those of levels


@dataclass(frozen=True, eq=False)
class SparseFit:
    """The last round of a fit.

    Attributes:
        rounds: Each target's posterior in the rounds that are averaged.
        change: The share of the edges' total probability that the very last round moved in their average. It is 0 if
            the rounds were cut short, because they could show no more.
    """

    last: Round
    rounds: list[list[Posterior]]
    change: float = 0

    @cached_property
    def inclusion(self) -> Floats:
        """The probability that each input acts, shape (targets, inputs)."""
        return np.array([np.mean([each.inclusion for each in own], axis=0) for own in zip(*self.rounds, strict=True)])

    @cached_property
    def explaining(self) -> Floats:
        """The probability that a source explains a target in any context, shape (targets, sources)."""
        layout = self.last.layout
        only_within = np.zeros((layout.nodes, layout.nodes))
        for posteriors in self.rounds if layout.contexts else ():
            for row, posterior in zip(only_within, posteriors, strict=True):
                sets = posterior.laws.sets[..., np.newaxis]
                held = (layout.source_of[sets] == np.arange(layout.nodes)).any(axis=1)
                row += posterior.shares @ (held & ~(sets == np.arange(layout.nodes)).any(axis=1))
        return np.minimum(self.inclusion[:, : layout.nodes] + only_within / len(self.rounds), 1)

    @cached_property
    def direction(self) -> Direction:
        return direction(self.last, self.explaining)


def unidentified(grid: Grid) -> Bools:
    """The edges from a node that never changes, and those into one that is never seen to change by itself."""
    highest = np.where(grid.seen, grid.measured, -np.inf).max(axis=1)
    lowest = np.where(grid.seen, grid.measured, np.inf).min(axis=1)
    constant = (np.ptp(grid.measured, axis=1) < 1e-9) & ~grid.blocked
    return np.asarray((highest - lowest < 1e-9)[:, np.newaxis] | constant)


def opened(data: TimeCourses, known: EdgePrior, tuning: Tuning) -> Round:
    """After one search for regulators."""
    grid = Grid.of(data)
    tuning = replace(tuning, power=tuning.power_on_shares if grid.closed else tuning.power).for_samples(grid.samples)
    stated = np.where(unidentified(grid) & ~known.required, 0, known.stated)
    return Round.first(grid, replace(known, stated=stated), tuning).searched(tuning.visits // 2)


def opened_on_best_scale(data: TimeCourses, known: EdgePrior, tuning: Tuning) -> Round:
    """On levels or on their logarithms, whichever explains the data better, and so whichever of them was given."""
    means = np.vstack([course.mean for course in data.courses])
    lowest, highest = np.fmin.reduce(means), np.fmax.reduce(means)
    convertible = np.all(highest - lowest < _WIDEST_LOGS) if data.scale == "log" else not np.any(lowest < 0)
    if data.single_cells or not convertible or (data.scale == "log" and not any(c.perturbed for c in data.courses)):
        return opened(data, known, tuning)
    on_levels, on_logs = (opened(data.on_scale(scale), known, tuning) for scale in ("linear", "log"))
    logs = on_logs.grid
    stretch = np.log(2) * (logs.origin[:, np.newaxis] + logs.units[:, np.newaxis] * logs.measured) + np.log(np.log(2))
    lead = _log_likelihood(on_logs) - stretch[logs.seen].sum() - _log_likelihood(on_levels)
    return on_logs if lead > tuning.log_lead * logs.seen.sum() else on_levels


def _log_likelihood(state: Round) -> float:
    """Of the means on the grid's scale."""
    deviance = sum(node.evaluated[0] + node.evaluated[1].errors @ node.evaluated[1].errors for node in state.nodes)
    return float(-deviance / 2 - np.log(state.grid.units) @ state.grid.seen.sum(axis=1))


def _with_effects_if_needed(state: Round) -> Round:
    """A gain and an edge can each explain why one course differs, and whichever is fitted first stays. Try both."""
    tuning = state.tuning
    state = state.reshaped().expecting().searched(tuning.visits)
    if not any(COURSE_GAIN in node.shifts for node in state.nodes):
        return state
    plain = state.without_effects().searched(tuning.visits // 2).searched(tuning.visits // 2)

    def evidence(each: Round) -> float:
        cost = tuning.input_cost + np.log(each.grid.nodes)
        return float(state.power * _log_likelihood(each) - cost * each.inclusion.sum())

    return max(state, plain.expecting(), key=evidence)


def run_briefly(state: Round) -> SparseFit:
    """Enough rounds to see which edges stand out."""
    state = _with_effects_if_needed(state).reshaped().searched(state.tuning.visits // 2)
    return SparseFit(state, [state.posteriors])


def without_rejected(fit: SparseFit) -> SparseFit:
    """The fit, or a new one if many of its regulators are no edges. Such a model would not survive a simulation.

    The new one has the edges that beat their rivals, and whatever a block or a knockdown is seen to change.
    """
    state, known, causal = fit.last, fit.last.wiring.known, fit.direction.causal
    found = fit.explaining > 0.5
    if (found & (causal < 0.5)).sum() <= state.tuning.most_rejected * found.sum():
        return fit
    # Nodes that could explain each other, or themselves, would take the place of the stimulus that moves them.
    intervened = state.grid.intervened
    kept = (fit.explaining * causal > 0.5) | known.required | np.outer(~intervened, intervened)
    np.fill_diagonal(kept, known.required.diagonal())
    narrowed = replace(known, stated=np.where(kept, known.stated, 0))
    return run_briefly(opened(state.grid.data, narrowed, replace(state.tuning, tempering=(0, 0))))


def run_rounds(state: Round) -> SparseFit:
    """Until the average of the last rounds settles."""
    tuning, size = state.tuning, state.grid.nodes
    state = _with_effects_if_needed(state)
    rounds = [state.posteriors]
    fewest = tuning.averaged_rounds + tuning.spare_rounds * (size <= tuning.small)
    most = fewest + tuning.spare_rounds
    for done in range(1, most + 1):
        report_progress("Searching for regulators", done - 1, most)
        state = state.reshaped().searched(tuning.visits)
        rounds.append(state.posteriors)
        oldest, newest = np.array([each.inclusion[:size] for each in rounds[0]]), state.inclusion[:, :size]
        change = float(np.abs(newest - oldest).sum() / tuning.averaged_rounds / (newest.sum() + 1))
        rounds = rounds[-tuning.averaged_rounds :]
        if state.too_fast and done > 1:
            change = 0
        if change == 0 or (done >= fewest and change < tuning.settled):
            break
    report_progress("Searching for regulators", most, most)
    return SparseFit(state, rounds, change)
