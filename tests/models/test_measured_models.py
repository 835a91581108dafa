"""The measured sets and their scoring, against figures that were computed outside the project."""

import numpy as np
import pytest

import netcourse
from netcourse.evaluation.measured import downstream_auroc, ranked_by, reference_auroc
from netcourse.evaluation.scores import aligned, score_network
from netcourse.models import hpn, measured, renge


def load(folder, name):
    return measured.simulate(np.random.default_rng(0), folder=folder, name=name)


@pytest.mark.parametrize(
    ("name", "edges", "auroc", "aupr", "chance"),
    [
        ("hpn-insilico", 74, 0.746, 0.387, 0.195),
        ("thp1", 68, 0.649, 0.275, 0.179),
        ("yeast", 279, 0.583, 0.299, 0.235),
        ("cytometry", 38, 0.607, 0.105, 0.044),
        ("venturelli", 98, 0.589, 0.821, 0.742),
        pytest.param("ecoli", 2976, 0.465, 0.012, 0.012, marks=pytest.mark.slow),
    ],
)
def test_spearman_s_scores(public_data, name, edges, auroc, aupr, chance):
    """They differ a little, since ours counts repeated rows once."""
    data, truth = load(public_data, name)
    network = netcourse.infer(data, "spearman")
    scores = score_network(network, aligned(truth, network.names))
    assert (scores["true_edges"], round(scores["aupr_chance"], 3)) == (edges, chance)
    assert (scores["auroc"], scores["aupr"]) == pytest.approx((auroc, aupr), abs=0.006)
    assert reference_auroc(network, truth)[0] == pytest.approx(scores["auroc"])


@pytest.mark.parametrize(("line", "nodes", "auroc"), [("BT20", 46, 0.771), ("MCF7", 39, 0.888)])
def test_the_score_of_hpn_s_prior(public_data, line, nodes, auroc):
    data = load(public_data, line).data
    network = ranked_by(measured.prior(public_data, line), data.nodes)
    assert len(data.nodes) == nodes and hpn.TEST_DRUG not in data.treatments
    assert round(downstream_auroc(network, hpn.MTOR, hpn.changed_by_test_drug(public_data, line))[0], 3) == auroc


@pytest.mark.slow
def test_the_score_of_renge_s_own_network(public_data):
    pytest.importorskip("anndata")
    network = renge.published(public_data)
    scores = score_network(network, aligned(load(public_data, "renge").truth, network.names))
    assert (scores["auroc"], scores["aupr"]) == pytest.approx((0.655, 0.311), abs=0.001)


def test_the_sets_without_a_reference(public_data):
    mice, cultures = load(public_data, "cdiff").data, load(public_data, "sw620").data
    assert [course.values.shape for course in mice.courses] == [(1, 26, 14)] * 5
    assert all(course.times[course.treatments["infection"] > 0].tolist() == [28] for course in mice.courses)
    np.testing.assert_allclose([course.mean.sum(axis=1) for course in cultures.courses], np.ones((2, 13)), atol=1e-3)
