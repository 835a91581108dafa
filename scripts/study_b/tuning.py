"""Tuning and consensus: the scores of one experiment under oracle and held-out settings, and the methods' defaults."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from netcourse.core.arrays import Bools, Floats
from netcourse.core.plugins import METHODS
from netcourse.evaluation.scores import all_pairs_f, score_calls
from netcourse.evaluation.tuning import QUORUMS, Setting, best, f_above_chance, held_out, oracle
from netcourse.methods._voting import votes_needed
from pipeline.results import Output, Results
from study_b.stored_fits import Scenario, scenarios

Choice = tuple[str, int, Setting, Bools]
"""A kind of tuning, the position of a network, its setting, and the edges that it is scored against."""


def build(results: Results, sizes: Sequence[int] = (1,), each_network: bool = False, controls: bool = False) -> Output:
    """A row for each tuning, method, scenario, group size (`courses`), network and group of consecutive courses.

    Args:
        each_network: The paper studies one network here, so each gets its own oracle, on all its groups. Otherwise the
            networks share one oracle, and each gives its first group.
        controls: Add an oracle for each network, and one that is tuned and scored against an unrelated network.
    """
    (experiment,) = results.experiments
    shown = slice(None if each_network else 1)
    rows = [
        {"tuning": tuning, **scenario.key, "courses": size, "replicate": scenario.replicates[network], "group": group}
        | _scores(called, exists)
        | scenario.candidates.values(setting)
        | {"votes": int(votes_needed(QUORUMS[setting.quorum], size))}
        for scenario in scenarios(results, experiment)
        for size in sizes
        for tuning, network, setting, exists in _choices(scenario, size, each_network, controls)
        for group, called in enumerate(scenario.candidates.consensus(setting, size)[network, shown])
    ]
    return Output(pd.DataFrame(rows))


def _choices(scenario: Scenario, size: int, each_network: bool, controls: bool) -> Iterator[Choice]:
    candidates, truths = scenario.candidates, scenario.exists
    f_scores = candidates.search(truths, size)
    shared = oracle(f_scores[..., :1])
    others = held_out(f_scores) if len(truths) > 1 else [_default(scenario)]
    for network, exists in enumerate(truths):
        yield "oracle", network, oracle(f_scores[:, :, [network]]) if each_network else shared, exists
        yield "held-out", network, others[network], exists
    if controls:
        unrelated = np.roll(truths, 1, axis=0)
        by_chance = candidates.first(size).search(unrelated, size)
        for network, (exists, wrong) in enumerate(zip(truths, unrelated, strict=True)):
            yield "oracle per network", network, oracle(f_scores[:, :, [network], :1]), exists
            yield "oracle per wrong network", network, oracle(by_chance[:, :, [network]]), wrong


def _scores(called: Bools, exists: Bools) -> dict[str, Any]:
    plain, with_self = (score_calls(called, exists, self_edges)._asdict() for self_edges in (False, True))
    return {
        "true_edges": exists.sum() - exists.trace(),
        **{name: float(value) for name, value in plain.items()},
        "f_all_pairs": float(all_pairs_f(exists)),
        **{f"{name}_with_self": float(with_self[name]) for name in ("ppv", "recall", "f")},
        "f_all_pairs_with_self": float(all_pairs_f(exists, self_edges=True)),
    }


def _default(scenario: Scenario) -> Setting:
    """A lone network has no others to tune on, so it gets the defaults, which `defaults` tunes on simulations."""
    return scenario.candidates.find(METHODS.options(scenario.key["method"]))


def defaults(results: Results, sizes: Sequence[int]) -> Output:
    """For each method, the one setting whose F is furthest above chance, on average over scenarios and networks.

    F itself is greatest when nearly every pair is called, which would be no use as a default. Nor would a quorum
    that drops an edge which most courses call.
    """
    gains: dict[str, list[Floats]] = defaultdict(list)
    examples = {}
    for experiment in results.experiments:
        for scenario in scenarios(results, experiment):
            examples[method := scenario.key["method"]] = scenario
            for size in sizes:
                gain = scenario.candidates.search(scenario.exists, size, f_above_chance)
                gains[method].extend(np.moveaxis(gain.mean(axis=3), 2, 0))
    rows = []
    for method, scenario in examples.items():
        merit = np.mean(gains[method], axis=0)
        for origin, setting in (
            ("tuned", best(np.where(QUORUMS <= 0.5, merit, -1))),
            ("library default", _default(scenario)),
        ):
            values = scenario.candidates.values(setting)
            rows.append({"method": method, "setting": origin, "F above chance": merit[setting], **values})
    return Output(pd.DataFrame(rows))
