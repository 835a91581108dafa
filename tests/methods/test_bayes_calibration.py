"""Whether the probabilities and intervals of bayes mean what they say. `benchmarks.bayes` measures it closely."""

import numpy as np
import pytest

import netcourse
from benchmarks.simulated import simulations
from netcourse.evaluation.scores import candidates


@pytest.fixture(scope="module")
def judged():
    """The score of each pair, and whether it is an edge, in data so noisy that many scores are middling."""
    cases = simulations("netsim", range(10), 0.2, nodes=8, edges=(8, 14), courses=6, points=8)
    pairs = [(netcourse.infer(data, "bayes").score, truth.called) for data, truth in cases]
    return np.array(pairs)[:, :, candidates(8)].swapaxes(0, 1).reshape(2, -1)


@pytest.mark.parametrize(("low", "high"), [(0, 0.1), (0.1, 0.5), (0.5, 0.9), (0.9, 1)])
def test_the_share_of_true_edges_is_near_their_mean_score(judged, low, high):
    score, exists = judged[:, (judged[0] > low) & (judged[0] <= high)]
    sampling_error = np.sqrt(np.sum(score * (1 - score))) / len(score)
    assert len(score) >= 10
    assert exists.mean() == pytest.approx(score.mean(), abs=0.1 + 2 * sampling_error)


@pytest.mark.parametrize(
    ("method", "model", "nodes", "networks"),
    [
        ("auto", "sparse-linear", 6, 4),
        ("auto", "random-linear", 3, 10),
        ("bayes", "sparse-sigmoid", 6, 4),
        ("bayes", "sparse-linear", 6, 8),
        ("bayes", "random-linear", 3, 10),
    ],
)
def test_intervals_cover_the_true_weights_and_are_narrow_enough_to_give_signs(method, model, nodes, networks):
    cases = simulations(model, range(networks), (0.1, 0.2), nodes=nodes)
    fits = [(netcourse.infer(data, method, checks=False), truth) for data, truth in cases]
    lower, upper, true = np.stack([(network.lower, network.upper, truth.weight) for network, truth in fits], axis=1)
    covered, signed, exists = (lower <= true) & (true <= upper), lower * upper > 0, true != 0
    assert covered.mean() >= 0.85 and covered[exists].mean() >= 0.8
    assert signed[exists].mean() > 0.4
