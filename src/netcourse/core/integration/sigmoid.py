"""Compiled steps for `SigmoidDynamics`, with its delay, blocks and hidden drive.

The steps and their control are those of `general.advance`, but a stiff system is damped by each node's own decay in
place of a dense Jacobian. The loops are plain so that they compile quickly.
"""

import math

import numpy as np

from netcourse.core.arrays import Floats, Ints
from netcourse.core.compiled import kernel
from netcourse.core.design import Schedule, fraction_map
from netcourse.core.integration.general import RUNAWAY, STIFF_AFTER, TOLERANCE
from netcourse.core.sigmoid_dynamics import SigmoidDynamics

_MOST_STEPS = 20_000

# A kernel takes few arrays, so each node's numbers are stacked: its rate law, its bend, and what is done to it.
_DECAY, _LOW, _SPAN, _BIAS, _SYNERGY = range(5)
_ORIGIN, _KNEE, _CENTRE = range(3)
_HELD, _GAIN, _OFFSET, _SLOPE, _SEEN_GAIN, _SEEN_OFFSET, _DRIVE = range(7)


def sigmoid_courses(model: SigmoidDynamics, plan: Schedule, starts: Floats, sizes: Floats) -> Floats:
    """Levels (draws, times, nodes) of a model `in_context`, under a schedule whose activity allows for drugs.

    Args:
        starts: Shape (draws, variables): the nodes and then, if a knockdown follows them, their free twins.
        sizes: Each variable's usual magnitude.
    """
    knots = np.maximum(np.searchsorted(model.drive_times, plan.times, side="right") - 1, 0)
    drive = model.drive[0, knots] if len(model.drive_times) else np.zeros(())
    done = plan.held, plan.gain, plan.offset, plan.slope, *fraction_map(plan.activity, plan.log), drive
    levels = np.full((len(starts), *plan.held.shape), np.nan)
    _integrate(
        _stacked(model.decay, model.low, model.span, model.bias, model.synergy),
        np.array(model.sources, np.int64, order="C"),
        np.array(model.weights, float, order="C"),
        _stacked(model.origin, model.knee, model.centre),
        float(model.lag),
        np.diff(plan.times, append=plan.times[-1]).astype(float),
        _stacked(*done),
        np.hstack([np.zeros(plan.held.shape), model.effects(plan.doses)]),
        np.tile(starts.astype(float), 2),
        np.tile(sizes, 2),
        np.zeros((4, 2 * len(sizes))),
        levels,
    )
    return levels


def _stacked(*arrays: np.ndarray) -> Floats:
    return np.array(np.stack(np.broadcast_arrays(*arrays), axis=-1), float, order="C")


@kernel
def _rates(
    laws: Floats, sources: Ints, weights: Floats, bends: Floats, lag: float, done: Floats, inputs: Floats,
    state: Floats, rates: Floats,
) -> None:  # fmt: skip
    """Fill in one draw's rates. The second half of the state is the delayed levels, and `inputs` ends in the doses."""
    size, half = len(laws), len(state) // 2
    for first in range(half - size, -1, -size):  # the twins come first, since a held node follows its own
        for node in range(size):
            seen = done[node, _SEEN_GAIN] * state[first + node] + done[node, _SEEN_OFFSET]
            if lag > 0:
                rates[half + first + node] = (seen - state[half + first + node]) / lag
                seen = state[half + first + node]
            inputs[node] = math.asinh((seen - bends[node, _ORIGIN]) / bends[node, _KNEE]) - bends[node, _CENTRE]
        for node in range(size):
            if first == 0 and done[node, _HELD] > 0:
                rates[node] = done[node, _SLOPE] + (done[node, _GAIN] * rates[size + node] if half > size else 0.0)
                continue
            level, total, squares = state[first + node], 0.0, 0.0
            for term in range(sources.shape[1]):
                if weights[node, term] != 0:
                    taken = inputs[sources[node, term]]
                    if sources[node, term] == node:
                        taken = math.asinh((level - bends[node, _ORIGIN]) / bends[node, _KNEE]) - bends[node, _CENTRE]
                    taken *= weights[node, term]
                    total += taken
                    squares += taken * taken
            index = laws[node, _BIAS] + total + laws[node, _SYNERGY] * (total * total - squares) / 2
            aim = laws[node, _LOW] + laws[node, _SPAN] / (1 + math.exp(-index)) + done[node, _DRIVE]
            rates[first + node] = laws[node, _DECAY] * (aim - level)


@kernel
def _integrate(
    laws: Floats, sources: Ints, weights: Floats, bends: Floats, lag: float, durations: Floats, done: Floats,
    inputs: Floats, states: Floats, sizes: Floats, work: Floats, levels: Floats,
) -> None:  # fmt: skip
    """Fill in the levels of each draw until it runs away."""
    size, half, slopes, trial = len(bends), len(sizes) // 2, work[:3], work[3]
    for draw in range(len(states)):
        state, law = states[draw], laws[draw]
        for row in range(len(durations)):
            now = done[row]
            for at in range(half):
                node = at % size
                if at < size and now[at, _HELD] > 0:
                    state[at] = now[at, _OFFSET] + (now[at, _GAIN] * state[size + at] if half > size else 0.0)
                if at < size:
                    levels[draw, row, at] = state[at]
                if row == 0:
                    state[half + at] = now[node, _SEEN_GAIN] * state[at] + now[node, _SEEN_OFFSET]

            left = step = durations[row]
            for attempt in range(_MOST_STEPS):
                if left <= 0:
                    break
                step, stiff = min(step, left), attempt >= STIFF_AFTER
                excess, lost = 0.0, False
                for stage in range(2 if stiff else 3):
                    point = trial if stage else state
                    _rates(law, sources[draw], weights[draw], bends, lag, now, inputs[row], point, slopes[stage])
                    for at in range(len(state) if lag > 0 or stage == 0 else half):
                        first, second, damping = step * slopes[0, at], step * slopes[1, at], 0.0
                        if stiff and at >= half:
                            damping = step / lag if lag > 0 else 0.0
                        elif stiff and not (at < size and now[at, _HELD] > 0 and now[at, _GAIN] == 0):
                            damping = step * law[at % size, _DECAY]
                        error = 0.0
                        if stage == 0:
                            move = first / (2 + damping)
                        elif stiff:
                            error = (first + second) / (2 + damping) - first / (1 + damping)
                            move = first / (1 + damping) + 2 * error
                        elif stage == 1:
                            move = second * 3 / 4
                        else:
                            move = (2 * first + 3 * second + 4 * step * slopes[2, at]) / 9
                            error = move - second
                        trial[at] = state[at] + move
                        excess = max(excess, abs(error) / (sizes[at] + abs(state[at])) / TOLERANCE)
                        lost = lost or not abs(state[at]) <= RUNAWAY * sizes[at]
                if lost:
                    break
                if excess <= 1:
                    left -= step
                    for at in range(len(state)):
                        state[at] = trial[at]
                step *= min(5.0, max(0.2, 0.8 / excess ** (1 / 3)))
            if left > 0:
                break
