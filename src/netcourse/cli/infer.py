"""`netcourse infer`: from files to a folder of results."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any

import typer

from netcourse.cli.console import say, showing_progress
from netcourse.cli.options import (
    Columns,
    Data,
    Decimal,
    MostVariable,
    Nodes,
    Regulators,
    Samples,
    Scale,
    Targets,
    columns_in,
    edges_in,
    names_in,
    targets_in,
)
from netcourse.core.errors import InputError
from netcourse.core.plugins import METHODS

_METHOD_HELP = (
    "auto chooses for you. bayes fits a sparse nonlinear model, dlmra-ml a linear one, and dlmra is the published "
    f"DL-MRA. All: {', '.join(METHODS.built_in)}."
)


def _edges(meaning: str) -> Any:
    forms = "A:B,B:C for A on B and B on C, A:B:- with a sign, or a file of sources and targets"
    return typer.Option(metavar="EDGES", help=f"Edges that {meaning}: {forms}.")


def infer(
    data: Data,
    out: Annotated[Path, typer.Option(help="The folder for the results.")] = Path("network"),
    method: Annotated[str, typer.Option(metavar="NAME", help=_METHOD_HELP)] = "auto",
    option: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=VALUE", help="A method's option, such as dlmra's starts=20. May be repeated."),
    ] = None,
    seed: Annotated[int, typer.Option(min=0, help="The same seed gives the same network.")] = 0,
    cores: Annotated[int | None, typer.Option(min=1, help="How many cores to use; all by default.")] = None,
    samples: Samples = None,
    scale: Scale = None,
    decimal: Decimal = None,
    nodes: Nodes = None,
    regulators: Regulators = None,
    most_variable: MostVariable = None,
    column: Columns = None,
    targets: Targets = None,
    prior: Annotated[
        Path | None, typer.Option(help="A pathway map: SIF, or a table of sources and targets such as OmniPath's.")
    ] = None,
    required: Annotated[str | None, _edges("are known to exist")] = None,
    likely: Annotated[str | None, _edges("probably exist")] = None,
    forbidden: Annotated[str | None, _edges("cannot exist")] = None,
    leave_out: Annotated[
        int | None, typer.Option(min=0, metavar="N", help="Also leave out and predict N experiments, a fit each.")
    ] = None,
    report: Annotated[bool, typer.Option(help="Write report.html and network.png.")] = True,
) -> None:
    """Infer a network, and write its tables, Cytoscape files, picture and report."""
    from netcourse.analysis import analyse
    from netcourse.cli.summary import say_data, say_result
    from netcourse.core.courses import TimeCourses
    from netcourse.evaluation.identifiability import contexts_without_baseline

    def on_read(courses: TimeCourses) -> None:
        say_data(courses)
        for sentence in contexts_without_baseline(courses):
            say(sentence)

    read: dict[str, Any] = {"samples": samples, "scale": scale, "decimal": decimal, "nodes": names_in(nodes)}
    read |= {"columns": columns_in(column), "targets": targets_in(targets)}
    known = {"required": required, "likely": likely, "forbidden": forbidden}
    options = dict(map(_method_option, option or [])) | {kind: edges_in(text) for kind, text in known.items() if text}
    if regulators is not None:
        options["regulators"] = names_in(regulators)
    if prior is not None:
        options["prior"] = prior
    with showing_progress(cores):
        network = analyse(
            data,
            out,
            read=read | {"most_variable": most_variable},
            method=method,
            options=options,
            seed=seed,
            left_out=leave_out,
            report=report,
            on_read=on_read,
        )
    say_result(network, out)


def _method_option(text: str) -> tuple[str, Any]:
    """The value is YAML, as in the workflow's config.

    >>> _method_option("start-weights=[-2, 2]"), _method_option("model=open")
    (('start_weights', [-2, 2]), ('model', 'open'))
    """
    import yaml

    name, equals, value = text.partition("=")
    try:
        parsed = yaml.safe_load(value)
    except yaml.YAMLError:
        equals = ""
    if not equals:
        raise InputError(f"The option {text!r} is not understood. Write NAME=VALUE, as in starts=20 or bounds=[-2,2].")
    with suppress(ValueError):  # YAML takes 1e-3 for text.
        parsed = float(parsed) if isinstance(parsed, str) else parsed
    return name.strip().replace("-", "_"), parsed
