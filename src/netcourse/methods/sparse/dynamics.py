"""The model that chose the edges, in the data's units, as `predict` and the report simulate it."""

import numpy as np

from netcourse.core.arrays import Floats
from netcourse.core.sigmoid_dynamics import SigmoidDynamics
from netcourse.methods.kernels.kalman import ADDITIVE, COUNTING, PROPORTIONAL
from netcourse.methods.kernels.sigmoid import SHARED
from netcourse.methods.sparse.draws import Drawn
from netcourse.methods.sparse.effects import BASELINE, SHARED_BY_ALL, SHARED_IN_CONTEXT
from netcourse.methods.sparse.rounds import Round

_MOST_KNOTS = 40


def as_dynamics(state: Round, drawn: list[Drawn], draws: int, rng: np.random.Generator) -> SigmoidDynamics:
    """With what experiments share, and without what belongs to one experiment, batch or sample."""
    grid, layout, transfer = state.grid, state.layout, state.transfer
    terms = max(laws.sets.shape[1] for each in drawn for laws in (each.estimate, each.posterior))
    sets, parameters = np.zeros((1 + draws, grid.nodes, terms), int), np.zeros((1 + draws, grid.nodes, SHARED + terms))
    for index, each in enumerate(drawn):
        for rows, laws in ((slice(1), each.estimate), (slice(1, None), each.posterior.at(slice(draws)))):
            sets[rows, index, : laws.sets.shape[1]] = np.maximum(laws.sets, 0)
            parameters[rows, index, : laws.parameters.shape[1]] = laws.parameters
    node_of, noise = layout.node_of[sets], _noise_law(state)
    log_rate, low, high, bias, synergy = parameters[..., :SHARED].transpose(2, 0, 1)
    knots, drive = _drive(state, np.exp(log_rate[0]))
    first_points = np.searchsorted(grid.context, np.arange(len(grid.data.contexts)))
    return SigmoidDynamics(
        decay=np.exp(log_rate) / grid.time_unit,
        low=grid.origin + grid.units * low,
        span=grid.units * (high - low),
        bias=bias,
        synergy=synergy,
        sources=np.where(node_of >= 0, node_of, sets),
        weights=parameters[..., SHARED:] / np.where(node_of >= 0, np.arcsinh(1 / transfer.knees)[node_of], 1),
        origin=grid.origin,
        knee=transfer.knees * grid.units,
        centre=np.arcsinh(state.seen / transfer.knees[:, np.newaxis]).mean(axis=1),
        initial=_initial_levels(state, noise, draws, rng),
        noise=noise,
        lag=np.array(transfer.lag * grid.time_unit),
        scope=layout.scope[sets] if layout.contexts else np.array(-1),
        baseline=grid.units * _shifts(state, BASELINE)[:, first_points].T,
        drive_times=knots * grid.time_unit,
        drive=grid.units * drive,
        half_dose=transfer.half_dose,
        top_dose=transfer.top_dose,
        potency=transfer.potency,
    )


def _shifts(state: Round, *names: str) -> Floats:
    """The sum of these random effects, shape (nodes, points)."""
    return np.array([sum((node.shifts.get(name, 0) for name in names), 0 * node.path) for node in state.nodes])


def _drive(state: Round, rates: Floats) -> tuple[Floats, Floats]:
    """The knots, and the steps of the goal (contexts, knots, nodes) that make each node follow its shared course."""
    grid, shared = state.grid, _shifts(state, SHARED_BY_ALL, SHARED_IN_CONTEXT)
    if not shared.any():
        return np.zeros(1), np.zeros((1, 1, 1))
    knots = np.unique(grid.times[grid.sampled])
    knots = np.quantile(knots, np.linspace(0, 1, min(len(knots), _MOST_KNOTS)))
    courses = []
    for context in range(len(grid.data.contexts)):
        times, rows = np.unique(grid.times[own := grid.context == context], return_index=True)
        courses.append([np.interp(knots, times, path) for path in shared[:, own][:, rows]])
    levels, kept = np.array(courses).mT, np.exp(-np.outer(np.diff(knots), rates))
    return knots, np.hstack([(levels[:, 1:] - kept * levels[:, :-1]) / (1 - kept), levels[:, -1:]])


def _noise_law(state: Round) -> Floats:
    """Of a new sample: the scatter of replicates, what the fit found on top of it, and the loading factor."""
    grid, parts = state.grid, np.exp([node.noise for node in state.nodes]).T
    counting = parts[COUNTING] ** 2 * np.abs(state.paths).mean(axis=1) * grid.from_zero
    additive = (parts[ADDITIVE] ** 2 + counting) * grid.units**2 + grid.log * (state.loading[0] / np.log(2)) ** 2
    proportional = grid.from_zero * (parts[PROPORTIONAL] ** 2 + state.loading[0] ** 2)
    return np.asarray(np.sqrt(grid.replicate_noise**2 + [additive, proportional]))


def _initial_levels(state: Round, noise: Floats, draws: int, rng: np.random.Generator) -> Floats:
    """The mean start of the least perturbed courses, give or take its measurement error."""
    grid = state.grid
    starts = np.flatnonzero(grid.starts)
    rank = grid.held[:, starts].sum(axis=0) + (grid.times[starts] > grid.times.min()) / 2
    rank += (state.transfer.activity[:, starts] < 1).any(axis=0) / 4
    starts = starts[rank == rank.min()]
    levels = grid.origin + grid.units * state.paths[:, starts].mean(axis=1)
    samples = sum(grid.data.courses[course].counts[0] for course in grid.course[starts])
    errors = np.hypot(noise[0], noise[1] * levels) / np.sqrt(np.maximum(samples, 1))
    return np.vstack([levels, levels + errors * rng.standard_normal((draws, len(levels)))])
