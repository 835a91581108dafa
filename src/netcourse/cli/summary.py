"""Says what was understood of the data, and what was found in it."""

from collections.abc import Collection
from itertools import groupby
from pathlib import Path

import numpy as np

from netcourse.cli.console import say, say_prose, say_table
from netcourse.core.arrays import Bools, Floats
from netcourse.core.courses import Course, TimeCourses
from netcourse.core.network import Network
from netcourse.core.wording import counted, listed
from netcourse.io.folder import ALWAYS_WRITTEN, MODEL, REPORT
from netcourse.io.graphs import called_edges, linked_pairs
from netcourse.report import account, trust

_MOST_LINES = 12
_MOST_NAMES = 20


def say_data(data: TimeCourses) -> None:
    """Nodes, contexts, experiments, drugs, missing values, and all that the reader assumed."""
    more = ", ..." if len(data.nodes) > _MOST_NAMES else ""
    say(f"{counted(len(data.nodes), 'node')}: {', '.join(data.nodes[:_MOST_NAMES])}{more}")
    if len(data.contexts) > 1:
        say(f"{counted(len(data.contexts), 'context')}: {listed(name or '-' for name in data.contexts)}")
    say(f"{counted(len(data.courses), 'experiment')}:")
    doses = _tried_doses(data)
    _say_courses(data, doses)
    for label in list(doses)[:_MOST_LINES]:
        say(f"{label} is given at {counted(len(doses[label]), 'dose')}: {listed(f'{d:g}' for d in doses[label])}.")
    _say_more(len(doses))
    for drug in list(data.targets)[:_MOST_LINES]:
        say(f"{drug} blocks the activity of {listed(data.targets[drug])}.")
    _say_more(len(data.targets))
    if len(batches := {b for c in data.courses if c.batches is not None for b in np.unique(c.batches) if b}) > 1:
        say(f"The samples were measured in {len(batches):,} batches.")
    # A replicate that was not sampled at some time is not missing.
    expected = sum(np.maximum(np.isfinite(c.values).any(axis=2).sum(axis=0), 1).sum() for c in data.courses)
    expected *= len(data.nodes)
    missing = expected - sum(course.counts.sum() for course in data.courses)
    repeated = account.repeated_starts(data)
    say(f"Missing values: {missing - np.isnan(repeated).sum():,} of {expected - repeated.size:,}.")
    for note in data.notes:
        say(note)


def say_result(network: Network, folder: Path) -> None:
    """Whether the result can be believed, then what was found, then where the rest is."""
    say()
    _say_trust(network)
    say()
    say(network.diagnostics.get("reason", f"Used {network.diagnostics['method']}."))
    edges = called_edges(network)
    say(f"Called {account.calls(network)}{':' if edges else '.'}")
    _say_rows(account.edge_rows(network, edges[:_MOST_LINES]), len(edges))
    _say_links(network)
    _say_treatments(network)
    _say_contexts(network)
    if fate := account.prior_fate(network):
        say()
        say_prose(fate)
    say()
    others = ", ".join(name for name in (*ALWAYS_WRITTEN, MODEL) if name != REPORT and (folder / name).exists())
    if (folder / REPORT).exists():
        say(f"Open {folder / REPORT} to see the network and how far to trust it.\nBeside it: {others}.")
    else:
        say(f"Wrote to {folder}: {others}.")


def _say_trust(network: Network) -> None:
    verdict = trust.verdict(network)
    say_prose(verdict.text)
    if verdict.tone != "good" or linked_pairs(network):
        say_prose(f"What would help: {trust.next_experiment(network)}")
    for answer in trust.answers(network):
        say_prose(f"{answer.question} {answer.answer}. {answer.check.advice}", "  ")
    for remark in trust.findings(network):
        say_prose(f"Warning: {remark.text}" if remark.tone == "bad" else remark.text)


