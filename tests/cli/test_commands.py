import hashlib
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from tests.io.made import NODES, samples

import netcourse
from netcourse.cli.main import app
from netcourse.io.folder import ALWAYS_WRITTEN, MODEL
from netcourse.models import cell_states, dlmra_authors

COURSES = "example/courses.csv"
QUICK = ("--method", "mra-direct")
DLMRA = ("--method", "dlmra", "--option", "bootstrap=20", "--option", "starts=2", "--leave-out", 0)


@pytest.fixture(autouse=True)
def example(command):
    assert command("example").status == 0


def contents(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


def test_help_imports_no_science():
    script = "import sys, netcourse.cli.main; assert not {'numpy', 'pandas', 'numba'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.parametrize("name", ["", *(entry.callback.__name__ for entry in app.registered_commands)])
def test_help_is_whole_and_points_to_no_file_of_the_checkout(command, name):
    status, text, _ = command(*name.split(), "--help")
    assert status == 0 and "Options:" in text
    assert not re.search(r"docs/|config/|\.md\b|[a-z,]\.\.\.$", text, re.MULTILINE)


def test_version(command):
    assert command("--version").out == f"netcourse {netcourse.__version__}\n"


def test_infer_says_what_it_read_and_records_how_it_fitted(command):
    outcome = command("infer", COURSES, *DLMRA, "--seed", 3, "--forbidden", "mek:raf")
    assert outcome.out.index("4 nodes") < outcome.out.index("ERK inhibits RAF") < outcome.out.index("report.html")
    assert contents("network").keys() == {*ALWAYS_WRITTEN, MODEL}
    made = netcourse.load("network").diagnostics["provenance"]
    assert made["inputs"] == [{"path": COURSES, "sha256": hashlib.sha256(Path(COURSES).read_bytes()).hexdigest()}]
    assert (made["seed"], made["options"]["bootstrap"], made["options"]["forbidden"]) == (3, 20, [["MEK", "RAF"]])


@pytest.mark.parametrize("result", ["network", "network/edges.tsv"])
def test_score_stands_beside_chance(command, result):
    command("infer", COURSES, *DLMRA)
    assert f"AUPR 1.000 {5 / 12:.3f}" in " ".join(command("score", result, "example/reference.csv").out.split())
    Path("other.csv").write_text("A,B\n")
    assert "no edge between the result's nodes" in command("score", result, "other.csv").err


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["absent.csv"], "absent.csv cannot be read"),
        (["example"], "example cannot be read"),
        (["bad.csv"], "'[red]x[/red]' is not a number"),
        ([COURSES, COURSES], "given twice"),
        ([COURSES, "--method", "dlrma"], "Did you mean 'dlmra'"),
        ([COURSES, *QUICK, "--option", "starts"], "NAME=VALUE"),
        ([COURSES, *QUICK, "--option", "seed=1"], "Unknown option"),
        ([COURSES, *QUICK, "--nodes", "list.txt"], "list.txt cannot be read"),
        ([COURSES, *DLMRA, "--forbidden", "RAF"], "SOURCE:TARGET"),
        ([COURSES, *DLMRA, "--option", "forbidden=5"], "(source, target) pair"),
        ([COURSES, "--option", "regulators=5"], "a list of names"),
        ([COURSES, *QUICK, "--out", "bad.csv/results"], "not a folder"),
    ],
)
def test_bad_input_gets_one_message_and_loses_nothing(command, arguments, cause):
    command("infer", COURSES, *QUICK)
    before = contents("network")
    Path("bad.csv").write_text("time,A\n0,1\n1,[red]x[/red]\n")
    outcome = command("infer", *arguments)
    assert outcome.status == 1 and cause in outcome.err.splitlines()[-1] and outcome.err.count("Error") == 1
    assert contents("network") == before


def test_a_failure_while_files_are_moved_restores_the_earlier_results(command, monkeypatch):
    command("infer", COURSES, *QUICK)
    before, replace = contents("network"), Path.replace

    def refuse_new_table(path, target):
        if path.parts[-2:] == ("new", "nodes.tsv"):
            raise PermissionError(13, "Permission denied", str(target))
        return replace(path, target)

    monkeypatch.setattr(Path, "replace", refuse_new_table)
    assert "Permission denied" in command("infer", COURSES, *DLMRA).err
    assert contents("network") == before


def test_a_new_result_replaces_only_our_own_files(command):
    command("infer", COURSES, *DLMRA)
    Path("network/notes.txt").write_text("mine")
    command("infer", COURSES, "--method", "td-aracne")
    assert contents("network").keys() == {*ALWAYS_WRITTEN, "notes.txt"}
    Path("nodes.tsv").write_text("mine")
    assert "would replace nodes.tsv" in command("infer", COURSES, *QUICK, "--out", ".").err
    assert Path("nodes.tsv").read_text() == "mine"


def test_example_keeps_a_file_that_was_edited(command):
    assert command("example").status == 0
    Path(COURSES).write_text("mine")
    assert command("example").status == 1 and Path(COURSES).read_text() == "mine"


@pytest.mark.parametrize(("genes", "method"), [(2100, "auto"), (40, "dlmra")])
def test_too_many_nodes_are_refused_with_the_ways_to_keep_fewer(command, genes, method):
    values = np.random.default_rng(0).random((genes, 5))
    pd.DataFrame(values, index=[f"g{number}" for number in range(genes)]).to_csv("genes.csv")
    assert "--nodes, --regulators or --most-variable" in command("infer", "genes.csv", "--method", method).err
    assert command("infer", "genes.csv", "--method", "stepwise", "--most-variable", 3).status == 0


