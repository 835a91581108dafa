"""The papers' own config, at its miniature sizes, through the real rules."""

import os
from pathlib import Path

import numpy as np
import pandas as pd

from netcourse.analysis import analyse
from netcourse.io.writing import courses_table, write_table
from netcourse.models.random_linear import simulate
from pipeline.settings import load_settings
from pipeline.validation import validated_plan

MINIATURE = {"miniature": True}


def test_the_miniature_builds_all_that_it_can_and_then_the_rest(real_workflow):
    results = real_workflow.folder / "results" / "quick"
    outputs = validated_plan(load_settings(MINIATURE)).presentations
    public = {name for name, shown in outputs.items() if any(e.public_data for e in shown.experiments.values())}

    last_lines = real_workflow.run(config=MINIATURE).rpartition("(100%) done")[2]
    assert {name for name in outputs if not (results / f"{name}.tsv").exists()} == public
    assert public and all(name in last_lines for name in public)
    scorecard = pd.read_csv(results / "scorecard.tsv", sep="\t")
    assert {"agrees", "not built"} <= set(scorecard["verdict"])
    assert scorecard["note"].str.contains("NETCOURSE_DATA").any()

    config = MINIATURE
    if mirror := os.environ.get("NETCOURSE_DATA"):
        real_workflow.environment["NETCOURSE_DATA"] = str(Path(mirror).resolve())
        real_workflow.run(config=(config := MINIATURE | {"require_public_data": True}))
        assert all((results / f"{name}.tsv").exists() for name in outputs)
        assert not (results / "missing.txt").read_text()

    assert "Nothing to be done" in real_workflow.run(config=config)


def test_public_data_can_be_required(real_workflow):
    output = real_workflow.run("--dry-run", config={"require_public_data": True}, succeeds=False)
    assert "out of reach" in output and "NETCOURSE_DATA" in output


def test_a_user_s_data_gives_what_the_command_gives(real_workflow):
    example = real_workflow.folder / "courses.csv"
    write_table(courses_table(simulate(np.random.default_rng(0)).data), example)
    datasets = {"pilot": {"files": [example.name], "methods": {"quick": {"method": "dlmra", "options": {"starts": 2}}}}}
    datasets["pilot"] |= {"predict": {"half": {"block": {"x1": 0.5}}}, "design": {"next": {"samples": 9}}}
    real_workflow.run("datasets", config={"datasets": datasets})
    network = analyse([example], expected := real_workflow.folder / "expected", method="dlmra", options={"starts": 2})
    built = real_workflow.folder / "results/datasets/pilot/quick"
    assert {path.name for path in built.iterdir()} == {"predict", "design", *(p.name for p in expected.iterdir())}
    assert (built / "edges.tsv").read_bytes() == (expected / "edges.tsv").read_bytes()
    predicted = pd.read_csv(built / "predict/half.tsv", sep="\t")
    np.testing.assert_allclose(predicted["change"], network.predict(block={"x1": 0.5}).table["change"], atol=1e-9)
    assert len(pd.read_csv(built / "design/next.sheet.csv")) == 9
