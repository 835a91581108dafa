"""Time the workflow from clean on two cores, rule by rule: the miniature, the papers, everything, and ten times more.

`python -m benchmarks.workflow FOLDER` only summarises the logs of a finished run in that folder.
"""

import json
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from benchmarks.tables import Measure, print_table, report

ROOT = Path(__file__).parents[1]
USAGE = re.compile(r"^(\w+) used ([\d.]+) CPU s and (\d+) MB$", re.MULTILINE)
STAGES = {"download", "simulate", "add_noise", "bootstrap", "estimate", "score", "aggregate", "scorecard", "provenance"}


def snakemake(folder: Path, *arguments: str) -> float:
    """The wall time of one run."""
    command = [sys.executable, "-m", "snakemake", "--snakefile", ROOT / "Snakefile", "--directory", folder, "-c", "2"]
    began = time.perf_counter()
    subprocess.run([*command, *arguments], check=True, capture_output=True)
    return time.perf_counter() - began


def jobs(folder: Path) -> pd.DataFrame:
    """What each job used, from the last line of its log. Start-up is the time of the quickest job of its kind."""
    rows = []
    for log in folder.glob("logs/**/*.log"):
        for rule, seconds, megabytes in USAGE.findall(log.read_text(encoding="utf-8")):
            stage = rule if rule in STAGES else "figures and tables"
            rows.append((stage, log.stem if stage == "estimate" else stage, float(seconds), int(megabytes)))
    table = pd.DataFrame(rows, columns=["stage", "kind", "seconds", "megabytes"])
    kinds = table.groupby("kind")["seconds"]
    quickest = kinds.transform("min").where(
        kinds.transform("size") > 3, table.groupby("stage")["seconds"].transform("min")
    )
    return table.assign(start_up=quickest)


def print_stages(table: pd.DataFrame) -> None:
    stages = table.groupby("stage").agg(
        jobs=("seconds", "size"), seconds=("seconds", "sum"), start_up=("start_up", "sum"), peak=("megabytes", "max")
    )
    print_table(["Rule", "Jobs", "CPU s", "Of which start-up", "Peak MB"], stages.itertuples())
    print()


def with_more_replicates(folder: Path, factor: int) -> tuple[str, ...]:
    """The arguments that multiply the networks of every simulated experiment."""
    studies = json.loads((folder / "results/provenance.json").read_text(encoding="utf-8"))["config"]["studies"]
    more = {
        study: {
            "experiments": {
                name: {"replicates": factor * spec["replicates"]}
                for name, spec in block["experiments"].items()
                if "replicates" in spec
            }
        }
        for study, block in studies.items()
    }
    (config := folder / "more.json").write_text(json.dumps({"studies": more}), encoding="utf-8")
    return "--configfile", str(config)


def measures(scratch: Path) -> Iterator[Measure]:
    miniature = "--config", "miniature=true"
    snakemake(scratch / "compiling", *miniature)
    yield Measure("The miniature, s", snakemake(scratch / "miniature", *miniature))

    full = scratch / "full"
    paper_a, paper_b = snakemake(full, "study_a"), snakemake(full, "study_b")
    beyond, measured = snakemake(full, "beyond"), snakemake(full)
    yield Measure("`study_a`, s", paper_a)
    yield Measure("`study_b`, s", paper_b)
    yield Measure("Both papers, s", paper_a + paper_b)
    yield Measure("`beyond`, s", beyond)
    yield Measure("`measured`, s", measured)
    yield Measure("Everything, s", paper_a + paper_b + beyond + measured)
    print_stages(used := jobs(full))
    yield Measure("Start-up's share of CPU time", used["start_up"].sum() / used["seconds"].sum())
    yield Measure("Peak memory of any job, MB", used["megabytes"].max())

    more = with_more_replicates(full, 10)
    yield Measure("The DAG at ten times the replicates, s", snakemake(scratch / "dag", "-n", *more))
    target = "results/study_a/scores/random.tsv"
    snakemake(scratch / "usual", target)
    snakemake(scratch / "tenfold", target, *more)
    usual, tenfold = jobs(scratch / "usual"), jobs(scratch / "tenfold")
    print_stages(tenfold)
    yield Measure("Fig. 2's fits at ten times: growth of time", tenfold["seconds"].sum() / usual["seconds"].sum())
    yield Measure("The same: growth of peak memory", tenfold["megabytes"].max() / usual["megabytes"].max())


if __name__ == "__main__":
    if len(sys.argv) > 1:
        print_stages(jobs(Path(sys.argv[1])))
    else:
        with tempfile.TemporaryDirectory() as folder:
            report(measures(Path(folder)))
