"""`netcourse example`: sample data to try the other commands on."""

import os
import shlex
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from netcourse.cli.console import say
from netcourse.core.errors import InputError

if TYPE_CHECKING:
    import pandas as pd


def example(
    folder: Annotated[Path, typer.Argument(help="Where to write them.")] = Path("example"),
    measured: Annotated[
        bool, typer.Option("--measured", help="Download a published study with drugs instead (Hill et al. 2016).")
    ] = False,
) -> None:
    """Write simulated time courses and the network behind them, or a measured study."""
    (_measured if measured else _simulated)(folder)


def _simulated(folder: Path) -> None:
    import pandas as pd

    from netcourse.io.graphs import called_edges, interaction
    from netcourse.io.writing import courses_table
    from netcourse.models._example import knockdown_study

    study = knockdown_study()
    names, weight = study.truth.names, study.truth.weight
    edges = [(names[s], names[t], interaction(weight[t, s])) for s, t in called_edges(study.truth)]
    courses, reference = folder / "courses.csv", folder / "reference.csv"
    _write({courses: courses_table(study.data), reference: pd.DataFrame(edges, columns=["source", "target", "sign"])})
    say(f"Wrote {courses}, a simulated knockdown study, and {reference}, its true edges. Next:")
    say(f"  netcourse infer {shlex.quote(str(courses))} --out network")
    say(f"  netcourse score network {shlex.quote(str(reference))}")


def _measured(folder: Path) -> None:
    from netcourse.io import public
    from netcourse.io.writing import courses_table
    from netcourse.models._example import LINE, drug_study

    with tempfile.TemporaryDirectory() as originals:
        public.fetch("measured", originals, os.environ.get("NETCOURSE_DATA") or None, under=f"measured/hpn/{LINE}")
        seen, unseen, edges = drug_study(originals)
    courses, withheld, prior = (folder / f"{name}.csv" for name in ("courses", "withheld", "prior"))
    # Repeats are few, and no culture was followed over time, so most numbered replicates would be blank rows.
    sheets = (courses_table(data).dropna(how="all", subset=data.nodes) for data in (seen, unseen))
    tables = (sheet.drop(columns="replicate").sort_values(["experiment", "time (min)"]) for sheet in sheets)
    _write(dict(zip((courses, withheld), tables, strict=True)) | {prior: edges})
    say(
        f"Wrote {courses}, phosphoproteins of {LINE} cells under stimuli and drugs; {prior}, a pathway map; and "
        f"{withheld}, the same cells under an mTOR inhibitor. The data is from Hill et al. 2016, Nat Methods 13:310. "
        "Next:"
    )
    say(
        f"  netcourse infer {shlex.quote(str(courses))} --targets GSK690693=AKT --targets GSK1120212=MEK "
        f"--prior {shlex.quote(str(prior))} --out network"
    )


def _write(tables: Mapping[Path, pd.DataFrame]) -> None:
    """All the tables, or none if one would replace a different file."""
    from netcourse.io.writing import write_table

    with tempfile.TemporaryDirectory() as scratch:
        for path, table in tables.items():
            write_table(table, fresh := Path(scratch, path.name))
            if path.exists() and path.read_bytes() != fresh.read_bytes():
                raise InputError(f"{path} exists and is not the example. Name another folder.")
    for path, table in tables.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        write_table(table, path)
