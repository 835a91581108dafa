import json
import re
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

import netcourse
from netcourse import InputError, Network
from netcourse.core.prediction.validation import LeftOut
from netcourse.models import independent, random_linear
from netcourse.models._noise import add_noise
from netcourse.report.curves import fit_curves
from netcourse.report.page import render
from netcourse.report.trust import assess


def payload(page):
    return json.loads(re.search(r'type="application/json">(.*?)</script>', page)[1])


def test_a_good_study_is_confirmed_by_left_out_experiments():
    rng = np.random.default_rng(0)
    data = add_noise(random_linear.simulate(rng, remaining=[0, 0.5], non_negative=True).data, rng, 0.02)
    network = netcourse.infer(data, "dlmra-ml")
    page = render(network)
    assert "The model predicts data that it had not seen" in page
    assert "This covers 4 of" in page
    assert page == render(network)


@pytest.mark.parametrize("method", ["bayes", "dlmra-ml"])
def test_only_saturating_laws_carry_a_caution_on_their_weights(method):
    network = netcourse.infer(random_linear.simulate(np.random.default_rng(0)).data, method)
    assert ("signs more than their sizes" in render(network, left_out=0)) == (method == "bayes")


def test_noise_is_not_confirmed():
    data = independent.simulate(np.random.default_rng(0), nodes=4, kind="random-walk").data
    assert "The model predicts data" not in render(netcourse.infer(data, "dlmra-ml"))


@pytest.mark.parametrize(
    ("checks", "words"),
    [
        ([LeftOut("a", 0.2, {"control": 0.8})], "worth testing"),
        ([LeftOut("a", 0.8, {"control": 0.8})], "hypotheses"),
        ([LeftOut("a", np.inf, {"control": 0.8}), LeftOut("b", 0.1, {"control": 0.8})], "guesses"),
        ([LeftOut("a", obstacle="It cannot.")], "hypotheses"),
        ([], "hypotheses"),
    ],
)
def test_the_verdict_follows_the_check(made_up, checks, words):
    network = made_up("abc")
    assert words in assess(network, network.data, fit_curves(network), checks).verdict.text


def test_a_warning_of_the_method_is_shown_and_lowers_the_verdict(made_up):
    network = replace(made_up("abc"), diagnostics={"warnings": ["The chains disagree."]})
    trust = assess(network, network.data, fit_curves(network), [LeftOut("a", 0.2, {"control": 0.8})])
    assert trust.verdict.tone == "note" and "The chains disagree." in render(network)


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
    shown = np.array(held["courses"][0]["values"], float)
    np.testing.assert_allclose(shown, values.transpose(2, 0, 1), rtol=1e-3)


def test_a_network_without_data_is_refused(made_up):
    with pytest.raises(InputError, match="needs the data"):
        render(replace(made_up("abc"), data=None))


def test_the_report_does_not_pay_for_matplotlib():
    code = "import sys, netcourse.report.page; sys.exit('matplotlib' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
