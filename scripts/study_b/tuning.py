"""Tuning and consensus: the scores of one experiment under oracle and held-out settings, and the methods' defaults."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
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


def build(
    results: Results,
    sizes: Sequence[int] = (1,),
    sharing: int = 1,
    one_group: bool = False,
    unrelated: bool = False,
    fixed: Mapping[str, Mapping[str, float]] | None = None,
) -> Output:
    """A row for each tuning, method, scenario, group size (`courses`), network and group of consecutive courses.

    Args:
        sharing: How many networks share one oracle.
        one_group: A network has one row for each size, as in Figs. 2-3: its first group, or the median of its single
            courses. Its oracle is tuned on just that.
        unrelated: Add an oracle that is tuned and scored against another network than the one behind the data.
        fixed: Add these settings of each method, the same for every network.
    """
    (experiment,) = results.experiments
    rows: list[dict[str, Any]] = []
    for scenario in scenarios(results, experiment):
        candidates, method = scenario.candidates, scenario.key["method"]
        for size in sizes:
            courses = slice(size if one_group and size > 1 else None)
            choices = list(_tuned(scenario, size, courses, sharing))
            if unrelated:
                choices += _tuned_on_unrelated(scenario, size, courses)
            if fixed:
                setting = candidates.find(METHODS.options(method) | dict(fixed[method]))
                choices += [("fixed", network, setting, exists) for network, exists in enumerate(scenario.exists)]
            for tuning, network, setting, exists in choices:
                called = candidates.part(slice(network, network + 1), courses).consensus(setting, size)[0]
                scores = _scores(called, exists)
                key = {"tuning": tuning, **scenario.key, "courses": size, "replicate": scenario.replicates[network]}
                values = candidates.values(setting) | {"votes": int(votes_needed(QUORUMS[setting.quorum], size))}
                table = np.column_stack(np.broadcast_arrays(*scores.values()))
                for group, row in enumerate([np.median(table, axis=0)] if one_group else table):
                    rows.append(key | {"group": group} | dict(zip(scores, row, strict=True)) | values)
    return Output(pd.DataFrame(rows).astype({"true_edges": int}))


def _tuned(scenario: Scenario, size: int, courses: slice, sharing: int) -> Iterator[Choice]:
    """The oracle sees only the groups within `courses`. Held-out tuning learns from all groups of other networks."""
    truths = scenario.exists
    f_scores = scenario.candidates.search(truths, size)
    seen = f_scores[..., : courses.stop and courses.stop // size]
    oracles = [oracle(seen[:, :, first : first + sharing]) for first in range(0, len(truths), sharing)]
    others = held_out(f_scores) if len(truths) > 1 else [_default(scenario)]
    for network, exists in enumerate(truths):
        yield "oracle", network, oracles[network // sharing], exists
        yield "held-out", network, others[network], exists


def _tuned_on_unrelated(scenario: Scenario, size: int, courses: slice) -> Iterator[Choice]:
    unrelated = np.roll(scenario.exists, 1, axis=0)
    f_scores = scenario.candidates.part(courses=courses).search(unrelated, size)
    for network, exists in enumerate(unrelated):
        yield "unrelated truth", network, oracle(f_scores[:, :, [network]]), exists


def _scores(called: Bools, exists: Bools) -> dict[str, Any]:
    plain, with_self = (score_calls(called, exists, self_edges)._asdict() for self_edges in (False, True))
    return {
        "true_edges": exists.sum() - exists.trace(),
        **plain,
        "f_all_pairs": all_pairs_f(exists),
        **{f"{name}_with_self": with_self[name] for name in ("ppv", "recall", "f")},
        "f_all_pairs_with_self": all_pairs_f(exists, self_edges=True),
        "pairs": exists.size - len(exists),
    }


def _default(scenario: Scenario) -> Setting:
    """A lone network has no others to tune on, so it gets the defaults, which `defaults` tunes on simulations."""
    return scenario.candidates.find(METHODS.options(scenario.key["method"]))


def defaults(results: Results, sizes: Sequence[int], networks: int) -> Output:
    """For each method, the one setting whose F is furthest above chance, on average over scenarios and networks.

    F itself is greatest when nearly every pair is called, which would be no use as a default. Nor would a quorum
    that drops an edge which most courses call. Each experiment gives its first `networks`.
    """
    gains: dict[str, list[Floats]] = defaultdict(list)
    examples = {}
    for experiment in results.experiments:
        for scenario in scenarios(results, experiment):
            examples[method := scenario.key["method"]] = scenario
            for size in sizes:
                gain = scenario.candidates.part(slice(networks)).search(
                    scenario.exists[:networks], size, f_above_chance
                )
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
