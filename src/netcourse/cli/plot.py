"""`netcourse plot`: a figure of a fit, for a paper."""

from pathlib import Path
from typing import Annotated

import typer

from netcourse.cli.console import say, showing_progress
from netcourse.cli.options import names_in
from netcourse.core.errors import InputError
from netcourse.core.progress import step

_NARROWEST, _WIDEST = 40, 600
_MILLIMETRES_AN_INCH = 25.4
_SMALLEST_LEGIBLE = 5  # points


def plot(
    fit: Annotated[Path, typer.Argument(help="The folder that `netcourse infer` wrote.", show_default=False)],
    out: Annotated[
        Path | None, typer.Option(help="A .pdf, .svg or .png file. By default, figure.pdf in the fit's folder.")
    ] = None,
    node: Annotated[str | None, typer.Option(help="Draw only this node and its neighbours.")] = None,
    threshold: Annotated[
        float | None, typer.Option(help="Draw the edges with at least this score, in place of the called ones.")
    ] = None,
    courses: Annotated[
        str | None, typer.Option(metavar="LIST", help="Plot these nodes' data and fitted curves instead: A,B,C.")
    ] = None,
    experiment: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="With --courses, only this experiment. May be repeated.")
    ] = None,
    compare: Annotated[
        tuple[str, str] | None, typer.Option(metavar="A B", help="Plot the edges that differ between two contexts.")
    ] = None,
    width: Annotated[
        str | None, typer.Option(help="single (89 mm), double (183 mm) or millimetres. By default, what fits.")
    ] = None,
) -> None:
    """Draw the network, a node's neighbourhood, the fitted courses or a comparison, with text that can be edited."""
    from netcourse.io.record import load
    from netcourse.plots.diagram import diagram_figure
    from netcourse.plots.files import FORMATS, figure_bytes
    from netcourse.plots.scene import scene_of

    if (courses is not None) + (compare is not None) + (node is not None or threshold is not None) > 1:
        raise InputError(
            "--courses plots time courses, --compare differences, and --node and --threshold a diagram. "
            "Make one figure at a time."
        )
    if experiment and courses is None:
        raise InputError("--experiment chooses among time courses. Name their nodes too, as --courses A,B.")
    if out and out.suffix[1:].lower() not in FORMATS:
        raise InputError(f"The figure {out} must end in .pdf, .svg or .png.")
    inches, network = _inches(width), load(fit)
    out = out or _unused((fit if fit.is_dir() else fit.parent) / "figure.pdf")
    scene = None
    with showing_progress(), step("Drawing"):
        if compare is not None:
            from netcourse.planning import comparison
            from netcourse.plots.comparison import comparison_figure

            figure = comparison_figure(comparison.compare(network, *compare), *compare, inches)
        elif courses is None:
            scene = scene_of(network, node=node, threshold=threshold).for_print()
            figure = diagram_figure(scene, inches)
        else:
            from netcourse.report.fit_figure import plot_fit

            nodes = [courses] if courses in network.names else names_in(courses)
            figure = plot_fit(network, nodes, experiments=experiment, width=inches, pyplot=False)
        contents = figure_bytes(figure, out.suffix[1:].lower())
    out.parent.mkdir(parents=True, exist_ok=True)
    out.write_bytes(contents)
    across, down = figure.get_size_inches() * _MILLIMETRES_AN_INCH
    say(f"Wrote {out}, {across:.0f} by {down:.0f} mm. {scene.omissions() if scene else ''}".rstrip())
    if scene and (size := float(figure.axes[0].texts[0].get_fontsize())) < _SMALLEST_LEGIBLE:
        say(f"Its names are {size:.1f} pt, too small to print. Give a larger --width, a --threshold or one --node.")


def _inches(width: str | None) -> float | None:
    """The width that a user named.

    >>> _inches("127mm")
    5.0
    """
    from netcourse.plots.style import DOUBLE_COLUMN, SINGLE_COLUMN

    if width is None:
        return None
    if width in (columns := {"single": SINGLE_COLUMN, "double": DOUBLE_COLUMN}):
        return columns[width]
    number = width.removesuffix("mm").strip()
    millimetres = float(number) if number.replace(".", "", 1).isdecimal() else 0
    if not _NARROWEST <= millimetres <= _WIDEST:
        raise InputError(f"--width takes single, double or {_NARROWEST} to {_WIDEST} millimetres, not {width!r}.")
    return millimetres / _MILLIMETRES_AN_INCH


def _unused(path: Path) -> Path:
    """The path, numbered if need be: an earlier figure may have been edited by hand."""
    free, number = path, 1
    while free.exists():
        free = path.with_stem(f"{path.stem}-{(number := number + 1)}")
    return free
