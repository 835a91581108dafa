"""What reruns, and that the way of running changes no result."""

import json
import os
import signal
import subprocess
import time

import numpy as np
import pytest

DOWNSTREAM = {"small/linear/0/score", "small/linear/aggregate", "small/means", "scorecard"}


def small(**changes):
    return {"studies": {"small": {"experiments": {"linear": changes}}}}


def test_a_second_run_repeats_nothing(finished):
    assert "Nothing to be done" in finished.run()


def test_a_run_records_what_made_it(finished):
    record = json.loads((finished.folder / "results/provenance.json").read_text())
    assert record["seed"] == 0
    assert record["config"]["studies"]["small"]["experiments"]["linear"]["replicates"] == 3
    assert record["packages"]["numpy"] == np.__version__


def test_one_study_s_config_reruns_only_what_follows_it(finished):
    pending = finished.pending(small(bootstrap={"copies": 3}))
    stages = {"bootstrap", "estimate.mra-direct", "estimate.slopes"}
    assert pending == DOWNSTREAM | {f"small/linear/0/{stage}" for stage in stages}


def test_a_figure_s_style_repeats_no_fit(finished):
    finished.edit("src/netcourse/plots/style.py", "#0072B2", "#0072B3")
    assert finished.pending() == {"small/means", "scorecard"}


def test_an_edit_to_a_template_rewrites_its_pages(finished):
    finished.edit("workflow/report/page.html", "<html", "<html data-edited")
    assert finished.pending() == {"scorecard"}


def test_every_fit_has_a_benchmark(finished):
    logs = finished.folder / "logs"
    fits = list(logs.rglob("estimate.*.log"))
    assert fits and all(log.with_suffix(".benchmark.tsv").read_text().startswith("s\t") for log in fits)


def test_an_edit_to_a_shared_kernel_refits_its_method_alone_and_changes_the_results(finished):
    before = finished.tables()
    finished.edit("src/lab/gain.py", "1.0 *", "2.0 *")
    assert finished.pending() == DOWNSTREAM | {"small/linear/0/estimate.slopes"}
    finished.run("results/small/scores/linear.tsv")
    assert finished.tables()["small/scores/linear.tsv"] != before["small/scores/linear.tsv"]


def test_cores_and_batch_size_change_no_byte_and_more_replicates_only_add_rows(finished):
    before = finished.tables()
    finished.run("--cores", "1", config={"batch_size": 3})
    assert finished.tables() == before
    more = small(replicates=4) | {"batch_size": 3}
    assert not any("/0/" in job or "/1/" in job for job in finished.pending(more))
    finished.run("results/small/scores/linear.tsv", config=more)
    earlier, later = before["small/scores/linear.tsv"], finished.tables()["small/scores/linear.tsv"]
    assert later.startswith(earlier) and later != earlier


def test_the_miniature_and_the_full_size_keep_apart(finished):
    before = finished.tables()
    finished.run("results/quick/small/scores/linear.tsv", config={"miniature": True})
    miniature = finished.tables("results/quick")["small/scores/linear.tsv"]
    assert len(miniature) < len(before["small/scores/linear.tsv"])
    assert before.items() <= finished.tables().items()
    assert finished.pending() == set()


@pytest.mark.slow
def test_a_killed_run_resumes_to_the_same_tables(checkout, finished):
    stalled = checkout.folder / "stalled"
    environment = checkout.environment | {"STALL": str(stalled)}
    with subprocess.Popen(checkout.command, cwd=checkout.folder, env=environment, start_new_session=True) as run:
        while not stalled.exists() and run.poll() is None:
            time.sleep(0.1)
        os.killpg(run.pid, signal.SIGKILL)
    for kind in ("networks", "diagnostics"):
        (checkout.folder / f"results/work/small/linear/0/slopes.{kind}.parquet").write_bytes(b"PAR1 half written")
    checkout.run("--unlock")
    checkout.run()
    assert checkout.tables() == finished.tables()
