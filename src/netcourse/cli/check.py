"""`netcourse check`: read the data and fit nothing."""

from netcourse.cli.console import say
from netcourse.cli.options import Data, Decimal, MostVariable, Nodes, Regulators, Samples, Scale, names_in


def check(
    data: Data,
    samples: Samples = None,
    scale: Scale = None,
    decimal: Decimal = None,
    nodes: Nodes = None,
    regulators: Regulators = None,
    most_variable: MostVariable = None,
) -> None:
    """Say what the files hold, and what their design cannot identify."""
    from netcourse.cli.summary import say_data
    from netcourse.evaluation.identifiability import design_limits
    from netcourse.io.parsing.selection import CUT_DOWN, MAX_NODES, spelt_as_in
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
    )
    spelt_as_in(courses, sources or (), catalogue=True)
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
