"""The package works outside the checkout, from a wheel and from a git URL alike.

The wheel goes into Python 3.15, if the machine has it.
"""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

ROOT = Path(__file__).parents[2]
pytestmark = pytest.mark.install


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_an_install_reproduces_and_infers_in_an_empty_folder(origin, tmp_path):
    folder, programs = tmp_path / "empty", tmp_path / "venv" / "bin"
    folder.mkdir()
    environment = os.environ | {"NETCOURSE_DATA": str(tmp_path / "no-data")}

    def run(*command):
        subprocess.run(command, cwd=folder, env=environment, check=True)

    newest = shutil.which("python3.15") if origin == "wheel" else None
    run(newest or sys.executable, "-m", "venv", programs.parent)
    if origin == "wheel":
        run(sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps", "--wheel-dir", tmp_path, ROOT)
    source = next(tmp_path.glob("*.whl")) if origin == "wheel" else f"git+{ROOT.as_uri()}"
    run(programs / "pip", "install", "--quiet", "--constraint", ROOT / "requirements.lock", source)

    run(programs / "netcourse", "reproduce", "--cores", "2", "--config", "miniature=true")
    assert "agrees" in set(pd.read_csv(folder / "results/quick/scorecard.tsv", sep="\t")["verdict"])
    assert bool(json.loads((folder / "results/quick/provenance.json").read_text())["commit"]) == (origin == "git")

    run(programs / "netcourse", "example")
    run(programs / "netcourse", "infer", "example/courses.csv", "--out", "network")
    assert pd.read_csv(folder / "network/edges.tsv", sep="\t")["called"].any()
