import numpy as np
from scipy.stats import false_discovery_control, spearmanr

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
