"""What a design cannot identify, whatever the method and however small the noise."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from netcourse.core.courses import TimeCourses
from netcourse.core.wording import listed

_ALIKE = 0.999


def design_limits(data: TimeCourses) -> list[str]:
    """A sentence for each limit, with what would lift it."""
    checks = (
        _unperturbed,
        _unexplained_differences,
        _too_few_steps,
        _inseparable_nodes,
        _inseparable_treatments,
        contexts_without_baseline,
        _sampling,
    )
    return [sentence for check in checks for sentence in check(data)]


def _unperturbed(data: TimeCourses) -> Iterator[str]:
    held = np.array([data.held(course) for course in data.courses])
    blocked = {node for nodes in data.targets.values() for node in nodes}
    if never := [
        node for node, ever in zip(data.nodes, held.any(axis=0), strict=True) if not ever and node not in blocked
    ]:
        yield (
            f"Never knocked down{' or blocked' * bool(blocked)}: {listed(never)}. Edges from these nodes rest on "
            "timing alone, so an unmeasured common cause can mimic them."
        )
    if always := [data.nodes[node] for node in np.flatnonzero(held.all(axis=0))]:
        yield f"Knocked down in every experiment: {listed(always)}. Edges into these nodes need a vehicle experiment."
    for column in np.flatnonzero(held.any(axis=0)):
        if partners := [data.nodes[other] for other in range(column) if (held[:, other] == held[:, column]).all()]:
            yield f"{data.nodes[column]} and {partners[0]} are only knocked down together. Knock one down alone."


def _unexplained_differences(data: TimeCourses) -> Iterator[str]:
    untreated = [course for course in data.courses if not course.perturbed and not course.treatments]
    uses = Counter(course.context for course in untreated)
    if plain := [course.name for course in untreated if uses[course.context] > 1]:
        yield (
            f"Nothing says how these experiments differ, other than in where they start: {listed(plain)}. The effect "
            "of a drug or knockdown would be blamed on edges; name it in a column headed 'treatment' or 'perturbed'."
        )


def _too_few_steps(data: TimeCourses) -> Iterator[str]:
    """A node's rate has a weight for each node and each treatment, and a constant; each step gives one equation."""
    steps = sum(np.maximum((c.counts > 0).sum(axis=0) - 1, 0) * ~data.held(c) for c in data.courses)
    unknowns = len(data.nodes) + len(data.treatments) + 1
    if short := [node for node, count in zip(data.nodes, np.asarray(steps), strict=True) if count < unknowns]:
        yield (
            f"Each node's rate has {unknowns:,} unknowns, but as few as {np.min(steps)} time steps show it for "
            f"{listed(short)}. Only a sparse network can be found: add experiments or times, or name the regulators."
        )


def _inseparable_nodes(data: TimeCourses) -> Iterator[str]:
    levels = np.vstack([course.mean for course in data.courses])
    complete = levels[np.isfinite(levels).all(axis=1)]
    if len(complete) < 4 or len(data.nodes) < 2:
        return
    totals, centred = complete.sum(axis=1), complete - complete.mean(axis=0)
    if np.ptp(totals) < 0.02 * abs(totals.mean()) and np.ptp(totals) < 0.2 * np.ptp(complete, axis=0).max():
        yield (
            "The nodes sum to a constant, as proportions do. Free edges cannot be identified; the rates of "
            "transition between the nodes can."
        )
        return
    directions = centred / np.maximum(np.linalg.norm(centred, axis=0), np.finfo(float).tiny)
    twins = np.argwhere(np.triu(abs(directions.T @ directions) > _ALIKE, 1))
    if len(twins):
        pairs = listed(f"{data.nodes[first]} and {data.nodes[second]}" for first, second in twins)
        yield f"These move in step, so their effects cannot be told apart until one is perturbed: {pairs}."


def _inseparable_treatments(data: TimeCourses) -> Iterator[str]:
    acting = np.vstack([data.doses(course)[:-1] for course in data.courses]).T
    for position, label in enumerate(data.treatments):
        if acting[position].all():
            yield f"{label} acts throughout, so its targets cannot be found. Add an experiment without it."
        elif not acting[position].any():
            yield f"No sample follows the start of {label}. A treatment acts from its row's time to the next."
        elif partners := [data.treatments[o] for o in range(position) if (acting[o] == acting[position]).all()]:
            yield f"{label} and {partners[0]} are only given together, so their targets cannot be told apart."


def contexts_without_baseline(data: TimeCourses) -> Iterator[str]:
    """A sentence for each context whose experiments all share something that other contexts lack."""
    shared: dict[str, set[str]] = {}
    for course in data.courses:
        done = {*course.perturbed, *course.treatments}
        shared[course.context] = shared.get(course.context, done) & done
    everywhere = set.intersection(*shared.values())
    for context, own in shared.items():
        if always := sorted(own - everywhere):
            yield (
                f"{context or 'The unnamed context'} has no baseline: all its experiments have {listed(always)}, whose "
                "effect cannot be told from that of the context. Add a control experiment in it."
            )


def _sampling(data: TimeCourses) -> Iterator[str]:
    start = min(course.times[0] for course in data.courses)
    if late := [course.name for course in data.courses if course.times[0] > start]:
        yield (
            f"The first response is not seen in {listed(late)}, for want of a sample at time {start:g}. If one sample "
            "stands for the start of several experiments, repeat its row in each."
        )
    if (most := max(len(course.times) for course in data.courses)) <= 3:
        yield (
            f"With {most} time points, fast and indirect effects look like direct ones, and the sizes of weights "
            "are poorly known. Sample while the nodes are still changing."
        )
    if all(course.counts.max() <= 1 for course in data.courses):
        yield "Without replicates, noise cannot be told from a poor fit of the model."
