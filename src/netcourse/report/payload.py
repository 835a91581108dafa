"""What the page's scripts read, cut to a size that a browser handles with ease. scripts/types.d.ts names each part."""

from base64 import b64encode
from collections.abc import Sequence
from itertools import zip_longest
from typing import Any

import numpy as np

from netcourse.core.arrays import Floats, Ints
from netcourse.core.courses import Course, TimeCourses
from netcourse.core.network import Network
from netcourse.core.prediction.courses import level_range
from netcourse.io.graphs import linked_pairs, signs
from netcourse.plots.labels import wrapped
from netcourse.plots.scene import FONT_SIZE, LINE_HEIGHT, LOOKS, Scene
from netcourse.report.account import Difference, differences, gives_probabilities, ruled_out, treatments
from netcourse.report.curves import Curve, Misfit, titles

MOST_ROWS = 20_000
MOST_REPLICATES = 24
_MOST_VALUES = 2_500_000
_CANDIDATES = 3  # regulators and targets that each node keeps, however low their scores
_LARGEST = np.finfo(float).max


def _plain(values: Floats, digits: int = 7) -> list[Any]:
    """Nested lists of short numbers, with None for any that is not finite."""
    with np.errstate(all="ignore"):
        scale = 10.0 ** np.clip(digits - 1 - np.floor(np.log10(np.abs(values))), 0, 22)
        return _exact(np.round(values * scale) / scale)


def _exact(values: Floats) -> list[Any]:
    plain: list[Any] = np.ma.masked_invalid(values).tolist()
    return plain


def network_payload(network: Network) -> dict[str, Any]:
    """The nodes, and the edges, linked pairs and differences between contexts as columns."""
    overruled = network.diagnostics.get("prior", {}).get("overruled", [])
    position = {name: node for node, name in enumerate(network.names)}
    return {
        "nodes": network.names,
        "labels": [wrapped(name) for name in network.names],
        "probabilities": gives_probabilities(network),
        "ruledOut": np.flatnonzero(ruled_out(network)).tolist(),
        **_edges(network),
        "links": _links(network),
        "differences": _differences(network),
        "overruled": _pairs(network, [(position[source], position[target]) for source, target in overruled]),
        "treatments": [
            {"label": one.label, "nodes": [position[node] for node in (*one.blocks, *(one.acts_on or ()))]}
            for one in treatments(network)
        ],
    }


def _edges(network: Network) -> dict[str, Any]:
    """Every called edge, the best of the others, and each node's best candidates; by falling score."""
    size, rank = len(network.names), np.nan_to_num(network.score, nan=-np.inf, posinf=_LARGEST)
    kept, cut = np.ones((size, size), bool), None
    if size**2 > MOST_ROWS:
        cut = np.partition(rank.ravel(), -MOST_ROWS)[-MOST_ROWS]
        kept = (rank > cut) | network.called | np.eye(size, dtype=bool)
        others = np.where(np.eye(size, dtype=bool), -np.inf, rank)
        for axis in (0, 1):
            best = np.argpartition(others, -_CANDIDATES, axis=axis).take(range(-_CANDIDATES, 0), axis=axis)
            np.put_along_axis(kept, best, True, axis=axis)
    sources, targets = np.nonzero(kept.T)
    order = np.argsort(-rank[targets, sources], kind="stable")
    at = targets[order], sources[order]
    edges = {name: _plain(getattr(network, name)[at]) for name in ("weight", "lower", "upper")}
    edges |= {name: getattr(network, name)[at].tolist() for name in ("called", "flag")}
    # Scores keep every digit, so that a threshold picks the same edges here as in edges.tsv.
    edges |= {"score": _exact(rank[at]), "sign": signs(network)[at].tolist()}
    edges |= {"source": at[1].tolist(), "target": at[0].tolist()}
    return {"edges": edges, "completeAbove": cut if cut is not None and np.isfinite(cut) else None}


