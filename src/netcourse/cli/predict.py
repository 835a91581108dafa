"""`netcourse predict`: the response of a saved fit to knockdowns, blocks and treatments."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from netcourse.cli._questions import Out, Pretreated, Until, named_values, numbers, output_folder, say_warnings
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
    block: Annotated[
        list[str] | None,
        typer.Option(metavar="NODE=LEFT", help="MEK=0.1 leaves 10 % of what MEK does to others, and its level free."),
    ] = None,
    treat: Annotated[
        list[str] | None,
        typer.Option(metavar="LABEL=DOSE", help="A treatment seen in the data. LABEL alone is its highest tried dose."),
    ] = None,
    context: Annotated[
        str | None, typer.Option(help="The cell line, subject or strain.", show_default="their average")
    ] = None,
    during: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=FROM:TO", help="When one of these acts, as ERK=2:6. Repeat for more."),
    ] = None,
    until: Until = None,
    times: Annotated[str | None, typer.Option(help="The times to report, as 0,2,8.")] = None,
    pretreated: Pretreated = None,
    level: Annotated[float, typer.Option(help="The probability that a band holds.")] = 0.9,
    out: Out = None,
) -> None:
    """Predict the response to knockdowns, blocks or treatments, as a table and a plot with bands."""
    from netcourse.io.record import load
    from netcourse.planning.answers import write_prediction

    if not (inhibit or block or treat or context):
        raise InputError("Say what to predict, as --inhibit NODE=0.2, --block NODE=0.1 or --treat LABEL=DOSE.")
    network = load(fit)
    prediction = network.predict(
        _fractions(inhibit or [], network.names, "--inhibit"),
        _amounts(treat or [], network.model.data.treatments, "--treat", "a label and its dose"),
        block=_fractions(block or [], network.names, "--block"),
        context=context,
        during=_schedules(during or []),
        times=numbers(times, "--times"),
        until=until,
        pretreated=pretreated,
        level=level,
    )
    table, plot = (output_folder(fit, out) / f"prediction.{suffix}" for suffix in ("tsv", "png"))
    write_prediction(prediction, network.model.data.time_unit, table, plot)
    _summarise(prediction)
    say_warnings(prediction.warnings)
    say(f"Wrote {table} and {plot}.")


def _fractions(requests: Sequence[str], nodes: Sequence[str], option: str) -> dict[str, float]:
    return {node: left or 0 for node, left in _amounts(requests, nodes, option, "a node and the fraction left").items()}


def _amounts(requests: Sequence[str], names: Sequence[str], option: str, meaning: str) -> dict[str, float | None]:
    amounts = {}
    for name, value in named_values(requests, names, option).items():
        try:
            amounts[name] = None if value is None else float(value)
        except ValueError:
            raise InputError(f"{option} takes {meaning}, as {name}=0.2, with no unit, not {value!r}.") from None
    return amounts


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
