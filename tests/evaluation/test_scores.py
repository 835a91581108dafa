import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from sklearn import metrics

from netcourse.core.network import Network
from netcourse.evaluation import scores


@given(seed=st.integers(0, 10_000), size=st.integers(3, 8), levels=st.sampled_from([2, 5, 1000]))
def test_scores_agree_with_scikit_learn_with_and_without_ties(seed, size, levels):
    rng = np.random.default_rng(seed)
    exists, score = rng.random((size, size)) < 0.4, rng.integers(levels, size=(size, size)) / levels
    pairs = ~np.eye(size, dtype=bool)
    assume(0 < exists[pairs].sum() < pairs.sum())
    calls = scores.score_calls(score >= 0.5, exists)
    expected = metrics.precision_recall_fscore_support(
        exists[pairs], score[pairs] >= 0.5, average="binary", zero_division=0
    )
    assert (calls.ppv, calls.recall, calls.f) == pytest.approx(expected[:3])
    assert scores.aupr(score, exists) == pytest.approx(metrics.average_precision_score(exists[pairs], score[pairs]))
    assert scores.auroc(score, exists) == pytest.approx(metrics.roc_auc_score(exists[pairs], score[pairs]))


def test_calling_all_pairs_has_its_closed_form():
    exists = np.eye(10, k=1, dtype=bool) | np.eye(10, k=5, dtype=bool) | np.eye(10, dtype=bool)
    assert scores.all_pairs_f(exists) == pytest.approx(2 * 14 / (14 + 90))
    assert scores.all_pairs_f(exists, self_edges=True) == pytest.approx(2 * 24 / (24 + 100))


def test_sign_accuracy_is_balanced_and_ignores_true_zeros():
    assert scores.sign_accuracy(np.array([1, 1, 1, 1, 1.0]), np.array([2, 1, 3, -1, 0.0])) == 0.5


def test_a_network_is_scored_on_signs_nulls_and_intervals():
    true = np.array([[-1, 0, 0], [1, -1, 0], [-1, 0, -1.0]])
    weight = np.array([[-1, 1, 0], [1, -1, 0], [1, 0, -1.0]])
    network = Network.of("abc", called=weight != 0, weight=weight, lower=weight - 0.5, upper=weight + 0.5)
    result = scores.score_network(network, Network.of("abc", called=true != 0, weight=true))
    assert (result["recall"], result["signed_recall"], result["null_called"]) == (1, 0.5, 0.25)
    assert (result["rmse"], result["coverage"]) == pytest.approx((np.sqrt(5 / 9), 7 / 9))
