"""Predictions from a model that misses its data."""

from dataclasses import replace
from unittest.mock import patch

import numpy as np
import pytest
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import ConstantKernel, DotProduct, WhiteKernel
from tests.planning.made import cascade

from netcourse.core.prediction.correction import TUNING, Evidence
from netcourse.core.prediction.likeness import TERMS, Traits
from netcourse.core.prediction.validation import error_ratio, held_out, replay

LINES = tuple(f"line {number}" for number in range(12))


@pytest.fixture(scope="module")
def wrong():
    """The data of the cascade, beside a model in which the drugs act the wrong way."""
    network = cascade(contexts=LINES, noise=0.05)
    return replace(network, dynamics=replace(network.dynamics, weights=-network.dynamics.weights))


def without(network, courses):
    return replace(
        network,
        data=replace(network.data, courses=tuple(set(network.data.courses) - set(courses)))
        .canonical()
        .select(network.names),
    )


def test_left_out_errors_match_refits_by_scikit_learn():
    rng = np.random.default_rng(0)
    exposure, measured = rng.random((9, 1, 4)), rng.normal(size=(9, 1, 2))
    evidence = Evidence(
        np.zeros(1), measured, measured, measured < 9, Traits(np.zeros(9, int), exposure, np.zeros((9, 0)))
    )
    errors, _, variances = evidence.left_out(evidence.precisions(3.0 * (np.array(TERMS) == "intervention")))
    kernel = ConstantKernel(TUNING.common) + ConstantKernel(3) * DotProduct(0) + WhiteKernel(1)
    with np.errstate(divide="ignore"):
        others = GaussianProcessRegressor(kernel, optimizer=None).fit(exposure[1:, 0, 1:], measured[1:, 0])
    mean, sd = others.predict(exposure[:1, 0, 1:], return_std=True)
    np.testing.assert_allclose(errors[0], measured[0] - mean, atol=1e-7)
    assert variances[0, 0, 0] == pytest.approx(sd[0, 0] ** 2)


def test_a_wrong_model_still_beats_the_naive_guesses_and_its_bands_hold(wrong):
    unseen = wrong.data.courses[2::7]
    network, inside = without(wrong, unseen), []
    assert network.model.leans
    assert error_ratio([held_out(network, course) for course in unseen]) < 1
    assert error_ratio([held_out(replace(network, anchored=False), course) for course in unseen]) > 3
    for course in unseen:
        doses = {label: doses[0] for label, doses in course.treatments.items()}
        prediction = network.predict(treat=doses, context=course.context, times=course.times)
        lower, upper = prediction.table[["sample_lower", "sample_upper"]].to_numpy().T
        inside.append((lower < course.mean.T.ravel()) & (course.mean.T.ravel() < upper))
    assert 0.8 < np.mean(inside) < 0.97
    assert any("starts from the experiments most like it" in warning for warning in prediction.warnings)


def test_pure_noise_is_predicted_no_better_than_by_its_mean_level():
    network, rng = cascade(contexts=("",)), np.random.default_rng(0)
    data = network.data.with_values(list(rng.normal(5, 0.5, (5, 1, 7, 3))))
    fit = replace(network, data=data)
    unseen = data.with_values(list(rng.normal(5, 0.5, (5, 1, 7, 3)))).courses
    assert error_ratio([held_out(fit, course) for course in unseen]) > 1


def test_a_block_borrows_from_the_drug_with_that_target(wrong):
    right = cascade(contexts=LINES).predict(treat=["EGF", "MEKi"], context="line 1", times=[6]).table["value"]
    uninhibited = wrong.predict(treat=["EGF"], context="line 1", times=[6]).table["value"]
    blocked = wrong.predict(block={"MEK": 0.1}, treat=["EGF"], context="line 1", times=[6]).table["value"]
    assert abs(blocked[1] - right[1]) < 0.5 * abs(uninhibited[1] - right[1])


def unknown_drug_for_erk(network):
    """No experiment inhibits ERK, and the model has no edge from it."""
    fit = without(network, [course for course in network.data.courses if "ERKi" in course.treatments])
    weights = fit.dynamics.weights * [[1], [1], [0]]
    curves = {name: getattr(fit.dynamics, name)[[0, 2]] for name in ("half_dose", "top_dose", "potency")}
    return replace(fit, dynamics=replace(fit.dynamics, weights=weights, **curves))


def test_an_untried_block_lowers_what_moves_with_its_node_though_no_edge_says_so():
    network, question = cascade(), {"block": {"ERK": 0.1}, "treat": ["EGF"], "context": "MCF7", "times": [6]}
    true, fit = network.predict(**question).table.iloc[2], unknown_drug_for_erk(network)
    blocked, free = (fit.predict(**question | changes).table.iloc[2] for changes in ({}, {"block": {}}))
    assert true["value"] < blocked["value"] < free["lower"]
    assert blocked["upper"] - blocked["lower"] > 2 * (free["upper"] - free["lower"])


def test_an_untried_block_does_nothing_before_it_begins_or_at_no_strength():
    fit = unknown_drug_for_erk(cascade())
    late = fit.predict(block={"ERK": 0.1}, during={"ERK": (3, 9)}, context="MCF7", times=[1, 3]).table
    idle = fit.predict(block={"ERK": 1}, context="MCF7").table
    for table in late, idle:
        np.testing.assert_allclose(table[["change", "change_lower", "change_upper"]], 0, atol=1e-5)


