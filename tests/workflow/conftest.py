"""A copy of the checkout with one small study in place of the papers, to run and to edit."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

ROOT = Path(__file__).parents[2]

STUDY = """
studies:
  small:
    experiments:
      linear:
        model: random-linear
        grid: { nodes: [2, 3] }
        replicates: 3
        noise: { levels: [0, 0.1] }
        bootstrap: { copies: 2, centre: observed }
        methods:
          mra-direct: {}
          slopes: { method: "lab.slopes:infer", sweep: { cut: [0, 0.5] }, only: { nodes: [3] } }
        miniature: { replicates: 1 }
    outputs:
      means: { title: Means, caption: Mean F., uses: [linear] }
  other:
    experiments:
      linear: { model: activator, methods: { mra-direct: {} } }
claims:
  small:
    means:
      positive: { claim: F is positive, paper: true }
"""

FILES = {
    "scripts/small/__init__.py": "",
    "scripts/small/means.py": """
from netcourse.plots.style import page
from pipeline.results import Measurement, Output

def build(results):
    table = results.scores("linear").groupby("method", as_index=False)["f"].mean()
    figure = page(2)
    figure.subplots().bar(table["method"], table["f"])
    return Output(table, figure, {"positive": Measurement(table["f"].min() > 0)})
""",
    "src/lab/__init__.py": "",
    "src/lab/gain.py": """
from netcourse.core.compiled import kernel

@kernel
def gain(value):
    return 1.0 * value
""",
    "src/lab/slopes.py": """
import os, pathlib, time
from lab.gain import gain
from netcourse.core.compiled import kernel
from netcourse.core.network import Network

@kernel
def amplified(value):
    return gain(value)

def infer(data, rng, *, cut=0):
    if stall := os.environ.get("STALL"):
        pathlib.Path(stall).touch()
        time.sleep(300)
    weight = amplified(data.courses[0].mean[-1, 0]) * rng.normal(size=(len(data.nodes),) * 2)
    return Network.of(data.nodes, called=abs(weight) > cut, weight=weight, score=abs(weight))
""",
}


class Checkout:
    def __init__(self, folder):
        self.folder = folder
        self.command = [sys.executable, "-m", "snakemake", "--cores", "2"]
        # An empty mirror, so that no run asks the internet for public data.
        self.environment = os.environ | {"NETCOURSE_DATA": str(folder / "no-data")}

    def run(self, *arguments, config=None, succeeds=True):
        if config is not None:
            (self.folder / "own.yaml").write_text(yaml.safe_dump(config))
            arguments = (*arguments, "--configfile", "own.yaml")
        command, streams = [*self.command, *arguments], {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        done = subprocess.run(command, cwd=self.folder, env=self.environment, text=True, timeout=1800, **streams)
        assert (done.returncode == 0) == succeeds, done.stdout
        return done.stdout

    def pending(self, config=None):
        """The logs of the jobs that a run would start, which name them."""
        logs = re.findall(r"^\s+log: logs/(\S+)\.log", self.run("--dry-run", config=config), re.MULTILINE)
        return set(logs) - {"provenance"}

    def tables(self, results="results"):
        paths = (self.folder / results).rglob("*.tsv")
        return {str(path.relative_to(self.folder / results)): path.read_bytes() for path in paths}

    def edit(self, file, old, new):
        text = (self.folder / file).read_text()
        assert old in text
        (self.folder / file).write_text(text.replace(old, new))


def lay_out(folder):
    for name in ("workflow", "scripts", "src", "envs"):
        shutil.copytree(ROOT / name, folder / name)
    shutil.copytree(ROOT / "config", folder / "config", ignore=shutil.ignore_patterns("studies", "claims"))
    shutil.copy(ROOT / "Snakefile", folder)
    (folder / "profiles").symlink_to("workflow/profiles")
    for name, text in (FILES | {"config/studies/small.yaml": STUDY}).items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text)
    return Checkout(folder)


@pytest.fixture
def checkout(tmp_path):
    return lay_out(tmp_path)


@pytest.fixture(scope="session")
def first_run(tmp_path_factory):
    """A finished run, with a spare copy of it."""
    checkout = lay_out(tmp_path_factory.mktemp("first-run") / "checkout")
    checkout.run()
    shutil.copytree(checkout.folder, checkout.folder.with_name("spare"), symlinks=True)
    return checkout


@pytest.fixture
def finished(first_run):
    """The finished run, which is put back after the test."""
    yield first_run
    shutil.rmtree(first_run.folder)
    shutil.copytree(first_run.folder.with_name("spare"), first_run.folder, symlinks=True)


@pytest.fixture
def real_workflow(tmp_path):
    """The project's own workflow and studies, working in an empty folder."""
    checkout = Checkout(tmp_path)
    checkout.command += ["--snakefile", str(ROOT / "Snakefile")]
    return checkout
