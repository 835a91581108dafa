"""`netcourse score`: a result against a reference network, beside chance."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from netcourse.cli.console import say, say_table
from netcourse.core.errors import InputError


def score(
    result: Annotated[Path, typer.Argument(help="The folder that `netcourse infer` wrote, or its edges.tsv.")],
    reference: Annotated[Path, typer.Argument(help="The known edges: source, target and perhaps a sign, or SIF.")],
    pairs: Annotated[
        Literal["listed", "sources", "named", "all"] | None,
        typer.Option(
            help="The pairs that the reference judges: those that it lists as present or absent, its sources against "
            "every node, those among the nodes that it names, or all. By default its layout decides."
        ),
    ] = None,
) -> None:
    """Compare a result with a reference network, beside chance."""
    from dataclasses import replace

    import numpy as np

    from netcourse.core.simulation import UNJUDGED
    from netcourse.core.wording import listed
    from netcourse.evaluation.judged import SCOPES, judged_pairs, scope_of
    from netcourse.evaluation.scores import candidates, score_network, scored_pairs
    from netcourse.io.record import load
    from netcourse.io.reference import read_edges, read_network, read_result

    network = load(result) if result.is_dir() or result.suffix == ".npz" else read_result(result)
    truth = read_network(reference, network.names)
    edges, between = read_edges(reference), candidates(len(network.names))
    if not truth.called[between].any():
        raise InputError(
            f"{reference} has no edge between the result's nodes, which are {listed(network.names)}. "
            "Give both the same names."
        )
    scope = pairs or scope_of(edges)
    judged = judged_pairs(edges, network.names, scope)
    truth = replace(truth, flag=np.where(judged, "", UNJUDGED).astype(object))
    scored, scores = scored_pairs(network, truth), score_network(network, truth)
    if not truth.called[scored].any():
        raise InputError(
            f"The fit ruled out every edge of {reference}. Infer again with other --regulators or --forbidden."
        )
    total, true, called = int(scored.sum()), scores["true_edges"], scores["predicted"]
    say(f"{called:.0f} edges called and {true:.0f} in the reference, of {total:,} ordered pairs of distinct nodes.")
    if unjudged := int((between & ~judged).sum()):
        say(f"The reference is taken to judge {SCOPES[scope]}, which leaves out {unjudged:,} more. See --pairs.")
    if (ruled_out := between & judged & ~scored).any():
        lost = truth.called[ruled_out].sum()
        say(f"Not scored: {ruled_out.sum():,} pairs that the fit ruled out, with {lost} of the reference's edges.")
    inferred = {name.casefold() for name in network.names}
    if others := sorted({name for edge in edges for name in edge[:2] if name.casefold() not in inferred}):
        say(f"Not in the result, so their edges are left out: {listed(others)}.")
    by_luck = called * true / total
    rows = [
        ("AUPR", scores["aupr"], scores["aupr_chance"]),
        ("AUROC", scores["auroc"], 0.5),
        ("precision", scores["ppv"], true / total),
        ("recall", scores["recall"], called / total),
        ("F", scores["f"], 2 * by_luck / (called + true)),
        ("recall with the right sign", scores["signed_recall"], called / total / 2),
    ]
    numbers = [[name, f"{ours:.3f}", f"{chance:.3f}"] for name, ours, chance in rows if not np.isnan(ours)]
    say_table([["measure", "result", "chance"], *numbers])
    say(f"Chance calls as many edges at random. Calling every pair would give F = {scores['f_all_pairs']:.3f}.")
