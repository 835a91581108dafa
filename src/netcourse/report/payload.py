"""What the page's scripts read: plain lists, cut to a size that a browser handles with ease."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from netcourse.core.arrays import Floats, Ints
from netcourse.core.courses import Course, TimeCourses
from netcourse.core.network import Network
from netcourse.core.prediction.courses import level_range
from netcourse.plots.layout import layout
from netcourse.report.curves import Curve

MOST_EDGES = 20_000
_MOST_VALUES = 600_000


def _plain(values: Floats, digits: int = 4) -> list[Any]:
    """Nested lists of short numbers, with None for any that is not finite."""
    with np.errstate(all="ignore"):
        scale = 10.0 ** np.clip(digits - 1 - np.floor(np.log10(np.abs(values))), 0, 22)
        rounded = np.round(values * scale) / scale
    plain: list[Any] = np.ma.masked_invalid(rounded).tolist()
    return plain


def edge_payload(network: Network) -> dict[str, Any]:
    """The called edges and then the others, each by falling score, as columns; and a place for each node."""
    score = np.nan_to_num(network.score, nan=-np.inf, posinf=np.finfo(float).max).ravel()
    kept = np.lexsort((-score, ~network.called.ravel()))[:MOST_EDGES]
    targets, sources = np.divmod(kept, len(network.names))
    edges = {name: _plain(getattr(network, name).ravel()[kept]) for name in ("weight", "lower", "upper", "score")}
    edges |= {name: getattr(network, name).ravel()[kept].tolist() for name in ("called", "flag")}
    edges |= {"source": sources.tolist(), "target": targets.tolist()}
    edges["rank"] = np.argsort(np.argsort(-score[kept], kind="stable")).tolist()
    return {"edges": edges, "pairs": score.size, "positions": layout(network.called).round(3).tolist()}


def course_payload(network: Network, data: TimeCourses, curves: Sequence[Curve]) -> dict[str, Any]:
    """Measurements and fits, a row a node. If all would be too many, the nodes with the most called edges."""
    per_node = sum(course.values[..., 0].size for course in data.courses) + sum(3 * len(c.times) for c in curves)
    degree = network.called.sum(axis=0) + network.called.sum(axis=1)
    shown = np.sort(np.argsort(-degree, kind="stable")[: max(_MOST_VALUES // per_node, 1)])
    # Small changes on a high level need more digits than usual.
    lowest, highest = level_range(data)
    depth = np.nan_to_num(np.abs(highest) / np.where(highest > lowest, highest - lowest, np.inf)).max()
    digits = 4 + int(np.log10(max(depth, 1)))
    courses = [_measurements(data, course, shown, digits) for course in data.courses]
    for course, curve in zip(courses, curves, strict=False):
        course["curve"] = {name: _plain(getattr(curve, name).T[shown], digits) for name in ("fit", "lower", "upper")}
        course["curve"]["times"] = _plain(curve.times, 8)
    return {"courses": courses, "plotted": shown.tolist(), "timeUnit": data.time_unit}


def _measurements(data: TimeCourses, course: Course, shown: Ints, digits: int) -> dict[str, Any]:
    return {
        "name": course.name,
        "perturbed": [data.index(node) for node in course.perturbed],
        "treatments": [label for label, acting in course.treatments.items() if acting.any()],
        "treated": data.doses(course).any(axis=1).tolist(),
        "times": course.times.tolist(),
        "values": _plain(course.values.transpose(2, 0, 1)[shown], digits),
    }
