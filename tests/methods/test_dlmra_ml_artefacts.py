"""Laboratory artefacts, scales and shares in `dlmra-ml`."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.linalg import expm

import netcourse
from benchmarks.artefacts import CASES, spoilt
from benchmarks.simulated import scores, simulations
from netcourse import InputError
from netcourse.core.knowledge import EdgePrior
from netcourse.methods import dlmra_ml
from netcourse.models import random_linear
from netcourse.models._noise import add_noise

SEEDS = range(3)


def fit(data, **options):
    return netcourse.infer(data, "dlmra-ml", **options)


@pytest.mark.parametrize(
    ("clean", "artefact", "options", "least_f"),
    [
        ("knockouts", "course-node-gains", {}, 0.7),
        ("replicates", "replicate-node-gains", {}, 0.75),
        ("knockouts", "course-gains", {"spread": 0.3}, 0.8),
        ("knockouts", "batches", {}, 0.85),
        ("knockouts", "loading", {"spread": 0.1}, 0.8),
        ("knockouts", "outliers", {}, 0.8),
        ("knockouts", "copies", {}, 0.85),
        ("knockouts", "shares", {}, 0.6),
        ("knockouts", "floor", {}, 0.8),
        ("knockouts", "floor", {"stated": True}, 0.8),
    ],
)
def test_an_artefact_does_not_become_edges(clean, artefact, options, least_f):
    table = scores("dlmra-ml", map(spoilt(clean, artefact, **options), range(8)))
    assert table["f"].mean() > least_f
    assert table["confident_true"].sum() >= 0.85 * table["confident"].sum()


@pytest.mark.parametrize(
    ("clean", "artefact", "name", "size"),
    [
        ("knockouts", "loading", "loading per sample", 0.2),
        ("replicates", "replicate-node-gains", "gain per replicate and node", 0.15),
    ],
)
def test_the_size_of_a_nuisance_is_learnt_and_is_small_without_it(clean, artefact, name, size):
    assert fit(spoilt(clean, artefact)(0).data).diagnostics["nuisances"][name] == pytest.approx(size, rel=0.25)
    assert fit(CASES[clean](0).data).diagnostics["nuisances"][name] < 0.02


@pytest.mark.parametrize("case", ["logarithms", "logarithms-unstated"])
def test_knockouts_give_the_same_calls_as_logarithms(case):
    network = fit(CASES[case](1).data)
    np.testing.assert_array_equal(network.called, fit(CASES["knockouts"](1).data).called)
    assert (network.data.scale, network.fitted_scale) == ("log", "linear")
    assert ("logarithms" in [finding.code for finding in network.findings]) == (case == "logarithms-unstated")


def test_logarithms_give_the_same_scores_and_predictions_and_weights_in_their_own_unit():
    [(data, _)] = simulations("sparse-linear", [0], 0.05, nodes=4, remaining=0.3, positive=True)
    levels, logs = fit(data), fit(data.on_scale("log"))
    np.testing.assert_allclose(logs.score, levels.score, atol=1e-3)
    course = levels.data.courses[1]
    np.testing.assert_allclose(2 ** logs.model.replay(logs.data.courses[1]), levels.model.replay(course), rtol=1e-3)
    # On a log scale a weight is relative: F_ij x_j / x_i.
    typical = np.nanmean([np.where(data.held(c), np.nan, c.mean) for c in data.courses], axis=(0, 1))
    np.testing.assert_allclose(logs.weight, levels.weight * typical / typical[:, np.newaxis], rtol=0.15, atol=1e-3)


def test_a_system_that_is_linear_in_logarithms_is_fitted_there():
    [(data, truth)] = simulations("sparse-linear", [0], 0, nodes=4, remaining=0.3)
    rng = np.random.default_rng(0)
    logs = replace(data.with_values([rng.normal(3 * c.values, 0.05) for c in data.courses]), scale="log")
    for network in (fit(logs), fit(logs.on_scale("linear"))):
        assert network.diagnostics["scale"] == "log"
        np.testing.assert_array_equal(network.called, truth.called)


def test_levels_of_the_size_of_logarithms_stay_levels():
    data = CASES["knockouts"](0).data
    assert fit(data.with_values([8 * course.values for course in data.courses])).data.scale == "linear"


def test_shares_are_cell_states_only_if_that_model_fits():
    def states(data):
        return dlmra_ml.cell_states(data, np.random.default_rng(0), EdgePrior.of(data))

    assert all(states(data) for data, _ in simulations("cell-states", SEEDS, 0.2))
    assert not any(states(CASES["shares"](seed).data) for seed in SEEDS)
    assert not states(spoilt("knockouts", "shares")(0).data)


def test_least_squares_does_not_take_divided_levels_for_cell_states():
    def model(data):
        return netcourse.infer(data, "dlmra", starts=1, bootstrap=0).diagnostics["model"]

    assert model(CASES["shares"](0).data) == "open"
    assert all(model(data) == "transitions" for data, _ in simulations("cell-states", SEEDS, 0.05))


def test_noise_that_hides_a_changing_total_seldom_makes_cell_states():
    cases = [data for loop in (1, 3, 9) for data, _ in simulations("feed-forward-loop", range(6), 0.5, loop=loop)]
    assert sum(bool(dlmra_ml.cell_states(data, np.random.default_rng(0), EdgePrior.of(data))) for data in cases) <= 2


def test_a_course_that_begins_off_its_rest_is_no_misfit():
    warned = 0
    for seed in range(12):
        rng = np.random.default_rng(seed)
        data, truth = random_linear.simulate(rng)
        *others, last = data.courses
        free, offset = ~data.held(last), np.array([last.mean[0, 0], 0, 0])
        decay = np.array([expm(truth.weight * np.outer(free, free) * time) @ offset for time in last.times])
        data = replace(data, courses=(*others, replace(last, values=last.values + decay)))
        warned += any(finding.code == "misfit" for finding in fit(add_noise(data, rng, 0.05)).findings)
    assert warned <= 1


def test_very_noisy_cell_states_keep_their_rates():
    cases = simulations("cell-states", range(8), 0.5, mark_perturbed=True)
    errors, sizes = np.mean(
        [((fit(data).weight - true.weight) ** 2, true.weight**2) for data, true in cases], (0, 2, 3)
    )
    assert errors < sizes / 2


def test_a_true_map_raises_its_edges():
    [(data, truth)] = simulations("sparse-linear", [0], 0.4, nodes=6)
    edges = truth.called & ~np.eye(6, dtype=bool)
    targets, sources = (np.array(data.nodes)[positions] for positions in np.nonzero(edges))
    mapped = fit(data, prior=pd.DataFrame({"source": sources, "target": targets}))
    assert mapped.score[edges].mean() > fit(data).score[edges].mean()


def test_a_drug_with_a_target_is_refused():
    data = CASES["knockouts"](0).data
    treated = replace(data.courses[0], name="drug", treatments={"drug": np.ones(11)})
    data = replace(data, courses=(*data.courses, treated), targets={"drug": ("x1",)})
    assert not dlmra_ml.accepts(data)
    with pytest.raises(InputError, match="bayes"):
        fit(data)
