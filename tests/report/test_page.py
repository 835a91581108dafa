import json
import re
from base64 import b64decode
from dataclasses import replace

import numpy as np
import pytest
from markupsafe import Markup
from sklearn.metrics import r2_score

import netcourse
from netcourse import InputError, Network
from netcourse.cli.summary import say_data
from netcourse.models import independent, random_linear
from netcourse.models._noise import add_noise
from netcourse.report.account import sample_count
from netcourse.report.curves import Curve, fit_curves, misfit
from netcourse.report.page import render


def payload(page):
    return json.loads(re.search(r'type="application/json">(.*?)</script>', page)[1])


def test_experiments_are_left_out_only_on_request_and_confirm_a_good_study(monkeypatch):
    rng = np.random.default_rng(0)
    data = add_noise(random_linear.simulate(rng, remaining=[0, 0.5], non_negative=True).data, rng, 0.02)
    network = replace(netcourse.infer(data, "dlmra-ml"), reality_checks=())
    page = render(network, left_out=2)
    assert "The model predicts data that it had not seen" in page and "This covers 2 of" in page
    monkeypatch.delattr("netcourse.report.page.infer")
    assert "hypotheses" in render(network) == render(network)


def test_noise_is_not_confirmed():
    data = independent.simulate(np.random.default_rng(0), nodes=4, kind="random-walk").data
    assert "worth testing" not in render(netcourse.infer(data, "dlmra-ml"), left_out=2)


def test_the_page_opens_with_the_checks_and_shows_all_that_was_found(study):
    text = " ".join(Markup(render(study).split("<body>")[1].split("<script")[0]).striptags().split())
    expected = [
        "The data cannot tell",
        "What would help: Knock down or block",
        "Does it predict data that it has not seen? No.",
        "Add experiments.",
        "Linked pairs Each pair is more likely connected",
        "trametinib MEK (8 % left) S6",
        "covers BT20 and MCF7 together",
        "used 40 of the prior's 58 edges, 12 of them through unmeasured nodes",
        "the best naive guess, 1.10 (fail)",
        "Saturation0.3",
        "Loading factor12 %",
    ]
    assert sorted(expected, key=text.index) == expected
    assert "knee" not in text


@pytest.mark.parametrize(
    ("starts", "samples", "missing"),
    [
        ([",0,2,1,3", ",0,2.5,NA,4"], "8 samples", "1 of 24"),
        (["EGF,0,1,1,1", "HGF,0,1,1,1", "IGF,0,1,1,1"], "9 samples", "0 of 27"),
    ],
    ids=["one control for all", "fold changes"],
)
def test_each_sample_of_the_file_counts_once(tmp_path, capsys, starts, samples, missing):
    drugs = "EGF", "HGF", "IGF"
    later = [f"{drug},{time},{time + k},{2 * time},{k + 5}" for k, drug in enumerate(drugs) for time in (1, 2)]
    (path := tmp_path / "courses.csv").write_text("\n".join(["treatment,time,a,b,c", *starts, *later]))
    say_data(data := netcourse.read(path))
    assert [course.times[0] for course in data.courses] == [0, 0, 0]
    assert sample_count(data) == samples and f"Missing values: {missing}." in capsys.readouterr().out


def test_errors_are_root_mean_squares_in_each_node_s_standard_deviations(made_up):
    network = made_up("abc")
    data, courses = network.data, network.data.courses
    curves = [Curve(course.times, 1, *[course.mean + np.array([0, 0.5, -2])] * 3) for course in courses]
    curves[1].fit[4:, 0] = np.nan
    expected = np.array([0, 0.5, 2]) / np.vstack([course.mean for course in courses]).std(axis=0)
    np.testing.assert_allclose(misfit(data, courses, curves).errors(), [expected, [np.inf, *expected[1:]]], atol=1e-12)


def test_the_variation_explained_is_scikit_learn_s(made_up):
    network = made_up("a")
    courses = network.data.courses
    curves = fit_curves(network, courses)
    measured = np.vstack([course.mean[1:] for course in courses])
    fitted = np.vstack([curve.fit[:: curve.parts][1:] for curve in curves])
    assert misfit(network.data, courses, curves).explained == pytest.approx(r2_score(measured, fitted))


def test_a_method_that_gives_only_calls_has_a_page(made_up):
    full = made_up("abc")
    page = render(replace(Network.of(full.names, called=full.called), data=full.data))
    assert "gives no model to simulate" in page
    assert payload(page)["edges"]["weight"] == [None] * 9


def test_the_page_holds_the_edges_and_the_data(made_up):
    network = made_up("abc")
    values = network.data.courses[0].values
    values += 1e6
    values[0, 2, 1] = np.nan
    held = payload(render(network))
    edges = held["edges"]
    np.testing.assert_allclose(edges["weight"], network.weight[edges["target"], edges["source"]], rtol=1e-3)
    assert edges["score"] == network.score[edges["target"], edges["source"]].tolist()
    shown = np.frombuffer(b64decode(held["courses"][0]["packed"]), "<f4").reshape(3, -1)[:, :6].T + held["floors"]
    np.testing.assert_allclose(shown, values[0], rtol=1e-7)


def test_a_page_that_cannot_hold_all_keeps_the_calls_each_node_s_candidates_and_the_worst_fits(made_up, monkeypatch):
    monkeypatch.setattr("netcourse.report.payload.MOST_ROWS", 40)
    monkeypatch.setattr("netcourse.report.payload._MOST_VALUES", 1000)
    network = made_up([f"g{number}" for number in range(20)], draws=0)
    network.data.courses[0].values[0, 1:, 17] *= -1
    held = payload(render(network))
    kept = np.zeros((20, 20), bool)
    kept[held["edges"]["target"], held["edges"]["source"]] = True
    assert kept[network.called | (network.score > held["completeAbove"])].all() and not kept.all()
    assert kept.sum(axis=0).min() > 3 and kept.sum(axis=1).min() > 3
    assert 17 in held["plotted"] and len(held["plotted"]) < 20


def test_experiments_stand_in_natural_order(made_up):
    network = made_up("abc", courses=12)
    network = replace(network, data=network.data.canonical())
    assert [course["name"] for course in payload(render(network))["courses"]] == [f"a {k}" for k in range(12)]


def test_a_network_without_data_is_refused(made_up):
    with pytest.raises(InputError, match="needs the data"):
        render(replace(made_up("abc"), data=None))
