"""The arguments that `check` and `infer` share, and the reading of lists from the command line."""

import os
import re
from pathlib import Path
from typing import Annotated

import typer

from netcourse.core.errors import InputError

Data = Annotated[
    list[Path],
    typer.Argument(
        help="CSV, TSV, Excel or .h5ad files of time courses. The simplest has a column 'time' and one for each node; "
        "`netcourse example` writes such a file.",
        show_default=False,
    ),
]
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
Columns = Annotated[
    list[str] | None,
    typer.Option(
        metavar="ROLE=HEADING",
        help="What a column holds, as in context=Patient. The roles are time, experiment, context, replicate, batch, "
        "perturbed, remaining, treatment, dose, node, value, sample, cell and ignore. May be repeated.",
    ),
]
Targets = Annotated[
    list[str] | None,
    typer.Option(
        metavar="DRUG=NODES",
        help="The nodes whose activity a drug blocks, as in U0126=MEK1,MEK2. Repeat it for each drug, or give one file "
        "with a drug and its targets in each row.",
    ),
]


def columns_in(texts: list[str] | None) -> dict[str, list[str]]:
    """The headings of each role.

    >>> columns_in(["treatment=Drug", "treatment=Ligand", "time=Day"])
    {'treatment': ['Drug', 'Ligand'], 'time': ['Day']}
    """
    columns: dict[str, list[str]] = {}
    for text in texts or ():
        role, equals, heading = text.partition("=")
        if not equals:
            raise InputError(f"--column {text} is not understood. Write ROLE=HEADING, as in context=Patient.")
        columns.setdefault(role.strip(), []).append(heading.strip())
    return columns


def targets_in(texts: list[str] | None) -> dict[str, list[str]] | Path:
    """Each drug's targets, or the file that lists them.

    >>> targets_in(["U0126=MEK1,MEK2,PLX=RAF", "AZD=mTOR"])
    {'U0126': ['MEK1', 'MEK2'], 'PLX': ['RAF'], 'AZD': ['mTOR']}
    """
    if texts and len(texts) == 1 and _names_a_file(texts[0]):
        return Path(texts[0])
    targets: dict[str, list[str]] = {}
    for text in texts or ():
        if "=" not in text:
            raise InputError(f"--targets {text} is not understood. Write DRUG=NODE,NODE for each drug, or one file.")
        for entry in re.split(r"[,;](?=[^,;=]+=)", text):
            drug, _, nodes = entry.partition("=")
            targets.setdefault(drug.strip(), []).extend(names_in(nodes) or ())
    return targets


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


def edges_in(text: str) -> list[tuple[str, str] | tuple[str, str, int]]:
    """The edges in a file, or else in the text itself, each with its sign if one is stated.

    >>> edges_in("MEK:ERK, RAF->MEK, ERK:RAF:-")
    [('MEK', 'ERK'), ('RAF', 'MEK'), ('ERK', 'RAF', -1)]
    """
    if _names_a_file(text):
        from netcourse.io.reference import read_edges

        edges = [(edge.source, edge.target, edge.sign) for edge in read_edges(text) if edge.effect != 0]
    else:
        edges = []
        for edge in text.split(","):
            name, sign = re.subn(r":\s*[+-]\s*$", "", edge)
            if len(ends := name.split("->" if "->" in name else ":")) != 2:
                raise InputError(
                    f"{text!r} is no file or list of edges. Write SOURCE:TARGET,SOURCE:TARGET, or A:B:- if signed."
                )
            edges.append((ends[0].strip(), ends[1].strip(), sign and int(f"{edge.strip()[-1]}1")))
    return [edge if edge[2] else edge[:2] for edge in edges]


def _names_a_file(text: str) -> bool:
    # Unlike Path.is_file, this takes a list that is too long to be a file's name.
    return os.path.isfile(text) or text.lower().endswith((".txt", ".csv", ".tsv", ".xlsx", ".sif"))  # noqa: PTH113
