"""Blocks, doses and cell lines, from simulated panels to predictions and comparisons."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest

import netcourse
from benchmarks.simulated import scores, simulations
from netcourse.core.resampling import subset
from netcourse.evaluation.scores import candidates, score_network
from netcourse.models import drug_panel

NOISE = 0.05
DOSES = (0.3, 1, 10)


def panel(**design):
    """The noisy data, its true network, and the same data without noise."""
    [(data, truth)] = simulations("drug-panel", [0], NOISE, **design)
    return data, truth, drug_panel.simulate(np.random.default_rng(0), **design).data


def predicted(network, course, **question):
    table = network.predict(times=course.times, **question).table
    return table.pivot_table("value", "time", "node")[list(network.names)].to_numpy()


def rmse(guesses, courses):
    return np.sqrt(np.mean([(guess - course.mean) ** 2 for guess, course in zip(guesses, courses, strict=True)]))


@pytest.fixture(scope="module")
def blocked():
    data, truth, exact = panel(nodes=5)
    return netcourse.infer(data), truth, exact


def test_drugs_with_stated_targets_show_edges_nearly_as_well_as_knockdowns():
    drugs, knockdowns = (
        scores("auto", simulations("drug-panel", range(3), 0.1, nodes=5, knockdowns=lowered), checks=False).mean()
        for lowered in (False, True)
    )
    assert drugs["f"] > 0.8 * knockdowns["f"] > 0.6
    assert drugs["confident_true"] >= 0.85 * drugs["confident"] > 0


def test_a_block_is_no_effect_on_its_own_node(blocked):
    network = blocked[0]
    assert {drug: tuple(left) for drug, left in network.diagnostics["blocks"].items()} == network.data.targets
    assert sum(map(len, network.diagnostics["treatment_targets"].values())) <= 1


def test_weak_drugs_are_told_from_strong_ones():
    def left(remaining):
        data, truth, _ = panel(nodes=5, remaining=remaining)
        blocks = netcourse.infer(data, "bayes", checks=False).diagnostics["blocks"]
        acting = np.array(truth.names)[(truth.called & candidates(5)).any(axis=0)]
        return np.mean([blocks[f"anti-{node}"][node] for node in acting])

    assert left(0.6) > left(0.05) + 0.15


def test_a_block_is_predicted_as_the_drug_that_causes_it(blocked):
    network, _, exact = blocked
    vehicle, *treated = exact.courses
    guesses = [predicted(network, c, block={node: 0.1}) for c, node in zip(treated, exact.nodes, strict=True)]
    assert rmse(guesses, treated) < rmse([vehicle.mean] * len(treated), treated) / 2


def test_an_untried_dose_is_predicted_better_than_by_either_tried_one():
    data, truth, exact = panel(nodes=4, doses=DOSES)
    low, middle, high = (exact.courses[start :: len(DOSES)] for start in (1, 2, 3))
    network = netcourse.infer(subset(data, [n for n in range(len(data.courses)) if n % 3 != 2]), checks=False)
    guesses = [predicted(network, course, treat=dict.fromkeys(course.treatments, DOSES[1])) for course in middle]
    assert score_network(network, truth)["f"] > 0.7
    assert rmse(guesses, middle) < min(rmse([course.mean for course in tried], middle) for tried in (low, high))


def differences(network, truth):
    """`compare` for every two lines, beside whether the edge does differ."""
    tables = []
    for (a, own), (b, other) in combinations(zip(network.data.contexts, truth.by_context.weight, strict=True), 2):
        table = netcourse.compare(network, a, b)
        pairs = tuple(table[end].map(truth.names.index) for end in ("target", "source"))
        tables.append(table.assign(true_a=own[pairs], true_b=other[pairs]))
    return pd.concat(tables).eval("differs = true_a != true_b")


@pytest.fixture(scope="module")
def lines():
    data, truth, exact = panel(nodes=5, lines=3)
    return netcourse.infer(data), truth, exact


@pytest.fixture(scope="module")
def compared():
    cases = simulations("drug-panel", range(2), NOISE, nodes=6, lines=4)
    return pd.concat(differences(netcourse.infer(data, checks=False), truth) for data, truth in cases)


def test_edges_that_compare_is_sure_of_do_differ(compared):
    assert compared.query("probability > 0.9")["differs"].mean() >= 0.85


def test_compare_is_sure_of_half_of_the_differences(compared):
    assert (compared.query("differs")["probability"] > 0.9).mean() >= 0.5


def test_an_edge_is_weaker_in_the_line_that_lacks_it(lines):
    table = differences(*lines[:2]).query("differs and probability > 0.5")
    assert len(table) and table.eval("(abs(weight_a) < abs(weight_b)) == (true_a == 0)").all()


def test_lines_that_differ_only_in_their_baselines_differ_in_no_edge():
    data, truth, _ = panel(nodes=5, lines=3, differing=0)
    network = netcourse.infer(data, checks=False)
    assert differences(network, truth)["probability"].max() < 0.9
    assert score_network(network, truth)["f"] > 0.7


def test_each_line_is_predicted_as_itself(lines):
    network, _, exact = lines
    vehicles = [course for course in exact.courses if not course.treatments]
    for own in vehicles:
        guess = predicted(network, own, context=own.context)
        assert min(vehicles, key=lambda course: rmse([guess], [course])) is own
