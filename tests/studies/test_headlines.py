"""The headline claims can fail: the papers' own config, at a small size, with sound and with broken estimators."""

from dataclasses import replace
from pathlib import Path
from pkgutil import resolve_name

import matplotlib.pyplot as plt
import numpy as np
import pytest

import estimate
from add_noise import measure
from aggregate import aggregate
from bootstrap import bootstrap
from pipeline.results import Results
from pipeline.settings import load_settings
from pipeline.validation import validated_plan
from score import score
from scorecard import judged
from simulate import simulate

pytestmark = pytest.mark.slow

FEW = {"replicates": 4, "grid": {"points": [3, 11]}}
LOOPS = {"noise": {"levels": [0.1]}, "bootstrap": {"copies": 6}, "methods": {"dlmra": {"options": {"starts": 3}}}}
SMALL = {
    "study_a": {
        "activator": {"replicates": 3},
        "random": FEW,
        "dynamic": FEW,
        "loops": LOOPS,
        "observed_loops": LOOPS | {"bootstrap": {"copies": 2}},
    },
    "study_b": {
        "single": {"replicates": 6, "grid": {"points": [10]}},
        "scaling": {"replicates": 2, "grid": {"nodes": {n: {"nodes": n} for n in (5, 10, 20)}}},
        "groups": {"replicates": 4, "methods": {"stepwise": None, "td-aracne": None}},
    },
}


def fit(experiment):
    """The stages of the workflow, in this process."""
    spec, identity, files = experiment.spec, experiment.identity, experiment.files()
    for batch, units in enumerate(experiment.batches):
        exact, truth, noisy, copies, scores, parameters = (
            experiment.path(batch, name) for name in ("exact", "truth", "noisy", "resampled", "scores", "parameters")
        )
        Path(exact).parent.mkdir(parents=True)
        simulate(exact, truth, spec["model"], identity, units)
        if "noise" in spec:
            measure(exact, noisy, identity, **experiment.noise)
        if "bootstrap" in spec:
            bootstrap(exact, noisy, copies, identity, experiment.noise["law"], **spec["bootstrap"])
        for label in experiment.methods:
            paths = files["data"][batch], files["networks"][label][batch], files["diagnostics"][label][batch]
            estimate.estimate(*paths, seed=0, **experiment.method(label))
        score(truth, [paths[batch] for paths in files["networks"].values()], scores, parameters, experiment.methods)
    Path(files["scores"]).parent.mkdir(parents=True, exist_ok=True)
    aggregate(experiment.paths("scores"), experiment.paths("parameters"), files["scores"], files["parameters"])


def present(shown):
    for experiment in shown.experiments.values():
        if not Path(experiment.files()["scores"]).exists():
            fit(experiment)
    for path in shown.spec.get("inputs", {}).values():
        if not Path(shown.plan.layout.result(path)).exists():
            present(shown.plan.presentations[path.removesuffix(".tsv")])
    output = resolve_name(shown.function)(Results(**shown.sources), **shown.spec.get("options", {}))
    output.table.to_csv(shown.outputs["table"], sep="\t", index=False)
    plt.close("all")
    return output.claims


def headline_verdicts(folder):
    studies = {study: {"experiments": experiments} for study, experiments in SMALL.items()}
    plan = validated_plan(load_settings({"results": str(folder), "studies": studies}))
    claims = {study: plan.config["claims"][study] for study in SMALL}
    outputs = [
        f"{study}/{output}"
        for study in SMALL
        for output, stated in claims[study].items()
        if any("headline" in claim for claim in stated.values())
    ]
    values = {name: present(plan.presentations[name]) for name in outputs}
    return {row["headline"]: row["verdict"] for row in judged(claims, values, {}, complete=False) if row["headline"]}


def test_the_sound_estimators_contradict_only_the_claim_of_tuning_beforehand(tmp_path):
    differing = {headline for headline, verdict in headline_verdicts(tmp_path).items() if verdict == "differs"}
    assert differing <= {"That F can be had without knowing the network."}


def test_an_estimator_that_finds_nothing_turns_every_headline_to_differs(tmp_path, monkeypatch):
    def broken(*arguments, **options):
        network = sound(*arguments, **options)
        fields = ("weight", "score", "called", "basal", "stimulus")
        return replace(network, **{name: np.zeros_like(getattr(network, name)) for name in fields})

    sound = estimate.infer
    monkeypatch.setattr(estimate, "infer", broken)
    assert list(headline_verdicts(tmp_path).values()) == ["differs"] * 12
