"""`netcourse predict`: the response of a saved fit to inhibitions and treatments."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from netcourse.cli._questions import Out, Pretreated, Until, numbers, output_folder, say_warnings
from netcourse.cli.console import say
from netcourse.core.errors import InputError

if TYPE_CHECKING:
    from netcourse.core.prediction.prediction import Prediction

_NODES_PRINTED = 20


def predict(
    fit: Annotated[Path, typer.Argument(help="The folder that `netcourse infer` wrote.")],
    inhibit: Annotated[
        list[str] | None,
        typer.Option(metavar="NODE=LEFT", help="ERK=0.2 leaves 20 % of ERK, and ERK alone none. Repeat for several."),
    ] = None,
    treat: Annotated[list[str] | None, typer.Option(metavar="LABEL", help="A treatment seen in the data.")] = None,
    during: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=FROM:TO", help="When an inhibition or treatment acts, as ERK=2:6. Repeat for more."),
    ] = None,
    until: Until = None,
    times: Annotated[str | None, typer.Option(help="The times to report, as 0,2,8.")] = None,
    pretreated: Pretreated = None,
    level: Annotated[float, typer.Option(help="The share of draws inside a band.")] = 0.9,
    out: Out = None,
) -> None:
    """Predict the response to inhibitions or treatments, as a table and a plot with bands."""
    from netcourse.io.record import load
    from netcourse.io.writing import write_table
    from netcourse.plots.prediction import prediction_figure
    from netcourse.plots.style import styled

    if not inhibit and not treat:
        raise InputError("Say what to predict, as --inhibit NODE=0.2 or --treat LABEL.")
    network = load(fit)
    prediction = network.predict(
        _inhibitions(inhibit or [], network.names),
        treat or [],
        during=_schedules(during or []),
        times=numbers(times, "--times"),
        until=until,
        pretreated=pretreated,
        level=level,
    )
    table, plot = (output_folder(fit, out) / f"prediction.{suffix}" for suffix in ("tsv", "png"))
    write_table(prediction.table, table)
    with styled():
        unit = network.data.time_unit if network.data else ""
        prediction_figure(prediction.table, prediction.question, level, unit).savefig(plot)
    _summarise(prediction)
    say_warnings(prediction.warnings)
    say(f"Wrote {table} and {plot}.")


def _inhibitions(requests: Sequence[str], nodes: Sequence[str]) -> dict[str, float]:
    remaining = {}
    for request in requests:
        node, _, left = (request, "", "0") if request in nodes or "=" not in request else request.rpartition("=")
        if node in remaining:
            raise InputError(f"{node!r} is inhibited twice. Give it one strength, and its times with --during.")
        try:
            remaining[node] = float(left)
        except ValueError:
            raise InputError(f"--inhibit takes a node and the fraction left, as {node}=0.2, not {request!r}.") from None
    return remaining


def _schedules(requests: Sequence[str]) -> dict[str, list[tuple[float, float]]]:
    windows: dict[str, list[tuple[float, float]]] = {}
    for request in requests:
        name, _, window = request.rpartition("=")
        try:
            start, end = window.split(":")
            windows.setdefault(name, []).append((float(start), float(end or math.inf)))
        except ValueError:
            raise InputError(f"--during takes a name and two times, as ERK=2:6, not {request!r}.") from None
    return windows


def _summarise(prediction: Prediction) -> None:
    """The last time of the nodes that move most."""
    table = prediction.table
    last = table[table["time"] == table["time"].max()]
    shown = last.loc[last["change"].abs().fillna(math.inf).nlargest(_NODES_PRINTED).index].sort_index()
    say(f"Predicted: {prediction.question}.\nAt time {table['time'].max():g}, with {100 * prediction.level:g} % bands:")
    say(shown.drop(columns="time").to_string(index=False, float_format="{:.3g}".format, na_rep="-"))
