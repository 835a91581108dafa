"""The workflow as a module from git, which is how snakedeploy and the workflow catalog deploy it."""

import json
import subprocess
import sys

import pytest
from git import Git

SNAKEFILE = """
module netcourse:
    snakefile: {source}
    config: config

use rule * from netcourse
"""


def git(folder, *arguments):
    command = ["git", "-c", "user.name=test", "-c", "user.email=test@example.org", *arguments]
    return subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True).stdout.strip()


@pytest.mark.slow
@pytest.mark.parametrize("door", ["gitfile", "github"])
def test_a_module_from_git_runs_the_tagged_code_and_gives_the_same_tables(door, checkout, finished, tmp_path_factory):
    if Git().version_info < (2, 52):
        pytest.skip("Snakemake reads modules with GitPython, which needs Git 2.52 or later")
    repository = checkout.folder
    (repository / ".gitignore").write_text("__pycache__/")
    for command in (["init"], ["add", "."], ["commit", "--message", "Release"], ["tag", "v1"]):
        git(repository, *command)
    checkout.edit("src/lab/gain.py", "1.0 *", "2.0 *")

    checkout.folder = tmp_path_factory.mktemp("user's project")
    place = repr(str(repository)) if door == "gitfile" else "'lab/netcourse'"
    source = f"{door}({place}, path='workflow/Snakefile', tag='v1')"
    (checkout.folder / "Snakefile").write_text(SNAKEFILE.format(source=source))
    # Git reads the local repository in GitHub's place, and may use no network.
    checkout.environment |= {
        "GITHUB_TOKEN": "",
        "GIT_ALLOW_PROTOCOL": "file",
        "GIT_CONFIG_COUNT": "1",
        "GIT_CONFIG_KEY_0": f"url.{repository.as_uri()}.insteadOf",
        "GIT_CONFIG_VALUE_0": "https://github.com/lab/netcourse",
        "XDG_CACHE_HOME": str(tmp_path_factory.mktemp("cache")),
    }
    checkout.run()
    assert checkout.tables() == finished.tables()
    record = json.loads((checkout.folder / "results/provenance.json").read_text())
    assert record["commit"] == git(repository, "rev-parse", "HEAD")
    assert "Nothing to be done" in checkout.run()
    checkout.run("--report", "report.html")
    assert "Mean F." in (checkout.folder / "report.html").read_text()


def test_a_job_runs_where_python_has_no_resource_module(tmp_path, pytestconfig):
    probe = """
import sys, types
sys.modules["resource"] = None
from pipeline.job import run
job = types.SimpleNamespace(log=[sys.argv[1]], threads=1, input={}, output={}, params={}, rule="step")
run(lambda: print("ran"), {"snakemake": job})
"""
    subprocess.run([sys.executable, "-c", probe, tmp_path / "log"], cwd=pytestconfig.rootpath / "scripts", check=True)
    assert (tmp_path / "log").read_text().startswith("ran\nstep used")
