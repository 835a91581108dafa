"""Other ways to run give the same tables."""

import os
import re
import subprocess
from pathlib import Path

import pytest

PROMPT_POLLING = ["--seconds-between-status-checks", "1", "--retries", "0"]
SLURM = [
    *("--profile", "workflow/profiles/slurm", "--default-resources", "slurm_partition=main"),
    *("--slurm-status-command", "squeue", "--slurm-init-seconds-before-status-checks", "2"),
    *PROMPT_POLLING,
]


@pytest.mark.slurm
def test_slurm_gives_the_same_tables_in_one_submission(checkout, finished):
    assert os.environ.get("NETCOURSE_TEST_CLUSTER"), "Run this by `make test-slurm`, never on a shared cluster."
    output = checkout.run(*SLURM)
    assert len(re.findall("has been submitted with SLURM jobid", output)) == 1
    assert checkout.tables() == finished.tables()


@pytest.mark.slurm
def test_the_test_cluster_leaves_an_existing_one_alone():
    assert os.environ.get("NETCOURSE_TEST_CLUSTER"), "Run this by `make test-slurm`, never on a shared cluster."
    before = Path("/etc/slurm/slurm.conf").read_text()
    second = subprocess.run([Path(__file__).with_name("with-slurm"), "true"], capture_output=True, text=True)
    assert second.returncode == 1 and "already has a SLURM set-up" in second.stderr
    assert Path("/etc/slurm/slurm.conf").read_text() == before


@pytest.mark.slow
def test_a_generic_scheduler_gets_resources_and_gives_the_same_tables(checkout, finished):
    qsub = checkout.folder / "bin" / "qsub"
    qsub.parent.mkdir()
    qsub.write_text('#!/bin/bash\necho "$@" >> submissions\nbash "${@: -1}" &> job.log &\necho $!\n')
    qsub.chmod(0o755)
    checkout.environment["PATH"] = f"{qsub.parent}:{os.environ['PATH']}"
    checkout.run("--profile", "workflow/profiles/generic", *PROMPT_POLLING)
    (submission,) = (checkout.folder / "submissions").read_text().splitlines()
    assert re.search(r"ncpus=2:mem=\d+mb -l walltime=\d+ ", submission)
    assert checkout.tables() == finished.tables()


@pytest.mark.conda
def test_conda_jobs_run_the_checkout_s_current_code(checkout):
    checkout.run("--sdm", "conda")
    before = checkout.tables()
    assert '"python": "3.12' in (checkout.folder / "results/provenance.json").read_text()
    checkout.edit("src/netcourse/evaluation/scores.py", '"f_all_pairs"', '"f_of_everything"')
    checkout.run("--sdm", "conda")
    assert b"f_of_everything" not in before["small/scores/linear.tsv"]
    assert b"f_of_everything" in checkout.tables()["small/scores/linear.tsv"]
