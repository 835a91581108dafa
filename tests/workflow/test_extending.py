"""The worked examples of docs/extending.md."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

ROOT = Path(__file__).parents[2]


@pytest.fixture
def lab(tmp_path, real_workflow):
    """A folder with the page's files, and the page's package installed beside it."""
    page = (ROOT / "docs/extending.md").read_text()
    for name, text in re.findall(r"^```\w+ skip\n# (\S+)\n(.*?)^```", page, re.MULTILINE | re.DOTALL):
        (tmp_path / name).write_text(text)
    install = ["install", "--quiet", "--no-index", "--no-build-isolation", "--target", "site", "."]
    subprocess.run([sys.executable, "-m", "pip", *install], cwd=tmp_path, check=True)
    real_workflow.environment["PYTHONPATH"] = os.fspath(tmp_path / "site")
    return real_workflow


@pytest.mark.slow
def test_a_user_s_method_and_model_need_one_config_entry(lab):
    lab.command = [Path(sys.executable).with_name("netcourse"), "reproduce", "mine", "--cores", "2"]
    lab.run("--configfile", "mine.yaml")
    scores = pd.read_csv(lab.folder / "results/mine/scores/relay.tsv", sep="\t")
    assert scores["method"].value_counts().to_dict() == {"lagged-correlation": 10, "stepwise": 10}
    lab.edit("site/mylab.py", "cut: float = 0.5", "cut: float = 0.6")
    assert "estimate.lagged-correlation" in lab.run("--dry-run", "--configfile", "mine.yaml")


def test_a_user_s_snakefile_imports_ours_and_adds_a_rule(lab):
    (lab.folder / "netcourse").symlink_to(ROOT)
    lab.command = [sys.executable, "-P", "-m", "snakemake", "--cores", "2"]
    lab.run()
    best = pd.read_csv(lab.folder / "results/best_fit.tsv", sep="\t")
    assert best["f"].tolist() == [pd.read_csv(lab.folder / "results/mine/scores/relay.tsv", sep="\t")["f"].max()]
