"""Which nodes move together. Where the dynamics say little, pairs are ranked by this instead of by noise."""

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from netcourse.core.arrays import Bools, Floats
from netcourse.core.courses import TimeCourses
from netcourse.methods.sparse.grid import Grid
from netcourse.methods.sparse.tuning import Tuning

_HIGHEST = 0.45  # association alone never makes a call
_LINKED_SPREAD = 0.5  # of Fisher's z among linked pairs
_MOST_CELLS = 5e7  # values


def correlations(grid: Grid) -> Floats:
    """The size of Spearman's correlation over all samples. Single cells add their covariation within samples."""
    strength = np.abs(_correlation(pd.DataFrame(grid.lines[:, grid.sampled]).rank(axis=1).to_numpy()))
    if grid.data.single_cells and (within := np.abs(_cell_covariation(grid.data))).std() > 0:
        strength = (strength + within * strength.std() / within.std()) / 2
    return np.asarray(np.minimum(strength, 0.999))


def chance_of_link(grid: Grid, strength: Floats) -> Floats:
    """The probability that a correlation is more than chance, given the samples' autocorrelation (Bartlett 1935)."""
    levels = grid.lines[:, grid.sampled]
    levels = levels - levels.mean(axis=1, keepdims=True)
    memory = np.median((levels[:, 1:] * levels[:, :-1]).sum(axis=1) / ((levels**2).sum(axis=1) + 1e-12)) ** 2
    chance = 1 / max(levels.shape[1] * (1 - memory) / (1 + memory) - 3, 1)
    linked = chance + _LINKED_SPREAD**2
    evidence = (np.arctanh(strength) ** 2 * (1 / chance - 1 / linked) + np.log(chance / linked)) / 2
    return np.asarray(expit(evidence + logit(0.1)))


def chance_of_edge(strength: Floats, backing: Floats, allowed: Bools, tuning: Tuning) -> Floats:
    """The edges that a network is expected to have, shared out by correlation and by the log odds of a pathway map."""
    lean = tuning.association_slope * strength + backing
    expected = min(tuning.regulators * len(strength), _HIGHEST / 2 * allowed.sum())
    offset, sample = -lean.max(), lean[allowed][:: 1 + allowed.sum() // 100_000]
    for _ in range(20 * bool(allowed.any())):
        offset += np.log(expected / allowed.sum() / (_HIGHEST * expit(sample + offset).mean()))
    return np.asarray(_HIGHEST * expit(lean + offset))


def _correlation(rows: Floats) -> Floats:
    """Between rows; 0 on the diagonal and for a constant row."""
    rows = rows - rows.mean(axis=1, keepdims=True)
    rows /= np.linalg.norm(rows, axis=1, keepdims=True) + 1e-150
    products: Floats = rows @ rows.T
    np.fill_diagonal(products, 0)
    return products


def _cell_covariation(data: TimeCourses) -> Floats:
    """Between the cells of one sample, without each cell's overall level, which shows its size and depth."""
    stride = 1 + int(sum(course.values.size for course in data.courses) / _MOST_CELLS)
    cells = np.vstack([(course.values[::stride] - course.mean).reshape(-1, len(data.nodes)) for course in data.courses])
    cells = np.nan_to_num(cells[np.isfinite(cells).any(axis=1)])
    cells /= cells.std(axis=0) + 1e-150
    overall = cells.mean(axis=1, keepdims=True)
    return _correlation((cells - overall * (overall.T @ cells) / (overall.T @ overall + 1e-150)).T)
