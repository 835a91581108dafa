"""Partial least squares for the rate equations, and paper B's two rules for the number of components."""

from collections.abc import Callable
from functools import partial

import numpy as np

from netcourse.core.arrays import Bools, Floats
from netcourse.methods._series import Series, slope_regression
from netcourse.methods._voting import Ballot, check_option

ComponentRule = Callable[[Floats, int, int], int]
"""From the non-zero eigenvalues of the predictors' correlation matrix, largest first, and the counts of predictors and
of samples."""

_ROUNDING = 1e-7


def projection(rule: ComponentRule, vip: float, quantile: float) -> Callable[[Series], Ballot]:
    """The fit of one course, whose evidence is the VIP."""
    check_option("vip", vip, 0)
    check_option("quantile", quantile, 0, 1)
    return partial(_fit, rule=rule, vip=vip, quantile=quantile)


def _fit(series: Series, rule: ComponentRule, vip: float, quantile: float) -> Ballot:
    predictors, slopes, freedom = slope_regression(series)
    spread = np.linalg.norm(predictors, axis=0)
    spread[spread == 0] = 1
    coefficient, importance = partial_least_squares(
        predictors / spread, slopes, lambda eigenvalues: rule(eigenvalues, len(spread), freedom + 1)
    )
    coefficient /= spread
    return Ballot(prune(coefficient, importance, vip, np.array([quantile]))[0], importance, coefficient)


def partial_least_squares(
    predictors: Floats, responses: Floats, components: Callable[[Floats], int]
) -> tuple[Floats, Floats]:
    """One PLS model a response, for centred columns: coefficients and VIP, each of shape (responses, predictors).

    VIP_j² = p Σ_a SS_a w_ja² / Σ_a SS_a, for unit weights w_a and the sums of squares SS_a that they explain. All
    responses advance together, in the predictors' singular basis, where the predictor matrix is diagonal.
    """
    left, singular, right = np.linalg.svd(predictors, full_matrices=False)
    rank = int((singular > _ROUNDING * singular[0]).sum())
    singular, right, residual = singular[:rank], right[:rank], responses.T @ left[:, :rank]
    count = min(max(components(singular**2), 1), rank) if rank else 0
    negligible = _ROUNDING**2 * np.linalg.norm(residual, axis=1, keepdims=True)
    scores, fitted = np.zeros((len(residual), count, rank)), residual.copy()
    importance = np.zeros((len(residual), predictors.shape[1]))
    for component in range(count):
        weights = _unit(residual * singular, negligible)
        score, earlier = weights * singular, scores[:, :component]
        for _ in range(2):  # once leaves rounding errors that grow with collinearity
            score -= np.einsum("tar,ta->tr", earlier, np.einsum("tar,tr->ta", earlier, score))
        scores[:, component] = score = _unit(score, _ROUNDING**2)
        loading = np.einsum("tr,tr->t", score, residual)[:, np.newaxis]
        residual -= loading * score
        importance += (loading * (weights @ right)) ** 2
    explained = importance.mean(axis=1, keepdims=True)
    return (fitted - residual) / singular @ right, np.sqrt(importance / np.where(explained > 0, explained, 1))


def _unit(rows: Floats, negligible: float | Floats) -> Floats:
    length = np.sqrt(np.einsum("tr,tr->t", rows, rows))[:, np.newaxis]
    return rows / np.where(length > negligible, length, np.inf)


def prune(coefficient: Floats, importance: Floats, vip: float, quantiles: Floats) -> Bools:
    """Zero the terms whose VIP is under `vip`, then those under a quantile of |coefficient| over the whole matrix.

    The result has an axis of quantiles, then the axes of `coefficient`, which may hold many matrices. Pairs that are
    NaN are never kept, and do not count.
    """
    size = np.abs(coefficient) * (importance >= vip)
    ranked = np.sort(size.reshape(*size.shape[:-2], -1))
    last = np.maximum(np.isfinite(ranked).sum(axis=-1, keepdims=True) - 1, 0)
    least = np.take_along_axis(ranked, np.ceil(quantiles * last - 1e-9).astype(int), axis=-1)
    kept: Bools = (size > 0) & (size >= np.moveaxis(least, -1, 0)[..., np.newaxis, np.newaxis])
    return kept