@pytest.mark.parametrize(
    ("table", "limit"),
    [
        ("time,A,B\n0,1,2\n1,2,1\n2,3,5\n", "Never knocked down: A, B"),
        ("time,A,B\n0,1,2\n1,2,1\n2,3,5\n", "3 unknowns, but as few as 2 time steps"),
        ("time,A,B\n0,.1,.9\n1,.2,.8\n2,.4,.6\n3,.5,.5\n", "sum to a constant"),
        ("time,A,B\n0,1,2\n1,2,4\n2,4,8\n3,3,6\n", "move in step"),
        ("time,treatment,A\n0,X,1\n1,X,2\n", "X acts throughout"),
        ("time,treatment,A\n0,X;Y,1\n1,,2\n2,,3\n", "Y and X are only given together"),
        ("time,treatment,A\n0,,1\n1,X,2\n2,,3\n3,,4\n", "X (1 to 2)"),
        ("time,A\n0,1\n1,2\n2,3\n1,4\n2,5\n", "not seen in run 2"),
        ("time,perturbed,A,B\n0,A;B,1,2\n1,A;B,2,1\n", "only knocked down together"),
        ("condition,time,A\na,0,1\na,1,2\nb,0,1\nb,1,3\n", "Nothing says how these experiments differ"),
        (
            "context,treatment,time,A\na,,0,1\na,,1,2\nb,X,0,1\nb,X,1,3\n",
            "b has no baseline: all its experiments have X",
        ),
    ],
)
def test_check_names_what_the_design_cannot_identify(command, table, limit):
    Path("data.csv").write_text(table)
    assert limit in command("check", "data.csv").out
    assert limit not in command("check", COURSES).out


def test_check_names_contexts_doses_and_blocks(command):
    rows = samples(context=["HeLa", "MCF7"], treatment=["U0126"], dose=[0, 0.1, 10])
    rows.to_csv("data.csv", index=False)
    said = " ".join(command("check", "data.csv", "--targets", "U0126=MEK").out.split())
    assert "2 contexts: HeLa, MCF7" in said and "MCF7 0, 2, 6 2 - U0126 at 0.1" in said
    assert "U0126 is given at 2 doses: 0.1, 10. U0126 blocks the activity of MEK." in said
    assert "Never knocked down or blocked: RAF, ERK." in said
    assert "Nothing says how" not in said and "no baseline" not in said


def test_infer_names_a_context_without_a_baseline(command):
    rows = samples(context=["HeLa", "MCF7"], treatment=["DMSO", "U0126"])
    rows.query("context == 'HeLa' or treatment == 'U0126'").to_csv("data.csv", index=False)
    said = command("infer", "data.csv", "--method", "spearman", "--no-report").out
    assert "MCF7 has no baseline" in said and "HeLa has no baseline" not in said


def test_cells_in_an_h5ad_file_need_only_a_time(command):
    anndata = pytest.importorskip("anndata")
    rows = samples(replicates=40).rename(index=str)
    anndata.AnnData(rows[NODES], obs=rows[["time"]]).write_h5ad("cells.h5ad")
    outcome = command("infer", "cells.h5ad", "--method", "spearman", "--no-report")
    assert outcome.status == 0 and "times cells perturbed" in " ".join(outcome.out.split())


@pytest.mark.parametrize(
    ("name", "simulate"),
    [
        ("twonodeexample", lambda folder: dlmra_authors.simulate(None, folder=folder, nodes=2, network=1)),
        ("threenodeexample", lambda folder: dlmra_authors.simulate(None, folder=folder, nodes=3, network=4)),
        ("threenodeexample_cellstate", lambda folder: cell_states.simulate(np.random.default_rng(0), cells="sum159")),
    ],
)
def test_the_authors_files_give_their_true_networks(command, public_data, name, simulate):
    command("infer", public_data / "dlmra_authors" / f"{name}.csv", "--leave-out", 0)
    np.testing.assert_allclose(netcourse.load("network").weight, simulate(public_data).truth.weight, atol=0.02)


@pytest.mark.slow
def test_the_first_run_says_that_it_is_compiling(monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", "cache")
    script = [
        sys.executable,
        "-c",
        "from netcourse.cli.main import main; main()",
        "infer",
        COURSES,
        "--method=stepwise",
    ]
    first, second = (subprocess.run(script, capture_output=True, text=True, check=True).stderr for _ in range(2))
    assert first.count("Compiling") == 1 and "Compiling" not in second


@pytest.mark.slow
def test_every_public_table_with_times_goes_through_as_it_is(command, public_data):
    files = [
        file for name in ("*timeseries.tsv", "*trajectories.tsv", "*example*.csv") for file in public_data.rglob(name)
    ]
    assert len(files) == 21
    assert {file.name: outcome.err for file in files if (outcome := command("infer", file)).status} == {}


def test_the_measured_example_holds_the_published_values(command, public_data, monkeypatch):
    monkeypatch.setenv("NETCOURSE_DATA", str(public_data))
    assert command("example", "bt20", "--measured").status == 0
    published = pd.read_csv(public_data / "measured/hpn/BT20_main.csv", skiprows=[0, 2, 3])
    sample = published[(published.iloc[:, 1:4] == ["DMSO", "EGF", "5min"]).all(axis=1)]
    written = pd.read_csv("bt20/courses.csv").query("treatment == 'EGF' and `time (min)` == 5")
    assert sorted(written["ERK"]) == pytest.approx(sorted(sample["MAPK_pT202_Y204"]), abs=1e-4) and len(written)
    assert "AZD8055" not in Path("bt20/courses.csv").read_text() and "AZD8055" in Path("bt20/withheld.csv").read_text()
    monkeypatch.setenv("NETCOURSE_DATA", "empty")
    assert "could not be fetched" in command("example", "other", "--measured").err and not Path("other").exists()
