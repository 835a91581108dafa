"""What `netcourse predict` and `netcourse design` share."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer

from netcourse.cli.console import say
from netcourse.core.errors import InputError

Out = Annotated[Path | None, typer.Option(help="The folder to write to.", show_default="that of the fit")]
Until = Annotated[float | None, typer.Option(help="The last time.", show_default="the last one measured")]
Pretreated = Annotated[
    bool | None,
    typer.Option(
        "--pretreated/--no-pretreated",
        help="Whether an inhibition begins long before the first time, or with it.",
        show_default="as in the data",
    ),
]


def numbers(text: str | None, option: str, separator: str = ",") -> list[float] | None:
    """The numbers that an option lists.

    >>> numbers("0, 2.5", "--times")
    [0.0, 2.5]
    """
    try:
        return None if text is None else [float(part) for part in text.split(separator)]
    except ValueError:
        raise InputError(f"{option} takes numbers such as 0.5{separator}2, with no unit, not {text!r}.") from None


def output_folder(fit: Path, out: Path | None) -> Path:
    folder = out or (fit if fit.is_dir() else fit.parent)
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def say_warnings(warnings: Iterable[str]) -> None:
    for warning in warnings:
        say(f"Warning: {warning}")
