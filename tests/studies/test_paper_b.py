"""How paper B is tuned and judged, with the options that the study's config gives."""

from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from netcourse import infer
from netcourse.core.plugins import MODELS
from netcourse.evaluation.scores import score_calls
from netcourse.evaluation.tuning import Candidates
from pipeline.settings import ROOT, load_settings, read_yaml
from pipeline.validation import validated_plan
from study_b import tuning
from study_b.claims import margin
from study_b.public_tables import step_of_one_call
from study_b.stored_fits import Scenario

STUDY = load_settings({})["studies"]["study_b"]


@pytest.fixture
def tuned(monkeypatch):
    """Two networks of three courses. Only option 0 finds the first, and only option 1 the second."""
    exists = np.array([np.eye(4, k=1), np.eye(4, k=-1)], bool)
    called = np.zeros((2, 2, 3, 4, 4), bool)
    called[0, 0], called[1, 1] = exists
    called[0, 0, 0] = False  # the first course of the first network fails, but its median course does not
    candidates = Candidates([{"option": 0}, {"option": 1}], called, np.ones_like(called[0]))
    monkeypatch.setattr(
        tuning, "scenarios", lambda *_: [Scenario({"method": "m"}, tuple("abcd"), [0, 1], exists, candidates)]
    )
    return lambda **options: tuning.build(SimpleNamespace(experiments=["e"]), **options).table


def test_each_network_has_its_own_oracle_which_helps_no_other(tuned):
    f = tuned(sizes=[1, 3], one_group=True, unrelated=True).groupby("tuning")["f"].agg(list)
    assert f.to_dict() == {"oracle": [1] * 4, "held-out": [0] * 4, "unrelated truth": [0] * 4}


def test_networks_can_share_an_oracle(tuned):
    assert tuned(sharing=2).query("tuning == 'oracle'")["option"].tolist() == [1] * 6


def test_the_margin_covers_95_percent_of_differences_between_samples():
    rng = np.random.default_rng(0)
    for in_paper in (1, 10):
        ours, papers = rng.normal(size=(1500, 30)), rng.normal(size=(1500, in_paper))
        margins = [margin(pd.Series(sample), in_paper) for sample in ours]
        assert 0.93 < np.mean(np.abs(np.median(ours, axis=1) - np.median(papers, axis=1)) <= margins) < 0.98


@pytest.mark.parametrize(("calls", "correct"), [(3, 2), (8, 4), (14, 5), (19, 6)])
def test_the_step_of_one_call_is_the_largest_that_one_call_makes(calls, correct):
    def f(calls, correct):
        return 2 * correct / (calls + 6)

    neighbours = [f(calls + more, correct + more * true) for more in (-1, 1) for true in (0, 1)]
    largest = np.abs(np.subtract(neighbours, f(calls, correct))).max()
    assert step_of_one_call(f(calls, correct), correct, 6) == pytest.approx(largest)


@pytest.mark.parametrize(
    ("method", "fewest", "most"), [("pls-broken-stick", 70, 73), ("pls-bartlett", 77, 83), ("tsni-integral", 25, 35)]
)
def test_the_fixed_settings_make_about_as_many_calls_as_table_4(public_data, method, fewest, most):
    options = STUDY["outputs"]["tuned_dream3"]["options"]["fixed"][method]
    for network in STUDY["experiments"]["dream3"]["grid"]["network"]:
        data, truth = MODELS.load("dream3")(np.random.default_rng(0), folder=public_data, network=network)
        fits = [infer(replace(data, courses=(course,)), method, **options) for course in data.courses]
        assert fewest <= np.median([score_calls(fit.called, truth.called).predicted for fit in fits]) <= most


@pytest.mark.parametrize(
    ("table", "experiment", "methods", "residual"),
    [(1, "single", 5, 285), (2, "scaling", 5, 570), (3, "groups", 3, 135)],
)
def test_each_anova_has_the_papers_residual_degrees_of_freedom(table, experiment, methods, residual):
    options, design = STUDY["outputs"][f"table{table}"]["options"], STUDY["experiments"][experiment]
    levels = design["grid"].get(options["factor"], STUDY["outputs"]["tuned_groups"]["options"]["sizes"])
    in_a_cell = options["networks"] * (design["options"]["courses"] if experiment == "scaling" else 1)
    assert design["replicates"] % options["networks"] == 0
    assert methods * len(levels) * (in_a_cell - 1) == residual


def test_one_file_gives_the_other_reading_of_the_noise():
    plan = validated_plan(load_settings(read_yaml(ROOT / "config/gene-spread-noise.yaml")))
    noisy = [one for name, one in plan.experiments.items() if name.startswith("study_b/") and "noise" in one.spec]
    assert {experiment.noise["law"] for experiment in noisy} == {"node-spread"}
