"""Forecasts are scored on what the fit did not see. A stand-in that answers with known values checks the scoring."""

from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from scipy.stats import sem

from netcourse import Network
from netcourse.evaluation import held_out
from netcourse.evaluation.measured import jackknifed, recurring
from netcourse.models import drug_panel, hpn


def answering(data, levels):
    """A network whose prediction is `levels(treat, context, times)`, with a band of 1 % either way."""

    def predict(treat, block, context, times):
        value = levels(treat, context, times).T.ravel()
        keys = {"node": np.repeat(data.nodes, len(times)), "time": np.tile(times, len(data.nodes))}
        band = {"value": value, "sample_lower": 0.99 * value, "sample_upper": 1.01 * value}
        return SimpleNamespace(table=pd.DataFrame(keys | band))

    return SimpleNamespace(names=data.nodes, predict=predict)


@pytest.mark.parametrize(("factor", "error", "covered"), [(1, 0, 1), (4, 2, 0)])
def test_each_line_loses_one_drug_that_is_then_scored(factor, error, covered):
    data = drug_panel.simulate(np.random.default_rng(0), nodes=3, lines=3).data
    exact = {(course.context, *course.treatments): course.mean for course in data.courses}
    seen = set()

    def fit(rest):
        seen.update(course.name for course in rest.courses)
        return answering(rest, lambda treat, context, _: factor * exact[context, *treat])

    forecast = held_out.unseen_pairs(fit, data)
    assert set(forecast["experiment"]) == {c.name for c in data.courses} - seen == {f"line {n} x{n}" for n in (1, 2, 3)}
    assert held_out.errors(forecast)[held_out.PREDICTION] == pytest.approx(error)
    assert held_out.coverage(forecast) == covered
    best_guess = held_out.errors(forecast).drop(held_out.PREDICTION).min()
    assert held_out.relative_error(forecast)[0] == pytest.approx(error / best_guess)


def test_the_jackknife_of_a_mean_is_its_usual_standard_error():
    values = np.random.default_rng(0).normal(size=9)
    assert jackknifed(np.mean, values) == pytest.approx((values.mean(), sem(values)))


@pytest.mark.parametrize(("line", "plain", "swapped"), [("BT20", 0.341, 0.374), ("MCF7", 0.488, 0.508)])
def test_the_mean_course_scores_on_hpn_as_it_did_outside_the_project(public_data, line, plain, swapped):
    data = hpn.simulate(None, folder=public_data, line=line, test_drug=True).data
    network = answering(data, lambda _, __, times: np.ones((len(times), len(data.nodes))))
    for read_as, expected in (({}, plain), (hpn.SCORER_SWAP, swapped)):
        forecast = held_out.unseen_drug(network, data, hpn.TEST_DRUG, read_as)
        errors = held_out.errors(forecast[~forecast["node"].isin(hpn.UNSCORED[line])], by_node=True)
        assert errors["mean course"] == pytest.approx(expected, abs=0.002)


def test_an_edge_comes_back_only_with_its_sign_and_over_a_half():
    def network(scores, signs):
        score, weight = (np.array([[1, *row], [0] * 4, [0] * 4, [0] * 4], float) for row in (scores, signs))
        return Network.of("abcd", called=score > 0.5, score=score, weight=weight)

    assert recurring(network([0.95, 0.95, 0.95], [1, 1, 1]), network([0.6, 0.99, 0.4], [1, -1, 1])) == (1, 4)
