"""`netcourse compare`: which edges differ between two contexts of a saved fit."""

from pathlib import Path
from typing import Annotated

import typer

from netcourse.cli._questions import Out, output_folder
from netcourse.cli.console import say, say_table

_LIKELY, _EDGES_PRINTED = 0.5, 20


def compare(
    fit: Annotated[Path, typer.Argument(help="The folder that `netcourse infer` wrote.")],
    a: Annotated[str, typer.Argument(help="A cell line, subject or strain.")],
    b: Annotated[str, typer.Argument(help="Another.")],
    out: Out = None,
) -> None:
    """Give the probability that each edge differs between two contexts, as a table and a plot."""
    from netcourse.io.record import load
    from netcourse.planning.answers import write_comparison
    from netcourse.planning.comparison import compare

    edges = compare(load(fit), a, b)
    table, plot = (output_folder(fit, out) / f"comparison.{suffix}" for suffix in ("tsv", "png"))
    write_comparison(edges, a, b, table, plot)
    likely = edges[edges["probability"] > _LIKELY]
    if likely.empty:
        say(f"No edge is likely to differ between {a} and {b}. That does not show that they are alike.")
    else:
        say(f"Edges that are likely to differ between {a} and {b}: {len(likely)}.")
        rows = [
            (f"{source} -> {target}", f"{weight_a:.3g}", f"{weight_b:.3g}", f"{probability:.2f}")
            for source, target, weight_a, weight_b, probability in likely[:_EDGES_PRINTED].to_numpy()
        ]
        say_table([("edge", f"weight in {a}", f"weight in {b}", "probability"), *rows])
    say(f"Wrote {table} and {plot}.")
