"""`netcourse score`: a result against a reference network, beside chance."""

from pathlib import Path
from typing import Annotated

import typer

from netcourse.cli.console import say, say_table
from netcourse.core.errors import InputError


def score(
    result: Annotated[Path, typer.Argument(help="The folder that `netcourse infer` wrote, or its edges.tsv.")],
    reference: Annotated[Path, typer.Argument(help="The known edges: source, target and perhaps a sign, or SIF.")],
) -> None:
    """Compare a result with a reference network, beside chance."""
    import numpy as np

    from netcourse.core.wording import listed
    from netcourse.evaluation.scores import candidates, score_network
    from netcourse.io.record import load
    from netcourse.io.reference import read_edges, read_network, read_result

    network = load(result) if result.is_dir() or result.suffix == ".npz" else read_result(result)
    truth = read_network(reference, network.names)
    scored = candidates(len(network.names))
    if not truth.called[scored].any():
        raise InputError(
            f"{reference} has no edge between the result's nodes, which are {listed(network.names)}. "
            "Give both the same names."
        )
    scores = score_network(network, truth)
    pairs, true, called = int(scored.sum()), scores["true_edges"], scores["predicted"]
    say(f"{called:.0f} edges called and {true:.0f} in the reference, of {pairs:,} ordered pairs of distinct nodes.")
    inferred = {name.casefold() for name in network.names}
    if others := sorted(
        {name for edge in read_edges(reference) for name in edge[:2] if name.casefold() not in inferred}
    ):
        say(f"Not in the result, so their edges are left out: {listed(others)}.")
    by_luck = called * true / pairs
    rows = [
        ("AUPR", scores["aupr"], scores["aupr_chance"]),
        ("AUROC", scores["auroc"], 0.5),
        ("precision", scores["ppv"], true / pairs),
        ("recall", scores["recall"], called / pairs),
        ("F", scores["f"], 2 * by_luck / (called + true)),
        ("recall with the right sign", scores["signed_recall"], called / pairs / 2),
    ]
    numbers = [[name, f"{ours:.3f}", f"{chance:.3f}"] for name, ours, chance in rows if not np.isnan(ours)]
    say_table([["measure", "result", "chance"], *numbers])
    say(f"Chance calls as many edges at random. Calling every pair would give F = {scores['f_all_pairs']:.3f}.")
