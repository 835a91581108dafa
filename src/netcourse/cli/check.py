"""`netcourse check`: read the data and fit nothing."""

from netcourse.cli.console import say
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
    names_in,
    targets_in,
)


def check(
    data: Data,
    samples: Samples = None,
    scale: Scale = None,
    decimal: Decimal = None,
    nodes: Nodes = None,
    regulators: Regulators = None,
    most_variable: MostVariable = None,
    column: Columns = None,
    targets: Targets = None,
) -> None:
    """Say what the files hold, and what their design cannot identify."""
    from netcourse.cli.summary import say_data
    from netcourse.evaluation.identifiability import design_limits
    from netcourse.io.parsing.selection import CUT_DOWN, MAX_NODES, kept_regulators
    from netcourse.io.reading import read

    sources = names_in(regulators)
    courses = read(
        data,
        samples=samples,
        scale=scale,
        decimal=decimal,
        nodes=names_in(nodes),
        regulators=sources,
        most_variable=most_variable,
        columns=columns_in(column),
        targets=targets_in(targets),
    )
    if sources:
        kept_regulators(courses, sources)
    say_data(courses)
    say()
    if len(courses.nodes) > MAX_NODES:
        say(f"Too large to fit: a network can have {MAX_NODES:,} nodes. {CUT_DOWN}")
    elif limits := design_limits(courses):
        say("What this design cannot identify:")
        for limit in limits:
            say(f"  - {limit}")
    else:
        say("Nothing in this design keeps an edge from being identified; noise still may.")
