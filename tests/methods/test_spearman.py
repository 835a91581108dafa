from itertools import permutations

import numpy as np
import pytest
from scipy.stats import false_discovery_control, rankdata, spearmanr

import netcourse
from netcourse import Course, TimeCourses


def test_it_agrees_with_scipy_and_counts_a_shared_sample_once():
    rng = np.random.default_rng(0)
    values = rng.normal(size=(30, 6)) + rng.normal(size=(30, 1)) * np.linspace(0, 1.5, 6)
    courses = Course("a", np.arange(20.0), values[None, :20]), Course("b", np.arange(11.0), values[None, 19:])
    network = netcourse.infer(TimeCourses(tuple("abcdef"), courses), "spearman")
    expected, between = spearmanr(values), ~np.eye(6, dtype=bool)
    np.testing.assert_allclose(network.weight[between], expected.statistic[between])
    np.testing.assert_equal(network.called[between], false_discovery_control(expected.pvalue[between]) < 0.05)
    assert 0 < network.called.sum() < 30


@pytest.mark.parametrize("times", [4, 6, 10])
def test_noise_in_single_cells_is_seldom_called_and_keeps_its_ranking(times):
    rng, runs_with_calls = np.random.default_rng(0), 0
    for _ in range(40):
        course = Course("cells", np.arange(float(times)), rng.poisson(50, size=(200, times, 5)).astype(float))
        network = netcourse.infer(TimeCourses(tuple("abcde"), (course,), single_cells=True), "spearman")
        runs_with_calls += network.called.any()
        assert network.score[0, 1] == pytest.approx(abs(spearmanr(course.mean).statistic[0, 1]))
    assert runs_with_calls <= 4


def test_calls_on_few_samples_are_those_of_a_test_over_every_order():
    rng = np.random.default_rng(1)
    values = rng.normal(size=(7, 12)) * np.linspace(0.1, 1, 12) + np.linspace(-2, 2, 7)[:, None]
    data = TimeCourses(tuple("abcdefghijkl"), (Course("a", np.arange(7.0), values[None]),))
    centred, between = rankdata(values, axis=0) - 4, ~np.eye(12, dtype=bool)
    by_chance = np.abs(np.array(list(permutations(range(-3, 4)))) @ np.arange(-3, 4))
    p_values = (by_chance >= np.abs(centred.T @ centred)[between, None]).mean(axis=1)
    called = netcourse.infer(data, "spearman").called[between]
    np.testing.assert_equal(called, false_discovery_control(p_values) < 0.05)
    assert 0 < called.mean() < 1