def test_a_knockdown_keeps_its_fraction_and_nothing_changes_before_it(wrong):
    table = wrong.predict({"ERK": 0.25}, during={"ERK": (2, 9)}, context="line 1", times=[1, 4]).table
    erk = table[table["node"] == "ERK"]
    np.testing.assert_allclose(erk["value"] / erk["vehicle"], [1, 0.25])
    np.testing.assert_allclose(table.query("time == 1")["change"], 0, atol=1e-9)
    assert (np.diff(table[["sample_lower", "lower", "value", "upper", "sample_upper"]]) > 0).all()


def test_a_model_that_runs_away_gives_positive_amounts_near_the_data(known_fit):
    network = known_fit()
    network = replace(network, dynamics=replace(network.dynamics, weights=-9 * network.dynamics.weights))
    highest = max(course.mean.max() for course in network.data.courses)
    assert network.predict({"x1": 0.5}).table["value"].between(0, 3 * highest).all()


def test_the_curves_follow_the_courses_better_than_their_mean(wrong):
    measured = np.array([course.mean for course in wrong.data.courses])
    fitted = np.array([replay(wrong, course) for course in wrong.data.courses])
    assert np.std(measured - fitted) < 0.5 * np.std(measured - measured.mean(axis=0))


def test_a_replay_reads_only_the_first_sample_even_in_a_new_line_under_a_new_drug(wrong):
    course = wrong.data.courses[1]
    course = replace(course, context="new line", treatments={"new drug": np.ones(7), **course.treatments})
    spoilt = replace(course, values=course.values + (course.times > 0)[:, None])
    np.testing.assert_array_equal(replay(wrong, course), replay(wrong, spoilt))
    np.testing.assert_allclose(replay(wrong, course)[0], course.mean[0])
    assert np.abs(replay(wrong, course) - course.mean).max() < 0.5


@pytest.mark.parametrize("courses", [1, 2, 3])
def test_few_courses_with_gaps_give_finite_predictions(wrong, courses):
    data = replace(wrong.data, courses=wrong.data.courses[4 : 4 - courses : -1])
    gaps = [
        np.where(np.random.default_rng(n).random((1, 7, 3)) < 0.2, np.nan, c.values) for n, c in enumerate(data.courses)
    ]
    data = replace(
        data.with_values(gaps),
        courses=tuple(
            replace(c, treatments={"ERKi": np.zeros(7)} | c.treatments) for c in data.with_values(gaps).courses
        ),
    )
    network = replace(wrong, data=data)
    assert network.model.leans
    assert np.isfinite(network.predict(treat=["EGF"]).table.drop(columns="node")).all(axis=None)
    assert np.isfinite(network.model.curve(data.courses[0], 3)).all()


def test_a_washout_is_the_same_whichever_times_are_reported_and_has_no_jump(wrong):
    question = {"treat": ["EGF", "MEKi"], "during": {"MEKi": (1.5, 3)}, "context": "line 1"}
    dense = wrong.predict(**question, times=[1.5, 1.51, 2, 3, 3.01, 5]).table.set_index("time")["value"]
    np.testing.assert_allclose(wrong.predict(**question, times=[5]).table["value"], dense[5], atol=2e-3)
    np.testing.assert_allclose(dense[[1.51, 3.01]], dense[[1.5, 3]], atol=0.03)


def test_without_pretreatment_nothing_has_changed_at_first(wrong):
    table = wrong.predict(treat=["EGF", "MEKi"], context="line 1", pretreated=False).table
    np.testing.assert_allclose(table.query("time == 0")["change"], 0, atol=1e-9)


def test_a_panel_learns_which_of_a_lines_experiments_foretells_another():
    """Each line responds in its own way, and alike under the two doses of the MEK inhibitor."""
    network, rng = cascade(contexts=tuple(f"line {number}" for number in range(30))), np.random.default_rng(0)
    own = {line: rng.normal(0, 0.1, (5, 7, 3)) for line in network.data.contexts}
    values = [c.values + own[c.context][min(number % 5, 3)] for number, c in enumerate(network.data.courses)]
    network = replace(network, data=network.data.with_values(values))
    unseen = network.data.courses[4::25]

    def error():
        fit = without(network, unseen)
        tables = (fit.predict(treat=["EGF", "MEKi"], context=c.context, times=c.times).table for c in unseen)
        return np.std([table["value"] - c.mean.T.ravel() for table, c in zip(tables, unseen, strict=True)])

    with patch("netcourse.core.prediction.panel.TUNING", replace(TUNING, panel_contexts=99)):
        plain = error()
    assert error() < 0.9 * plain


def test_a_search_on_some_of_the_courses_does_about_as_well(wrong):
    with patch("netcourse.core.prediction.correction.TUNING", replace(TUNING, most_searched=25)):
        searched = replace(wrong).model.anchor(from_start=False).correction
    whole = wrong.model.anchor(from_start=False).correction
    assert searched.errors.shape == whole.errors.shape and searched.error_ratio < 1.1 * whole.error_ratio


def test_the_band_of_an_average_line_holds_the_samples_of_all(wrong):
    table = wrong.predict(treat=["EGF"], times=range(7)).table
    measured = np.array([course.mean.T.ravel() for course in wrong.data.courses[1::5]])
    assert np.abs(measured.mean(axis=0) - table["value"]).max() < 0.15
    assert np.mean((table["sample_lower"].to_numpy() < measured) & (measured < table["sample_upper"].to_numpy())) > 0.8
