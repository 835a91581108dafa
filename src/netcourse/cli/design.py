"""`netcourse design`: the next experiments after a pilot, or what a study can expect before one."""

from collections.abc import Collection
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from netcourse.cli._questions import Out, Pretreated, Until, named_values, numbers, output_folder, say_warnings
from netcourse.cli.console import say, say_table, showing_progress
from netcourse.cli.options import names_in
from netcourse.core.errors import InputError

if TYPE_CHECKING:
    from netcourse.planning.design import Design


def _no_pilot(text: str, default: str | bool = False) -> Any:
    return typer.Option(help=f"With no pilot: {text}", show_default=default)


def design(
    fit: Annotated[Path | None, typer.Argument(help="The folder that `netcourse infer` wrote for the pilot.")] = None,
    samples: Annotated[int | None, typer.Option(help="The budget. A sample measures every node once.")] = None,
    experiments: Annotated[int | None, typer.Option(help="The most experiments to plan.")] = None,
    replicates: Annotated[
        int | None,
        typer.Option(help="Samples a time point: the most, or with no pilot all.", show_default="as few as will do"),
    ] = None,
    perturb: Annotated[
        str | None, typer.Option(metavar="LIST", help="The nodes that can be knocked down, as A,B.")
    ] = None,
    remaining: Annotated[
        str | None, typer.Option(help="The fractions that an inhibition can leave, as 0.2,0.5.")
    ] = None,
    treat: Annotated[
        list[str] | None,
        typer.Option(metavar="LABEL=DOSES", help="A treatment to choose, as EGF or EGF=1,10. Repeat for several."),
    ] = None,
    contexts: Annotated[
        str | None, typer.Option(metavar="LIST", help="The cell lines to choose from, as A,B.", show_default="all")
    ] = None,
    aim: Annotated[
        str | None,
        typer.Option(help="What to learn: weights, edges, direction or difference.", show_default="weights"),
    ] = None,
    pair: Annotated[str | None, typer.Option(metavar="A,B", help="The nodes whose direction is wanted.")] = None,
    times: Annotated[str | None, typer.Option(help="When a sample can be taken, as 0,1,2,4,8.")] = None,
    until: Until = None,
    pretreated: Pretreated = None,
    out: Out = None,
    nodes: Annotated[int | None, _no_pilot("the nodes that will be measured.")] = None,
    courses: Annotated[int | None, _no_pilot("the vehicle, then each node inhibited in turn.", "nodes + 1")] = None,
    points: Annotated[int | None, _no_pilot("time points a course.", "7")] = None,
    noise: Annotated[float | None, _no_pilot("a measurement's error, as a share of its level.", "0.1")] = None,
    networks: Annotated[int | None, _no_pilot("how many networks to simulate.", "by size")] = None,
    seed: Annotated[int | None, _no_pilot("the seed of the simulation.", "0")] = None,
    cores: Annotated[int | None, typer.Option(help="The threads to use.", show_default="all")] = None,
) -> None:
    """Choose what to perturb and when to sample next. With no pilot, estimate the accuracy of a planned study."""
    study = _given(nodes=nodes, courses=courses, points=points, noise=noise, networks=networks, seed=seed)
    plan = _given(
        samples=samples, experiments=experiments, perturb=names_in(perturb), until=until, pretreated=pretreated
    )
    plan |= _given(times=numbers(times, "--times"), out=out)
    plan |= _given(treat=treat, contexts=names_in(contexts), aim=aim, pair=names_in(pair))
    fractions = numbers(remaining, "--remaining")
    if fit is None and nodes is not None and not plan:
        _forecast(study | _given(replicates=replicates), fractions, cores)
    elif fit is not None and samples is not None and not study:
        plan.pop("out", None)
        _plan(fit, out, plan | _given(remaining=fractions, replicates=replicates), cores)
    else:
        stray = next(iter(study if fit else plan), None)
        cause = f"--{stray} {'is for a study with no pilot' if fit else 'needs a pilot fit'}. " if stray else ""
        raise InputError(f"{cause}Give a pilot fit and --samples, or with no pilot give --nodes.")


def _given(**options: Any) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}


def _forecast(study: dict[str, Any], fractions: list[float] | None, cores: int | None) -> None:
    from netcourse.planning.forecast import forecast

    if fractions and len(fractions) > 1:
        raise InputError("With no pilot, --remaining takes one fraction.")
    with showing_progress(cores):
        table = forecast(**study, **_given(remaining=fractions[0] if fractions else None))
    say(f"Over {table['networks'].max()} simulated networks, the mean and the range that holds 80 % of them:")
    say(table.drop(columns="networks").to_string(index=False, float_format="{:.2f}".format, na_rep="-"))
    say("These networks are linear, sparse and fully measured, so a real study is likely to do worse.")


def _plan(fit: Path, out: Path | None, options: dict[str, Any], cores: int | None) -> None:
    from netcourse.io.record import load
    from netcourse.io.writing import write_table
    from netcourse.planning.aims import AIMS
    from netcourse.planning.design import design

    network = load(fit)
    if "treat" in options:
        offered = named_values(options["treat"], network.model.data.treatments, "--treat")
        options["treat"] = {label: numbers(doses, "--treat") for label, doses in offered.items()}
    with showing_progress(cores):
        plan = design(network, **options)
    # An earlier sheet may be filled in by now, so each run takes a new number.
    folder = output_folder(fit, out)
    number = next(n for n in count(1) if not (folder / f"sheet-{n}.csv").exists())
    sheet, ranking = folder / f"sheet-{number}.csv", folder / f"ranking-{number}.tsv"
    write_table(plan.sheet, sheet)
    write_table(plan.ranking, ranking)
    _summarise(plan, AIMS[options.get("aim", "weights")], network.model.data.targets)
    say(f"Wrote {ranking} and {sheet}. Fill in the sheet, and give it to `netcourse infer` with the pilot's data.")


def _summarise(plan: Design, aimed_at: str, drugs: Collection[str]) -> None:
    say("The experiments to do, best first:")
    rows = [("experiment", "alone it would give", "sample at")]
    for row in plan.ranking[plan.ranking["samples"] > 0].to_dict("records"):
        rows.append(
            (
                row["experiment"],
                f"{row['information']:.1f} bits, {100 * row['error_left']:.0f} % of the error",
                row["times"],
            )
        )
    say_table(rows)
    if any(course.perturbed or course.treatments.keys() & drugs for course in plan.courses):
        start = (
            "long enough before the first sample for the cells to settle" if plan.pretreated else "at the first time"
        )
        say(f"Begin each inhibition {start}.")
    say(f"The plan should leave {100 * plan.error_left:.0f} % of the present error in {aimed_at}.")
    say_warnings(plan.warnings)
