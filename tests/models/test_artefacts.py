"""Artefacts, the models without edges, and the drug panel, against their definitions."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.integrate import solve_ivp

from netcourse.models import delayed_response, drug_panel, hidden_driver, sparse_sigmoid
from netcourse.models._artefacts import ARTEFACTS, inject
from netcourse.models._noise import add_noise


@pytest.fixture(scope="module")
def clean():
    rng = np.random.default_rng(0)
    return add_noise(sparse_sigmoid.simulate(rng, courses=100).data, rng, 0.05, repeats=2)


def cube(data):
    """Shape (courses, replicates, times, nodes)."""
    return np.array([course.values for course in data.courses])


def spoilt(data, name, **options):
    return inject(data, np.random.default_rng(1), {name: options})


@pytest.mark.parametrize(
    ("name", "varies"),
    [("course-gains", {0}), ("course-node-gains", {0, 3}), ("replicate-node-gains", {0, 1, 3}), ("loading", {0, 1, 2})],
)
def test_a_gain_has_its_spread_and_varies_only_where_it_should(clean, name, varies):
    factors = np.log(cube(spoilt(clean, name, spread=0.2)) / cube(clean))
    assert {axis for axis in range(4) if factors.std(axis).max() > 1e-9} == varies
    assert factors.std() == pytest.approx(0.2, rel=0.2)
    logarithms = replace(clean.with_values(np.log2(cube(clean))), scale="log")
    np.testing.assert_allclose(2 ** cube(spoilt(logarithms, name, spread=0.2)), cube(clean) * np.exp(factors))


@pytest.mark.parametrize("by", ["sample", "course"])
def test_the_named_batch_is_the_one_that_reads_higher(clean, by):
    data = spoilt(clean, "batches", by=by)
    second = np.array([course.batches == "second" for course in data.courses])
    assert second.mean() == 0.5
    np.testing.assert_allclose(cube(data), cube(clean) * np.where(second, 1.3, 1)[..., np.newaxis])


def test_outliers_and_floors_touch_their_share(clean):
    factors = cube(spoilt(clean, "outliers")) / cube(clean)
    assert set(factors.round(9).flat) == {0.1, 1, 10} and np.mean(factors != 1) == pytest.approx(0.02, rel=0.2)
    zeros, stated = cube(spoilt(clean, "floor")) == 0, spoilt(clean, "floor", stated=True)
    assert zeros.mean() == pytest.approx(0.3) and cube(clean)[zeros].max() <= cube(stated).min()
    np.testing.assert_equal([course.censored for course in stated.courses], list(zeros))


def test_shares_logarithms_and_counts(clean):
    np.testing.assert_allclose(cube(spoilt(clean, "shares")).sum(axis=3), 1)
    relative = cube(clean) / cube(clean).mean()
    np.testing.assert_allclose(2 ** cube(spoilt(clean, "logarithms")) - 1, 1000 * relative)
    assert np.mean((cube(spoilt(clean, "counts")) - 30 * relative) ** 2) == pytest.approx(30, rel=0.05)


def test_copies_and_flat_nodes_add_no_information(clean):
    np.testing.assert_allclose(cube(spoilt(clean, "copies")), np.repeat(cube(clean), 3, axis=0), rtol=0.12)
    flat = cube(spoilt(clean, "flat-nodes"))[..., 10:]
    np.testing.assert_allclose(flat.std(axis=(0, 1, 2)) / flat.mean(axis=(0, 1, 2)), [0.1] * 6, rtol=0.1)


@pytest.mark.parametrize("name", ARTEFACTS)
def test_a_missing_value_stays_missing_and_alone(clean, name):
    values = cube(clean)
    values[0, 0, 0, 0] = np.nan
    assert np.argwhere(np.isnan(spoilt(clean.with_values(values), name).courses[0].values)).tolist() == [[0, 0, 0]]


@pytest.mark.parametrize("model", [hidden_driver, delayed_response])
def test_nodes_move_together_without_any_edge(model):
    data, truth = model.simulate(np.random.default_rng(0))
    correlation = np.corrcoef(np.vstack([course.mean for course in data.courses]).T)
    assert np.triu(abs(correlation), 1).max() > 0.9 and cube(data).min() > 0
    np.testing.assert_equal(truth.called, np.eye(10, dtype=bool))


def test_a_drug_scales_its_node_s_outgoing_edges_and_leaves_its_level_free():
    data, truth = drug_panel.simulate(np.random.default_rng(0), nodes=4, remaining=0.25, points=61, duration=60)
    after = -truth.weight @ data.courses[0].mean[-1]
    for node, course in enumerate(data.courses[1:]):
        activity = np.where((np.arange(4) == node) & ~np.eye(4, dtype=bool), 0.25, 1)
        rates = lambda _, x, weight=truth.weight * activity: after + weight @ x  # noqa: E731
        solved = solve_ivp(rates, (0, 60), course.mean[0], t_eval=course.times, rtol=1e-9, atol=1e-11)
        np.testing.assert_allclose(course.mean, solved.y.T, rtol=1e-5)
        assert [data.targets[drug] for drug in course.treatments] == [(data.nodes[node],)]


def test_lines_differ_in_the_stated_number_of_edges():
    data, truth = drug_panel.simulate(np.random.default_rng(0), lines=4, doses=(0.5, 5))
    assert len(data.contexts) == 4 and len({course.name for course in data.courses}) == 4 * 21
    assert np.count_nonzero(np.ptp(truth.by_context.weight, axis=0)) == 2
