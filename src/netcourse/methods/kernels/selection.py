"""Regressions that gain or lose one term at a time, by Gauss-Jordan steps on the Gram matrix.

Only the rows of the terms in the model are kept, so a step costs (terms × predictors).
"""

from typing import NamedTuple

import numpy as np

from netcourse.core.arrays import Floats, Ints
from netcourse.core.compiled import kernel

_COLLINEAR = 1e-10


class _Model(NamedTuple):
    """Column -1 of `rows` and `unexplained` is the response.

    Attributes:
        terms: The predictors in the model, in order of entry.
        rows: The coefficients of those terms when each column is regressed on them.
        inverse: The diagonal of the inverse of their Gram matrix.
        unexplained: Each column's residual sum of squares.
        shared: Each predictor's residual times the response's.
    """

    terms: Ints
    rows: Floats
    inverse: Floats
    unexplained: Floats
    shared: Floats


@kernel
def _empty(predictors: int, most_terms: int) -> _Model:
    rows = np.empty((most_terms + 1, predictors + 1))
    terms = np.empty(most_terms + 1, np.int64)
    return _Model(terms, rows, np.empty(most_terms + 1), np.empty(predictors + 1), np.empty(predictors))


@kernel
def _clear(model: _Model, gram: Floats, moments: Floats, total: float) -> None:
    for column in range(len(gram)):
        model.unexplained[column], model.shared[column] = gram[column, column], moments[column]
    model.unexplained[-1] = total


@kernel
def _add(model: _Model, gram: Floats, count: int, term: int) -> None:
    """Make `term` the next of `count` terms."""
    size, new, pivot = len(gram), model.rows[count], model.unexplained[term]
    for column in range(size):
        new[column] = gram[term, column] / pivot
    for place in range(count):
        factor = gram[term, model.terms[place]] / pivot
        for column in range(size):
            new[column] -= factor * model.rows[place, column]
    new[size] = model.shared[term] / pivot
    for place in range(count):
        factor = model.rows[place, term]
        model.inverse[place] += factor**2 / pivot
        for column in range(size + 1):
            model.rows[place, column] -= factor * new[column]
    for column in range(size + 1):
        model.unexplained[column] -= pivot * new[column] ** 2
    for column in range(size):
        model.shared[column] -= pivot * new[column] * new[size]
    model.terms[count], model.inverse[count] = term, 1 / pivot


@kernel
def _gain(model: _Model, gram: Floats, term: int) -> float:
    """How far a predictor would lower the residual sum of squares; 0 if the model holds it already."""
    if model.unexplained[term] <= _COLLINEAR * gram[term, term]:
        return 0.0
    return float(model.shared[term] ** 2 / model.unexplained[term])


@kernel
def _best(model: _Model, gram: Floats) -> tuple[int, float]:
    best, most = 0, 0.0
    for term in range(len(gram)):
        gain = _gain(model, gram, term)
        if gain > most:
            best, most = term, gain
    return best, most


@kernel
def stepwise(gram: Floats, moments: Floats, totals: Floats, to_enter: Floats, to_remove: Floats) -> Floats:
    """Stepwise selection by partial F tests, for each response.

    Args:
        moments, totals: Each response times the predictors, and times itself.
        to_enter, to_remove: Entry k is the critical F of one term in a model of k + 1. Their length is one less than
            the degrees of freedom.

    Returns:
        Coefficients and the share of unexplained variance that each predictor does or would explain, stacked in the
        shape (2, responses, predictors).
    """
    most_terms = len(to_enter)
    result, model = np.zeros((2, len(totals), len(gram))), _empty(len(gram), min(most_terms, len(gram)))
    for response, total in enumerate(totals):
        _clear(model, gram, moments[response], total)
        count, floor = 0, _COLLINEAR * total
        for _ in range(10 * most_terms):  # rounding could make a term enter and leave for ever
            error = max(model.unexplained[-1], floor)
            term, gain = _best(model, gram)
            if count < most_terms and gain > floor and gain * (most_terms - count) > to_enter[count] * (error - gain):
                _add(model, gram, count, term)
                count += 1
                continue
            weakest, loss = 0, np.inf
            for place in range(count):
                if model.rows[place, -1] ** 2 / model.inverse[place] < loss:
                    weakest, loss = place, model.rows[place, -1] ** 2 / model.inverse[place]
            if count == 0 or loss * (most_terms + 1 - count) >= to_remove[count - 1] * error:
                break
            _clear(model, gram, moments[response], total)
            count -= 1
            for place in range(count):
                _add(model, gram, place, model.terms[place + (place >= weakest)])
        error = max(model.unexplained[-1], floor)
        for term in range(len(gram) if total > 0 else 0):
            result[1, response, term] = _gain(model, gram, term) / error
        for place in range(count):
            coefficient = model.rows[place, -1]
            result[0, response, model.terms[place]] = coefficient
            result[1, response, model.terms[place]] = 1 / (1 + error * model.inverse[place] / coefficient**2)
    return result


@kernel
def forward(gram: Floats, moments: Floats, totals: Floats, penalty: Floats) -> Floats:
    """Forward selection for response i, starting from predictor i, up to the size with the least penalised error.

    Args:
        penalty: Entry k multiplies the residual sum of squares of k + 1 terms. Its length caps the terms.

    Returns:
        Coefficients and 1 / (the least cap that keeps a term), stacked in the shape (2, responses, predictors).
    """
    result, model = np.zeros((2, len(totals), len(gram))), _empty(len(gram), len(penalty))
    for response, total in enumerate(totals):
        _clear(model, gram, moments[response], total)
        least, term = np.inf, response
        for count in range(len(penalty) if gram[response, response] > 0 else 0):
            _add(model, gram, count, term)
            error = penalty[count] * model.unexplained[-1]
            if error < least:
                least = error
                for place in range(count + 1):
                    kept = model.terms[place]
                    result[0, response, kept] = model.rows[place, -1]
                    result[1, response, kept] = max(result[1, response, kept], 1 / (count + 1))
            term, gain = _best(model, gram)
            if gain <= _COLLINEAR * total:
                break
    return result
