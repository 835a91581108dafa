"""NetSim's dynamics: dx_i/dt = rate_i (S_i - x_i), with S_i = 1 / (1 + exp(-steepness_i (T_i(x) - threshold_i))).

T_i is a tree of fuzzy AND and OR gates over the regulators of gene i. All levels lie in [0, 1].
"""

from typing import NamedTuple

import numpy as np

from netcourse.core.arrays import Floats, Ints
from netcourse.core.compiled import kernel

AND, OR, AND_NOT, OR_NOT = range(4)
"""min(u, v), min(1, u + v), max(0, u - v) and min(1, 1 + u - v)."""

_STEP = 0.01


class FuzzyLogic(NamedTuple):
    """The rules of all genes as one program. Slots hold the genes' levels, then the value of each gate in turn.

    Attributes:
        gates: A row a gate: its kind, and the slots of u and v.
        roots: A row a gene: the slot of its rule, and the sign of that rule. T is 1 - value under a minus sign.
    """

    gates: Ints
    roots: Ints
    rate: Floats
    steepness: Floats
    threshold: Floats


def draw_rules(rng: np.random.Generator, signs: Ints) -> FuzzyLogic:
    """Random rules and constants for a matrix of 1, -1 and 0, in which every row has a regulator."""
    size = len(signs)
    gates: list[tuple[int, int, int]] = []

    def grow(regulators: list[tuple[int, int]], below_and: bool) -> tuple[int, int]:
        """The slot and sign of a tree. A uniform split is the same law as splitting uniformly chosen leaves."""
        if len(regulators) == 1:
            return regulators[0]
        is_and, split = below_and or rng.random() < 0.5, rng.integers(1, len(regulators))
        branches = grow(regulators[:split], is_and), grow(regulators[split:], is_and)
        (u, u_sign), (v, v_sign) = sorted(branches, key=lambda branch: -branch[1])
        kinds = (AND, OR) if u_sign == v_sign else (AND_NOT, OR_NOT)
        gates.append((kinds[0] if is_and else kinds[1], u, v))
        return size + len(gates) - 1, u_sign

    roots = [grow([(source, row[source]) for source in rng.permutation(np.flatnonzero(row))], False) for row in signs]
    constants = (np.abs(rng.normal(mean, sd, size)) for mean, sd in ((1, 0.1), (10, 0.2), (0.5, 0.01)))
    return FuzzyLogic(np.array(gates, np.int64).reshape(-1, 3), np.array(roots, np.int64), *constants)


@kernel
def integrate(rules: FuzzyLogic, start: Floats, times: Floats) -> Floats:
    """The levels from `start` at time 0, shape (times, genes).

    Runge-Kutta steps follow one fixed grid, and each sample is a side step from it, so sampling changes no course.
    """
    levels = np.empty((len(times), len(start)))
    state, slots, slope = start.copy(), np.empty(len(start) + len(rules.gates)), np.empty((2, len(start)))
    steps = 0
    for sample, time in enumerate(times):
        while (steps + 1) * _STEP <= time:
            _runge_kutta(rules, state, _STEP, state, slots, slope)
            steps += 1
        _runge_kutta(rules, state, time - steps * _STEP, levels[sample], slots, slope)
    return levels


@kernel
def _runge_kutta(rules: FuzzyLogic, state: Floats, step: float, out: Floats, slots: Floats, slope: Floats) -> None:
    """One classical step into `out`. The rows of `slope` hold the latest stage and the weighted sum of all."""
    size = len(state)
    slope.fill(0.0)
    for reach, share in ((0.0, 1 / 6), (0.5, 1 / 3), (0.5, 1 / 3), (1.0, 1 / 6)):
        for gene in range(size):
            slots[gene] = state[gene] + reach * step * slope[0, gene]
        for gate in range(len(rules.gates)):
            slots[size + gate] = _gate(rules.gates[gate, 0], slots[rules.gates[gate, 1]], slots[rules.gates[gate, 2]])
        for gene in range(size):
            value = slots[rules.roots[gene, 0]]
            target = value if rules.roots[gene, 1] > 0 else 1 - value
            production = 1 / (1 + np.exp(-rules.steepness[gene] * (target - rules.threshold[gene])))
            slope[0, gene] = rules.rate[gene] * (production - slots[gene])
            slope[1, gene] += share * slope[0, gene]
    for gene in range(size):
        out[gene] = state[gene] + step * slope[1, gene]


@kernel
def _gate(kind: int, u: float, v: float) -> float:
    if kind == AND:
        return min(u, v)
    if kind == OR:
        return min(1.0, u + v)
    return max(0.0, u - v) if kind == AND_NOT else min(1.0, 1 + u - v)
