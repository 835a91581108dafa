import numpy as np
import pandas as pd
import pytest
from PIL import Image
from scipy import stats

from pipeline.claims import beside_trivial, gain
from pipeline.results import Measurement
from pipeline.settings import load_settings
from pipeline.verdicts import judge
from scorecard import judged, scorecard

GAIN = {"claim": "", "paper": 0, "bound": "above"}


@pytest.mark.parametrize(
    ("claim", "measurement", "verdict"),
    [
        ({"paper": 0.9}, Measurement(0.873, 0.01), "agrees"),
        ({"paper": 0.9}, Measurement(0.871, 0.01), "differs"),
        ({"paper": 0.9, "rounding": 0.05}, Measurement(0.95), "agrees"),
        ({"paper": 16}, Measurement(15), "differs"),
        ({"paper": 0.85, "bound": "at_least"}, Measurement(0.99, 0.01), "agrees"),
        ({"paper": 0.85, "bound": "at_least"}, Measurement(0.8, 0.01), "differs"),
        ({"paper": 0.1, "bound": "at_most"}, Measurement(0.2), "differs"),
        ({"paper": True}, Measurement(False), "differs"),
        ({"paper": 0.9}, Measurement(float("nan")), "not testable"),
        ({"paper": 0.9, "not_testable": "Quoted."}, Measurement(0.9), "not testable"),
        ({"paper": 0.9}, None, "not built"),
        ({"paper": 0.9}, Measurement(0.8, 0.1, margin=0.05), "differs"),
        ({"paper": 0.42}, Measurement(0.5, margin=0.6, trivial=(0, 1)), "inconclusive"),
        ({"paper": 0.22, "rounding": 0.05}, Measurement(0.2, trivial=(0, 0.26)), "inconclusive"),
        ({"paper": 0.22, "rounding": 0.05}, Measurement(0.2, trivial=(0, 0.28)), "agrees"),
        ({"paper": 0.22, "rounding": 0.05}, Measurement(0.4, trivial=(0, 0.22)), "differs"),
        ({"paper": 0.3, "bound": "at_most"}, Measurement(0.2, trivial=(0, 0.4)), "inconclusive"),
        ({"paper": False}, Measurement(False, trivial=(True, False)), "inconclusive"),
        (GAIN, Measurement(0.05, margin=0.04), "agrees"),
        (GAIN, Measurement(0.05, margin=0.04, trivial=(0, 0.5)), "inconclusive"),
        (GAIN, Measurement(0.01, margin=0.04), "inconclusive"),
        (GAIN, Measurement(-0.05, margin=0.04), "differs"),
        (GAIN, Measurement(0.0, margin=0.0), "differs"),
    ],
)
def test_verdicts(claim, measurement, verdict):
    row = judge({"claim": "", "if_differs": "Traced."} | claim, measurement)
    assert row["verdict"] == verdict
    assert ("Traced." in row["note"]) == (verdict == "differs")


@pytest.mark.parametrize(
    ("control", "shown"), [(Measurement(0.89, 0.01), True), (Measurement(0.6, 0.01), False), (None, False)]
)
def test_a_cause_is_named_only_if_its_control_agrees(control, shown):
    claim = {"claim": "", "paper": 0.9, "if_differs": "Traced.", "control": "other"}
    note = judge(claim, Measurement(0.5, 0.01), control)["note"]
    assert ("Traced." in note, "unexplained" in note) == (shown, not shown)


def test_every_cause_in_the_papers_claims_has_a_control():
    studies = load_settings({})["claims"]
    claims = [c for study in ("study_a", "study_b") for stated in studies[study].values() for c in stated.values()]
    assert {"control" in claim for claim in claims if "if_differs" in claim} == {True}


def test_a_control_that_is_not_measured_is_an_error():
    claims = {"s": {"fig": {"one": {"claim": "", "paper": 1, "if_differs": "Traced.", "control": "typo"}}}}
    with pytest.raises(ValueError, match="typo"):
        list(judged(claims, {"s/fig": {"one": Measurement(1)}}, {}, complete=True))


def test_a_gain_has_students_interval():
    differences = np.random.default_rng(0).normal(0.3, size=12)
    found = gain(pd.Series(differences), "")
    expected = stats.ttest_1samp(differences, 0).confidence_interval()
    assert (found.value - found.margin, found.value + found.margin) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("means", "verdict"),
    [((1, 20), "agrees"), ((1, 1), "inconclusive"), ((-1, 0), "differs"), ((0, 0), "inconclusive")],
)
def test_several_gains_must_all_hold(means, verdict):
    differences = pd.DataFrame(np.outer([-1, 0, 1], [0.1, 5]) + means)
    assert judge(GAIN, gain(differences, ""))["verdict"] == verdict


def test_claims_are_measured_again_for_the_trivial_methods():
    claims = beside_trivial(lambda calls: {"count": Measurement(sum(calls))}, [1, 0], [0, 0], [1, 1])
    assert claims == {"count": Measurement(1, trivial=[0, 2])}


def test_the_page_opens_with_the_headlines_beside_their_figure(tmp_path):
    (folder := tmp_path / "s").mkdir()
    (folder / "table.json").write_text('{"minor": {"value": true}, "main": {"value": false}}')
    Image.new("RGBA", (4, 4)).save(folder / "fig.png")
    main = {"claim": "", "paper": True, "headline": "F <rises>", "figure": "fig"}
    claims = {"s": {"table": {"minor": {"claim": "A detail", "paper": True}, "main": main}}}
    table, page, notice = (str(tmp_path / name) for name in ("table", "page", "notice"))
    files = [str(folder / "table.json")], [str(folder / "fig.png")], table, page, notice
    scorecard(*files, claims, {"s": "S"}, {"outputs": {}, "advice": ""}, miniature=False)
    text = (tmp_path / "page").read_text(encoding="utf-8")
    assert text.index("F &lt;rises&gt;") < text.index('<img src="data:image/png') < text.index("A detail")
