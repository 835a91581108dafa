from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import netcourse
from netcourse.evaluation.anova import two_way_anova
from netcourse.evaluation.scores import score_calls
from netcourse.evaluation.tuning import (
    QUORUMS,
    Candidates,
    Setting,
    f_above_chance,
    held_out,
    oracle,
    projection_candidates,
    tsni_candidates,
)
from netcourse.methods._voting import votes_needed
from netcourse.models import netsim
from netcourse.models._noise import add_noise


@pytest.mark.parametrize("method", ["pls-bartlett", "tsni-integral"])
def test_a_search_of_stored_fits_equals_fitting_again(method):
    rng = np.random.default_rng(0)
    data, truth = netsim.simulate(rng, nodes=6, courses=7, points=20)
    data = add_noise(data, rng, 0.05)
    unpruned = {"restk": 6} if method == "tsni-integral" else {"vip": 0, "quantile": 0, "standardised": True}
    fits = [netcourse.infer(replace(data, courses=(course,)), method, **unpruned) for course in data.courses]
    weight, score = (np.array([[getattr(fit, name) for fit in fits]]) for name in ("weight", "score"))
    candidates = tsni_candidates(score, 6) if method == "tsni-integral" else projection_candidates(weight, score)
    f_scores = candidates.search(truth.called[np.newaxis], 7)
    for setting in [oracle(f_scores), *map(Setting._make, rng.integers(f_scores.shape[:2], size=(8, 2)))]:
        called = netcourse.infer(data, method, **candidates.values(setting)).called
        np.testing.assert_array_equal(candidates.consensus(setting, 7)[0, 0], called)
        assert f_scores[setting] == score_calls(called, truth.called).f
        assert candidates.find(candidates.values(setting)) == setting


def test_the_oracle_takes_the_best_median_and_held_out_never_sees_its_network():
    f_scores = np.zeros((2, len(QUORUMS), 3, 1))
    f_scores[0, 4, :, 0], f_scores[1, 7, :, 0] = [0.3, 0.3, 0.2], [1, 0.1, 0.1]
    assert oracle(f_scores) == (0, 4)
    assert held_out(f_scores) == [(0, 4), (1, 7), (1, 7)]


def test_random_calls_are_no_better_than_chance():
    rng = np.random.default_rng(0)
    called, exists = rng.random((1, 1, 4000, 10, 10)) < 0.4, rng.random((1, 10, 10)) < 0.2
    assert abs(Candidates([{}], called, np.ones_like(called[0])).search(exists, 1, f_above_chance).mean()) < 0.005


@pytest.mark.parametrize("size", [1, 3, 7])
def test_a_search_scores_each_consensus_when_courses_abstain(size):
    rng = np.random.default_rng(size)
    voting, exists = rng.random((2, 7, 5, 5)) < 0.7, rng.random((2, 5, 5)) < 0.3
    candidates = Candidates([{}] * 3, voting & (rng.random((3, *voting.shape)) < 0.5), voting)
    f_scores = candidates.search(exists, size)
    for setting in map(Setting._make, np.ndindex(f_scores.shape[:2])):
        expected = score_calls(candidates.consensus(setting, size), exists[:, np.newaxis]).f
        if setting.quorum == 0 or votes_needed(QUORUMS[setting.quorum - 1], size) < votes_needed(
            QUORUMS[setting.quorum], size
        ):
            np.testing.assert_array_equal(f_scores[setting], expected)


@pytest.mark.parametrize(("design", "residual"), [((5, 3, 20), 285), ((5, 6, 20), 570), ((3, 5, 10), 135)])
def test_anova_of_the_papers_designs_matches_the_textbook(design, residual):
    methods, levels, repeats = design
    method, level, _ = np.indices(design)
    f = np.random.default_rng(0).standard_normal(design) + 0.1 * method
    table = two_way_anova(pd.DataFrame({"f": f.ravel(), "a": method.ravel(), "b": level.ravel()}), "f", "a", "b")
    assert table["df"].tolist() == [methods - 1, levels - 1, (methods - 1) * (levels - 1), residual]
    ratio = levels * repeats * f.mean(axis=(1, 2)).var(ddof=1) / f.var(axis=2, ddof=1).mean()
    assert table["p"][0] == pytest.approx(stats.f.sf(ratio, methods - 1, residual))
    assert table["sum_of_squares"].sum() == pytest.approx(f.size * f.var())
