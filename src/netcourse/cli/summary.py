"""Says what was understood of the data, and what was found in it."""

from pathlib import Path

import numpy as np

from netcourse.cli.console import say, say_table
from netcourse.core.arrays import Bools, Floats
from netcourse.core.courses import Course, TimeCourses
from netcourse.core.network import Network
from netcourse.core.wording import listed
from netcourse.io.folder import ALWAYS_WRITTEN, MODEL, REPORT
from netcourse.io.graphs import called_edges, interaction

_MOST_LINES = 12
_MOST_NAMES = 20


def say_data(data: TimeCourses) -> None:
    """Nodes, experiments, times, perturbations, missing values, and all that the reader assumed."""
    more = ", ..." if len(data.nodes) > _MOST_NAMES else ""
    say(f"{_counted(len(data.nodes), 'node')}: {', '.join(data.nodes[:_MOST_NAMES])}{more}")
    say(f"{_counted(len(data.courses), 'experiment')}:")
    headings = ["experiment", "times" + f" ({data.time_unit})" * bool(data.time_unit), "replicates"]
    say_table([[*headings, "perturbed", "treatments"], *map(_course_row, data.courses[:_MOST_LINES])])
    if len(data.courses) > _MOST_LINES:
        say(f"  and {len(data.courses) - _MOST_LINES:,} more")
    # A replicate that was not sampled at some time is not missing.
    expected = sum(np.maximum(np.isfinite(c.values).any(axis=2).sum(axis=0), 1).sum() for c in data.courses)
    expected *= len(data.nodes)
    missing = expected - sum(course.counts.sum() for course in data.courses)
    say(f"Missing values: {missing:,} of {expected:,}.")
    for note in data.notes:
        say(note)


def say_result(network: Network, folder: Path) -> None:
    """The strongest edges, the method's warnings, and where the rest is."""
    edges, names, diagnostics = called_edges(network), network.names, network.diagnostics
    say()
    say(diagnostics.get("reason", f"Used {diagnostics['method']}."))
    pairs = len(names) * (len(names) - 1)
    say(
        f"Called {_counted(len(edges), 'edge')} among {_counted(pairs, 'ordered pair')} of nodes{':' if edges else '.'}"
    )
    rows = [
        [f"{names[s]} {interaction(network.weight[t, s])} {names[t]}", *_numbers(network, t, s)]
        for s, t in edges[:_MOST_LINES]
    ]
    if rows:
        say_table([["edge", "weight", "95 % interval", "score"], *rows])
    if len(edges) > _MOST_LINES:
        say(f"  and {len(edges) - _MOST_LINES:,} more")
    for label, targets in list(diagnostics.get("treatment_targets", {}).items())[:_MOST_LINES]:
        say(f"The treatment {label} acts on: {listed(targets) or 'no node that the data show'}.")
    for warning in diagnostics.get("warnings", []):
        say(f"Warning: {warning}")
    others = [name for name in (*ALWAYS_WRITTEN, MODEL) if name != REPORT and (folder / name).exists()]
    say(f"Open {folder / REPORT} to see the network and how far to trust it.")
    say(f"Beside it: {', '.join(others)}.")


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def _course_row(course: Course) -> list[str]:
    times = [f"{time:g}" for time in course.times]
    perturbed = (node if np.isnan(left) else f"{node} to {100 * left:.3g} %" for node, left in course.perturbed.items())
    return [
        course.name,
        ", ".join(times) if len(times) <= 8 else f"{len(times)} from {times[0]} to {times[-1]}",
        str(course.counts.max()),
        ", ".join(perturbed) or "-",
        ", ".join(label + _windows(course.times, acting > 0) for label, acting in course.treatments.items()) or "-",
    ]


def _windows(times: Floats, acting: Bools) -> str:
    """When a treatment acts, unless that is always."""
    switches = times[np.flatnonzero(np.diff(acting[:-1], prepend=False, append=False))].reshape(-1, 2)
    return "" if acting[:-1].all() else f" ({', '.join(f'{on:g} to {off:g}' for on, off in switches) or 'never'})"


def _numbers(network: Network, target: int, source: int) -> list[str]:
    weight, lower, upper, score = (
        m[target, source] for m in (network.weight, network.lower, network.upper, network.score)
    )
    return [
        "-" if np.isnan(weight) else f"{weight:+.3g}",
        "-" if np.isnan(lower) else f"{lower:+.3g} to {upper:+.3g}",
        "-" if np.isnan(score) else f"{score:.3g}",
    ]
