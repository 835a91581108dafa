"""The paths that bayes gives its regulators."""

import numpy as np
import pytest

from netcourse.core.knowledge import EdgePrior
from netcourse.methods.sparse.fitting import opened
from netcourse.methods.sparse.hints import sharpen
from netcourse.methods.sparse.tuning import TUNING
from netcourse.models import netsim
from netcourse.models._noise import add_noise


@pytest.fixture(scope="module")
def case():
    """A fit after a few rounds, and the true levels at its sampled points."""
    rng = np.random.default_rng(0)
    exact = netsim.simulate(rng, nodes=20, courses=10, times=(0, 0.4, 1, 1.5, 2, 3, 4, 5)).data
    data = add_noise(exact, rng, 0.2)
    fit = opened(data, EdgePrior.of(data), TUNING)
    for _ in range(3):
        fit = fit.reshaped().searched(8)
    levels = np.vstack([course.mean for course in exact.courses])
    return fit, ((levels - fit.grid.origin) / fit.grid.units).T


@pytest.mark.parametrize("lag", [0, 0.7])
def test_advancing_is_nearly_the_transpose_of_delaying(case, lag):
    grid = case[0].grid
    unit, inner = np.eye(len(grid.steps)), slice(1, 14)
    delayed, advanced = grid.delayed(unit, lag)[inner, inner], grid.advanced(unit, lag)[inner, inner]
    assert advanced == pytest.approx(delayed.T, abs=0.15 if lag else 1e-12)


def test_hints_bring_regulators_nearer_to_their_true_levels(case):
    fit, true = case
    sources = sorted({hint.source for hint in fit.hints})

    def error(nodes):
        return np.mean([(nodes[source].path[fit.grid.sampled] - true[source]) ** 2 for source in sources])

    assert error(sharpen(fit.nodes, fit.hints)[0]) < error(fit.nodes)


def test_no_target_sees_its_own_hint(case):
    fit = case[0]
    first, *others = fit.hints
    wrong = first._replace(evidence=first.evidence * [[1], [3]])
    (nodes, apart), (misled, misled_apart) = (sharpen(fit.nodes, [hint, *others]) for hint in (first, wrong))
    assert misled_apart[0] == pytest.approx(apart[0])
    assert misled[first.source].path != pytest.approx(nodes[first.source].path, abs=0.01)
