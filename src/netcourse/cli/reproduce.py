"""`netcourse reproduce`: the workflow, from wherever the package is installed."""

import os
import sys
from pathlib import Path

import typer


def reproduce(context: typer.Context) -> None:
    """Regenerate both papers into ./results. Every argument goes to Snakemake.

    Try `--cores 2`, with a target such as `study_a`, or `--config miniature=true` for a quick run.
    """
    package = Path(__file__).parents[1]
    root = package / "_workflow" if (package / "_workflow").is_dir() else package.parents[1]
    snakefile = root / "workflow" / "Snakefile"
    # Snakemake takes this process's place, so that it alone answers to signals. -P keeps the working folder off its
    # import path, as it is off that of the jobs.
    os.execv(sys.executable, [sys.executable, "-P", "-m", "snakemake", "--snakefile", str(snakefile), *context.args])
