"""`netcourse reproduce`: the workflow, from wherever the package is installed."""

import os
import sys
from pathlib import Path

import typer


def reproduce(context: typer.Context) -> None:
    """Regenerate the figures and tables of two papers, and the benchmarks of the methods, into ./results.

    Every argument goes to Snakemake. Give `--cores 2`, and add `--config miniature=true` for a quick run. To build one
    part, name it first: study_a (Sarmah et al. 2022), study_b (Vashishtha et al. 2015), beyond or measured.
    """
    package = Path(__file__).parents[1]
    root = package / "_workflow" if (package / "_workflow").is_dir() else package.parents[1]
    snakefile = root / "workflow" / "Snakefile"
    # Snakemake takes this process's place, so that it alone answers to signals. -P keeps the working folder off its
    # import path, as it is off that of the jobs.
    os.execv(sys.executable, [sys.executable, "-P", "-m", "snakemake", "--snakefile", str(snakefile), *context.args])
