"""The entry point. Sub-commands import the science only when they run, so that `--help` is quick."""

import os
import sys
import warnings
from typing import Annotated

import typer

from netcourse import __version__
from netcourse.cli.check import check
from netcourse.cli.compare import compare
from netcourse.cli.console import complain, say
from netcourse.cli.design import design
from netcourse.cli.example import example
from netcourse.cli.infer import infer
from netcourse.cli.plot import plot
from netcourse.cli.predict import predict
from netcourse.cli.reproduce import reproduce
from netcourse.cli.score import score
from netcourse.core.errors import InputError

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 120},
)
for command in (example, check, infer, plot, score, predict, design, compare, reproduce):
    passing_on = dict.fromkeys(("allow_extra_args", "ignore_unknown_options"), command is reproduce)
    # Left to itself, Typer cuts each summary off at the edge of the terminal.
    app.command(short_help=(command.__doc__ or "").partition("\n")[0], context_settings=passing_on)(command)


def _show_version(asked: bool) -> None:
    if asked:
        say(f"netcourse {__version__}")
        raise typer.Exit


@app.callback()
def _netcourse(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version and exit.")
    ] = False,
) -> None:
    """Infer signed, directed networks from time courses."""


def main() -> None:
    """Run the command. What the user can mend ends in one message, without a traceback."""
    # --cores threads each call BLAS, so it must start none of its own. It reads these when NumPy is first imported.
    for library in ("OMP", "OPENBLAS", "MKL"):
        os.environ[f"{library}_NUM_THREADS"] = "1"
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    warnings.formatwarning = lambda message, *_, **__: f"Warning: {message}\n"  # without our file and line
    try:
        app(prog_name="netcourse")
    except InputError as error:
        sys.exit(complain(str(error)))
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        sys.exit(complain(f"{place}{error.strerror or error}. Check the path, its permissions and the free space."))
    except MemoryError:
        sys.exit(complain("There is not enough memory. Keep fewer nodes, or use fewer --cores."))
