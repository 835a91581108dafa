"""The arguments that `check` and `infer` share, and the reading of lists from the command line."""

import os
from pathlib import Path
from typing import Annotated

import typer

from netcourse.core.errors import InputError

Data = Annotated[list[Path], typer.Argument(help="CSV, TSV or Excel files of time courses.", show_default=False)]
Samples = Annotated[Path | None, typer.Option(help="A sample sheet, for a table of genes by samples.")]
Scale = Annotated[
    str | None, typer.Option(help="What the values are: linear, log, ct, fold-change or counts. Usually recognised.")
]
Decimal = Annotated[str | None, typer.Option(help="The decimal mark, point or comma, if the numbers do not show it.")]
Nodes = Annotated[str | None, typer.Option(metavar="LIST", help="Keep these nodes: A,B,C or a file with one a line.")]
Regulators = Annotated[
    str | None, typer.Option(metavar="LIST", help="Only these nodes act on others: A,B,C or a file with one a line.")
]
MostVariable = Annotated[int | None, typer.Option(metavar="N", help="Keep the N most variable nodes.")]


def names_in(text: str | None) -> list[str] | None:
    """The names in a file, or else in the text itself.

    >>> names_in("ERK, AKT")
    ['ERK', 'AKT']
    """
    if text is None:
        return None
    if _names_a_file(text):
        from netcourse.io.reference import read_names

        return read_names(text)
    return [name.strip() for name in text.replace(";", ",").split(",") if name.strip()]


def edges_in(text: str) -> list[tuple[str, str]]:
    """The edges in a file, or else in the text itself.

    >>> edges_in("MEK:ERK, ERK->RAF")
    [('MEK', 'ERK'), ('ERK', 'RAF')]
    """
    if _names_a_file(text):
        from netcourse.io.reference import read_edges

        return [(edge.source, edge.target) for edge in read_edges(text) if edge.effect != 0]
    pairs = [edge.split("->" if "->" in edge else ":") for edge in text.split(",")]
    if any(len(pair) != 2 for pair in pairs):
        raise InputError(f"{text!r} is not a file or a list of edges. Write them as SOURCE:TARGET,SOURCE:TARGET.")
    return [(source.strip(), target.strip()) for source, target in pairs]


def _names_a_file(text: str) -> bool:
    # Unlike Path.is_file, this takes a list that is too long to be a file's name.
    return os.path.isfile(text) or text.lower().endswith((".txt", ".csv", ".tsv", ".xlsx", ".sif"))  # noqa: PTH113
