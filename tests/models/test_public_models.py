import numpy as np
import pytest

from netcourse import InputError
from netcourse.evaluation.scores import score_calls
from netcourse.methods._knockout_noise import knockout_network
from netcourse.models import dlmra_authors, dream3, dream4, hela, irma

RNG = np.random.default_rng(0)


def edges_of(truth):
    return set(map(tuple, truth.edges.query("called")[["source", "target"]].values))


def test_dream3_has_the_edges_of_table_4_and_knockouts_reveal_them(public_data):
    for network, edges in zip(dream3.NETWORKS, (11, 15, 10, 25, 22), strict=True):
        data, truth = dream3.simulate(RNG, folder=public_data, network=network)
        assert [course.values.shape for course in data.courses] == [(1, 21, 10)] * 4
        assert truth.called.sum() == edges
        called = knockout_network(data.nodes, *dream3.knockouts(public_data, network)).called
        assert score_calls(called, truth.called).f > score_calls(called.T, truth.called).f + 0.2


def test_dream4_has_treatments_only_if_told(public_data):
    assert not dream4.simulate(RNG, folder=public_data).data.treatments
    data, truth = dream4.simulate(RNG, folder=public_data, treated_until=500)
    assert ("G1", "G2") in edges_of(truth) and ("G2", "G1") not in edges_of(truth)
    np.testing.assert_array_equal(data.doses(data.courses[1]).sum(axis=0), [0, 10, 0, 0, 0])


def test_irma_matches_its_other_copy(public_data):
    data, truth = irma.simulate(RNG, folder=public_data)
    other = np.loadtxt(public_data / "irma/ExpressionData_IRMA_1.csv", delimiter=",", skiprows=1, usecols=range(1, 17))
    np.testing.assert_allclose(data.courses[0].mean, other.T)
    assert truth.weight[data.index("CBF1"), data.index("ASH1")] == -1
    replicates, eight = irma.simulate(RNG, folder=public_data, shift="switch-off", averaged=False, protein_edges=True)
    assert edges_of(eight) - edges_of(truth) == {("GAL4", "GAL80"), ("GAL80", "GAL4")}
    assert len(replicates.courses) == 4


def test_hela_takes_another_reference(public_data, tmp_path):
    assert hela.simulate(RNG, folder=public_data).truth.called.sum() == 29
    (tmp_path / "own.tsv").write_text("E2F1\tCDC6\nCDC2\tCCNB1\n")
    data, truth = hela.simulate(RNG, folder=public_data, reference=tmp_path / "own.tsv")
    assert data.scale == "log" and edges_of(truth) == {("E2F1", "CDC6"), ("CDC2", "CCNB1")}


@pytest.mark.parametrize("nodes", [2, 3])
def test_the_authors_exact_data_rests_where_their_network_does(public_data, nodes):
    data, truth = dlmra_authors.simulate(RNG, folder=public_data, nodes=nodes, network=50)
    np.testing.assert_allclose(truth.weight @ data.courses[0].mean[0], -truth.basal, atol=1e-3)
    assert not data.courses[1].mean[:, 0].any() and data.courses[1].perturbed == {"x1": 0}
    estimate = dlmra_authors.saved_estimate(public_data, nodes=nodes, network=50)
    np.testing.assert_allclose(estimate.weight, truth.weight, atol=1e-3)


def test_a_missing_folder_or_network_is_named(tmp_path):
    with pytest.raises(InputError, match="mirror"):
        hela.simulate(RNG, folder=tmp_path)
    with pytest.raises(InputError, match="Unknown network '6'"):
        dream4.simulate(RNG, folder=tmp_path, network=6)