def _pairs(network: Network, pairs: Sequence[tuple[int, int]]) -> dict[str, Any]:
    sources, targets = np.array(pairs, np.int64).reshape(-1, 2).T
    scores = {"forward": network.score[targets, sources], "backward": network.score[sources, targets]}
    return {"source": sources.tolist(), "target": targets.tolist()} | {k: _plain(v) for k, v in scores.items()}


def _links(network: Network) -> dict[str, Any]:
    pairs = _pairs(network, linked_pairs(network)[:MOST_ROWS])
    linked = np.empty(0) if network.linked is None else network.linked[pairs["target"], pairs["source"]]
    return pairs | {"linked": _plain(linked)}


def _differences(network: Network) -> dict[str, Any]:
    found = differences(network)[:MOST_ROWS]
    columns = {field: [getattr(one, field) for one in found] for field in Difference._fields}
    return columns | {field: _plain(np.array(columns[field])) for field in ("weight", "elsewhere")}


def scene_payload(scene: Scene) -> dict[str, Any]:
    """The diagram, and how its lines look."""
    boxes = [
        {"node": node, "centre": box.centre.round(1).tolist(), "size": box.size.round(1).tolist()}
        for node, box in scene.boxes.items()
    ]
    lines = [
        {"source": line.source, "target": line.target, "link": line.kind == "linked", "way": line.way.round(1).tolist()}
        for line in scene.lines
    ]
    looks = {kind: look._asdict() for kind, look in LOOKS.items()}
    return {"scene": {"boxes": boxes, "lines": lines}, "looks": looks, "fontSize": FONT_SIZE, "lineHeight": LINE_HEIGHT}


def course_payload(
    network: Network, data: TimeCourses, courses: Sequence[Course], curves: Sequence[Curve], misses: Misfit | None
) -> dict[str, Any]:
    """Measurements, fits and their errors. A model that ran away has the largest number for its error."""
    per_node = sum(c.values[:MOST_REPLICATES, :, 0].size for c in courses) + sum(3 * len(c.times) for c in curves)
    plotted = _most_telling(network, misses, max(_MOST_VALUES // per_node, 1))
    # Values travel in single precision, less their node's lowest level, which keeps a small change on a high level.
    floors = np.nan_to_num(level_range(data)[0][plotted])
    described = []
    for (course, title), curve in zip_longest(zip(courses, titles(courses), strict=True), curves):
        rows = [*course.values[:MOST_REPLICATES], *((curve.fit, curve.lower, curve.upper) if curve else ())]
        with np.errstate(over="ignore"):
            packed = (np.vstack(rows)[:, plotted] - floors).T.astype("<f4")
        described.append(
            {
                "name": title,
                "context": course.context,
                "perturbed": [data.index(node) for node in course.perturbed],
                "treated": data.doses(course).any(axis=1).tolist(),
                "times": course.times.tolist(),
                "replicates": min(len(course.values), MOST_REPLICATES),
                "curveTimes": _plain(curve.times, 8) if curve else [],
                "packed": b64encode(packed.tobytes()).decode(),
            }
        )
    errors = None
    if misses:
        axes: dict[str, Any] = {"each": (), "nodes": 0, "courses": 1}
        errors = {name: _plain(np.minimum(misses.errors(axis), 1e300), 4) for name, axis in axes.items()}
    return {
        "courses": described,
        "plotted": plotted.tolist(),
        "floors": floors.tolist(),
        "errors": errors,
        "timeUnit": data.time_unit,
    }


def _most_telling(network: Network, misses: Misfit | None, most: int) -> Ints:
    """All nodes or, if they are too many, in turn those that are fitted worst and those with the most called edges."""
    orders = [np.argsort(-(network.called.sum(axis=0) + network.called.sum(axis=1)), kind="stable")]
    if misses:
        orders.append(np.argsort(-misses.errors(axis=0), kind="stable"))
    return np.sort(np.argsort(np.argsort(orders, axis=1).min(axis=0), kind="stable")[:most])
