"""Other ways to run give the same tables."""

import os
import re
import subprocess
from pathlib import Path

import numpy as np
import pytest

from netcourse.io.writing import courses_table
from netcourse.models.random_linear import simulate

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


QSUB = """#!/bin/bash
echo "$@" >> submissions
id=$(wc -l < submissions).server
if [ -e kill-next ]; then rm kill-next; echo 271 > $id; else { bash "${@: -1}"; echo $? > $id; } &> job.log & fi
echo $id
"""
# Answers as PBS Pro does, with or without a history of jobs.
QSTAT = """#!/bin/bash
id=${@: -1}
if [ -e server-down ]; then echo "qstat: cannot connect to server server (errno=15010)" >&2; exit 255; fi
if [ ! -s $id ]; then printf 'Job Id: %s\\n    job_state = R\\n' $id
elif [ -e no-history ]; then echo "qstat: Unknown Job Id $id" >&2; exit 153
elif [[ $* != *-x* ]]; then echo "qstat: $id Job has finished, use -x or -H" >&2; exit 35
else printf 'Job Id: %s\\n    job_state = F\\n    Exit_status = %s\\n' $id $(cat $id); fi
"""


@pytest.fixture
def pbs(checkout):
    """A checkout with a mock of PBS on its path."""
    (programs := checkout.folder / "bin").mkdir()
    for name, text in {"qsub": QSUB, "qstat": QSTAT, "qdel": "#!/bin/sh"}.items():
        (programs / name).write_text(text)
        (programs / name).chmod(0o755)
    checkout.environment["PATH"] = f"{programs}:{os.environ['PATH']}"
    return checkout


@pytest.mark.slow
@pytest.mark.parametrize("site", ["history", "no-history"])
def test_a_job_that_pbs_kills_is_resubmitted_with_more_resources_and_gives_the_same_tables(site, pbs, finished):
    for name in ("kill-next", site):
        (pbs.folder / name).touch()
    pbs.run("--profile", "workflow/profiles/generic", "--seconds-between-status-checks", "1", "--latency-wait", "1")
    submissions = (pbs.folder / "submissions").read_text()
    first, second = map(int, re.findall(r"ncpus=2:mem=(\d+)mb -l walltime=\d+ ", submissions))
    assert second == 2 * first
    assert pbs.tables() == finished.tables()


@pytest.mark.parametrize(
    ("files", "status"),
    [
        ({}, "running"),
        ({"1.server": "0"}, "success"),
        ({"1.server": "-29"}, "failed"),
        ({"server-down": ""}, "running"),
    ],
)
def test_the_status_of_a_pbs_job(files, status, pbs):
    for name, text in files.items():
        (pbs.folder / name).write_text(text)
    command = ["workflow/profiles/generic/status", "1.server"]
    assert subprocess.check_output(command, cwd=pbs.folder, env=pbs.environment, text=True) == f"{status}\n"


@pytest.mark.conda
def test_conda_jobs_run_the_checkout_s_current_code_and_read_a_workbook(checkout, pytestconfig):
    checkout.run("--sdm", "conda")
    before = checkout.tables()
    assert (
        f'"python": "{(pytestconfig.rootpath / ".python-version").read_text().strip()}.'
        in (checkout.folder / "results/provenance.json").read_text()
    )
    checkout.edit("src/netcourse/evaluation/scores.py", '"f_all_pairs"', '"f_of_everything"')
    checkout.run("--sdm", "conda")
    assert b"f_of_everything" not in before["small/scores/linear.tsv"]
    assert b"f_of_everything" in checkout.tables()["small/scores/linear.tsv"]

    courses_table(simulate(np.random.default_rng(0)).data).to_excel(checkout.folder / "courses.xlsx", index=False)
    datasets = {"pilot": {"files": ["courses.xlsx"], "methods": {"dlmra": {"options": {"starts": 2}}}}}
    checkout.run("datasets", "--sdm", "conda", config={"datasets": datasets})
    assert "source" in (checkout.folder / "results/datasets/pilot/dlmra/edges.tsv").read_text()
