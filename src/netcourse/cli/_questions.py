"""What `netcourse predict`, `design` and `compare` share."""

from collections.abc import Iterable, Sequence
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
        help="Whether a knockdown, block or drug begins long before the first time, or with it.",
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


def named_values(requests: Iterable[str], names: Sequence[str], option: str) -> dict[str, str | None]:
    """What an option that may be repeated gives each name, if anything. A known name may itself hold `=`.

    >>> named_values(["EGF=10", "a=b"], ["a=b"], "--treat")
    {'EGF': '10', 'a=b': None}
    """
    found: dict[str, str | None] = {}
    for request in requests:
        name, _, value = (request, "", None) if request in names or "=" not in request else request.rpartition("=")
        if found.setdefault(name, value) != value:
            raise InputError(f"{option} names {name!r} twice, with different values. Give it once.")
    return found


def output_folder(fit: Path, out: Path | None) -> Path:
    folder = out or (fit if fit.is_dir() else fit.parent)
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def say_warnings(warnings: Iterable[str]) -> None:
    for warning in warnings:
        say(f"Warning: {warning}")