def _say_links(network: Network) -> None:
    if network.linked is None or not (links := linked_pairs(network)):
        return
    say()
    say_prose(
        f"{counted(len(links), 'pair')} of nodes linked but not called. "
        "The data cannot tell whether one acts on the other, or both follow something unmeasured:"
    )
    rows = [["pair", "connected at all", "first acts on second", "second acts on first"]]
    for first, second in links[:_MOST_LINES]:
        chances = network.linked[second, first], network.score[second, first], network.score[first, second]
        rows.append(
            [f"{network.names[first]} and {network.names[second]}", *(account.score_text(p, True) for p in chances)]
        )
    _say_rows(rows, len(links))


def _say_treatments(network: Network) -> None:
    treatments = account.treatments(network)
    understood = [one for one in treatments if one.blocks or one.acts_on]
    if treatments:
        say()
    if understood:
        say("What the treatments do:")
    for treatment in understood[:_MOST_LINES]:
        say_prose(f"{treatment.label} {treatment.effect()}.", "  ")
    _say_more(len(understood))
    if others := [one.label for one in treatments if not (one.blocks or one.acts_on)]:
        say_prose(f"The data singles out no target of {listed(others)}.")


def _say_contexts(network: Network) -> None:
    if fate := account.context_fate(network):
        say()
        say_prose(fate)
    names, found = network.names, account.differences(network)
    rows = [["edge", "context", "weight there", "elsewhere", "probability"]]
    for one in found[:_MOST_LINES]:
        numbers = account.signed(one.weight), account.signed(one.elsewhere), account.score_text(one.probability, True)
        rows.append([f"{names[one.source]} to {names[one.target]}", one.context, *numbers])
    _say_rows(rows, len(found))


def _say_rows(rows: list[list[str]], count: int) -> None:
    """A heading and the first of `count` rows."""
    if count:
        say_table(rows)
    _say_more(count)


def _say_more(count: int) -> None:
    if count > _MOST_LINES:
        say(f"  and {count - _MOST_LINES:,} more")


def _tried_doses(data: TimeCourses) -> dict[str, list[float]]:
    """Of the treatments that state doses."""
    tried = np.vstack([data.doses(course) for course in data.courses]).T
    doses = {label: np.unique(own[own > 0]).tolist() for label, own in zip(data.treatments, tried, strict=True)}
    return {label: own for label, own in doses.items() if own not in ([], [1])}


def _say_courses(data: TimeCourses, dosed: Collection[str]) -> None:
    times, repeats = (
        "times" + f" ({data.time_unit})" * bool(data.time_unit),
        "cells" if data.single_cells else "replicates",
    )
    rows = [["experiment", "context", times, repeats, "perturbed", "treatments"]]
    rows += [_course_row(course, dosed) for course in data.courses[:_MOST_LINES]]
    _say_rows(rows if len(data.contexts) > 1 else [[row[0], *row[2:]] for row in rows], len(data.courses))


def _course_row(course: Course, dosed: Collection[str]) -> list[str]:
    times = [f"{time:g}" for time in course.times]
    perturbed = (node if np.isnan(left) else f"{node} to {100 * left:.3g} %" for node, left in course.perturbed.items())
    return [
        course.name,
        course.context or "-",
        ", ".join(times) if len(times) <= 8 else f"{len(times)} from {times[0]} to {times[-1]}",
        str(course.counts.max()),
        ", ".join(perturbed) or "-",
        ", ".join(_treatment(course, label, label in dosed) for label in course.treatments) or "-",
    ]


def _treatment(course: Course, label: str, dosed: bool) -> str:
    given = course.treatments[label]
    doses = " then ".join(f"{dose:g}" for dose, _ in groupby(given[given > 0].tolist()))
    return label + f" at {doses}" * dosed + _windows(course.times, given > 0)


def _windows(times: Floats, acting: Bools) -> str:
    """When a treatment acts, unless that is always."""
    switches = times[np.flatnonzero(np.diff(acting[:-1], prepend=False, append=False))].reshape(-1, 2)
    return "" if acting[:-1].all() else f" ({', '.join(f'{on:g} to {off:g}' for on, off in switches) or 'never'})"
