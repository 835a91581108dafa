"""`netcourse example`: sample data to try the other commands on."""

import tempfile
from pathlib import Path
from typing import Annotated

import typer

from netcourse.cli.console import say
from netcourse.core.errors import InputError


def example(folder: Annotated[Path, typer.Argument(help="Where to write them.")] = Path("example")) -> None:
    """Write simulated time courses, and the network behind them."""
    import shlex

    import pandas as pd

    from netcourse.io.graphs import called_edges, interaction
    from netcourse.io.writing import courses_table, write_table
    from netcourse.models._example import knockdown_study

    study = knockdown_study()
    names, weight = study.truth.names, study.truth.weight
    edges = [(names[s], names[t], interaction(weight[t, s])) for s, t in called_edges(study.truth)]
    courses, reference = folder / "courses.csv", folder / "reference.csv"
    tables = {courses: courses_table(study.data), reference: pd.DataFrame(edges, columns=["source", "target", "sign"])}
    with tempfile.TemporaryDirectory() as scratch:
        for path, table in tables.items():
            write_table(table, fresh := Path(scratch, path.name))
            if path.exists() and path.read_bytes() != fresh.read_bytes():
                raise InputError(f"{path} exists and is not the example. Name another folder.")
    folder.mkdir(parents=True, exist_ok=True)
    for path, table in tables.items():
        write_table(table, path)
    say(f"Wrote {courses}, a simulated knockdown study, and {reference}, its true edges. Next:")
    say(f"  netcourse infer {shlex.quote(str(courses))} --out network")
    say(f"  netcourse score network {shlex.quote(str(reference))}")
