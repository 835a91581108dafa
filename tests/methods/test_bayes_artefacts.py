"""Laboratory artefacts under `auto`. These are a few networks; `benchmarks.artefacts` measures the rates.

The reality checks only lower scores, so a fit without them is the stricter test of false edges, and the quicker one.
Where there is no edge at all, the checks are part of the defence, and are made.
"""

from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binom

import netcourse
from benchmarks.artefacts import CASES
from netcourse.evaluation.scores import aligned, auroc, candidates, score_network

SEEDS = range(2)
EDGELESS = ["hidden-driver", "delays-1", "delays-3"]
DESTRUCTIVE = ["floor", "floor-stated", "shares", "counts", "slow-sampling"]
CLEAN = [name for name, case in CASES.items() if not case.clean and name not in EDGELESS]
HARMLESS = [name for name, case in CASES.items() if case.clean and name not in DESTRUCTIVE]


@cache
def fits(name):
    seeds = range(5) if name == "hidden-driver" else SEEDS  # its calls come in few fits, and then many at once
    return [(netcourse.infer(data, checks=name in EDGELESS), truth) for data, truth in map(CASES[name], seeds)]


def scored(*names):
    pairs = (fit for name in names for fit in fits(name))
    return pd.DataFrame(score_network(network, aligned(truth, network.names)) for network, truth in pairs)


def loss_of_f(*names):
    return (scored(*(CASES[name].clean for name in names)) - scored(*names))["f"].mean()


@pytest.mark.parametrize("name", CLEAN)
def test_clean_data_gives_most_edges_and_hardly_a_false_confident_one(name):
    found = scored(name)
    assert found["f"].mean() > 0.8 and found["confident_true"].sum() >= 0.9 * found["confident"].sum() > 0


@pytest.mark.parametrize("name", HARMLESS + DESTRUCTIVE)
def test_an_artefact_makes_few_confident_edges_false(name):
    """No more than a false share of 15 % would give in nine samples of ten."""
    confident, true = scored(name)[["confident", "confident_true"]].sum()
    assert confident - true <= binom.ppf(0.9, confident, 0.15)


@pytest.mark.parametrize("name", HARMLESS)
def test_an_artefact_that_destroys_no_information_leaves_most_edges(name):
    assert loss_of_f(name) < 0.25


def test_over_all_artefacts_the_losses_are_small():
    found = scored(*HARMLESS, *DESTRUCTIVE).sum()
    assert found["confident_true"] > 0.9 * found["confident"]
    assert loss_of_f(*HARMLESS) < 0.1


@pytest.mark.parametrize("name", EDGELESS)
def test_nodes_that_only_move_together_are_linked_and_get_no_confident_edge(name):
    found = scored(name)
    assert not found["confident"].any()
    assert all(network.linked.max() > 0.5 for network, _ in fits(name))


@pytest.mark.parametrize("name", EDGELESS)
def test_nodes_that_only_move_together_are_seldom_called(name):
    assert scored(name)["null_called"].mean() < 0.05


def test_slow_sampling_gives_linked_pairs_in_place_of_calls():
    assert scored("slow-sampling")["predicted"].sum() < scored("free")["predicted"].sum() / 2
    assert np.mean([auroc(fit.linked, truth.called | truth.called.T) for fit, truth in fits("slow-sampling")]) > 0.55


@pytest.mark.parametrize(
    ("name", "nuisance", "size"),
    [
        ("loading-20", "loading of a sample", 0.2),
        ("free-course-node-gains", "gain of a course", 0.1),
    ],
)
def test_the_size_of_a_nuisance_is_learnt_and_is_small_without_it(name, nuisance, size):
    spoilt, clean = (
        np.mean([network.diagnostics["nuisances"].get(nuisance, 0) for network, _ in fits(each)])
        for each in (name, CASES[name].clean)
    )
    assert spoilt == pytest.approx(size, rel=0.5) and clean < size / 3


def test_bayes_finds_the_same_knockdown_study_in_levels_and_in_logarithms():
    data = replace(CASES["knockouts"], options={"nodes": 4, "positive": True, "remaining": 0.3})(0).data
    levels, logs = (netcourse.infer(each, "bayes", checks=False) for each in (data, data.on_scale("log")))
    assert levels.called[candidates(4)].any()
    np.testing.assert_allclose(logs.score, levels.score, atol=0.02)


@pytest.mark.parametrize("name", ["batches", "batches-by-sample"])
def test_a_gain_that_all_nodes_share_in_a_batch_costs_next_to_nothing(name):
    assert loss_of_f(name) < 0.05
