import re

import pytest

from netcourse import InputError
from pipeline.settings import load_settings
from pipeline.validation import validated_plan


def with_experiment(**changes):
    experiment = {"model": "random-linear", "methods": {"dlmra": {}}} | changes
    return {"studies": {"mine": {"experiments": {"trial": experiment}}}}


@pytest.mark.parametrize(
    ("own", "named"),
    [
        ({"sead": 1}, "'sead'"),
        ({"batch_size": 0}, "at batch_size"),
        (with_experiment(replicats=3), "'replicats'"),
        (with_experiment(replicates=-3), "trial.replicates"),
        (with_experiment(noise={"levels": [-0.1]}), "noise.levels"),
        (with_experiment(grid={"points": [-3]}), "grid.points"),
        (with_experiment(grid={"pionts": [3]}), "Did you mean 'points'"),
        (with_experiment(model="random"), "Unknown model 'random'"),
        (with_experiment(model="no.such:model"), "'no.such:model'"),
        (with_experiment(tests={"null": {"swaped": {}}}), "Did you mean 'swapped'"),
        (with_experiment(noise={"levels": [0], "artefacts": {"a": {"loading": {"sd": 1}}}}), "option of loading 'sd'"),
        (with_experiment(public="dream9"), "'dream9'"),
        (with_experiment(only={"nodes": [3]}), "'nodes'"),
        (with_experiment(methods={"dlrma": {}}), "methods.dlrma: Unknown method"),
        (with_experiment(methods={"dlmra": {"options": {"start": 3}}}), "Did you mean 'starts'"),
        (with_experiment(methods={"dlmra": {"options": {"starts": -3}}}), "options.starts"),
        ({"datasets": {"mine": {"files": ["a.csv"], "methods": {"magic": {}}}}}, "datasets.mine.methods.magic"),
    ],
)
def test_a_faulty_config_is_refused_by_name(own, named):
    with pytest.raises(InputError, match=re.escape(named)):
        validated_plan(load_settings(own))


def test_a_faulty_config_stops_the_run_before_any_job(real_workflow):
    output = real_workflow.run(config={"sead": 1}, succeeds=False)
    assert "'sead'" in output
    assert not (real_workflow.folder / "results").exists()


def test_every_claim_belongs_to_an_output():
    plan = validated_plan(load_settings({}))
    claimed = {f"{study}/{output}" for study, outputs in plan.config["claims"].items() for output in outputs}
    assert claimed and claimed <= plan.presentations.keys()
