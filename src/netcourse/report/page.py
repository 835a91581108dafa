"""One offline page for one fit."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from jinja2 import Environment, PackageLoader, StrictUndefined

from netcourse import __version__
from netcourse.core.courses import TimeCourses
from netcourse.core.errors import InputError
from netcourse.core.network import Network
from netcourse.core.plugins import METHODS
from netcourse.core.prediction.validation import LeftOut, leave_out
from netcourse.inference import infer
from netcourse.report.curves import fit_curves
from netcourse.report.payload import course_payload, edge_payload
from netcourse.report.trust import assess

# How many experiments are left out in turn, up to each number of nodes. Each costs a fit.
_REFITS = {5: 4, 8: 3, 12: 2, 100: 1}


def render(
    network: Network, *, seed: int = 0, options: Mapping[str, Any] | None = None, left_out: int | None = None
) -> str:
    """The report of a network from `netcourse.infer`, as HTML that needs no other file.

    Args:
        seed, options: Those of the fit, which is repeated without one experiment at a time.
        left_out: How many experiments to leave out and predict. The default falls as the network grows.
    """
    if network.data is None:
        raise InputError("A report needs the data behind the network. Get the network from netcourse.infer.")
    if left_out is not None and left_out < 0:
        raise InputError(f"The number of experiments to leave out must be 0 or more, not {left_out}.")
    data, curves = network.data, fit_curves(network)
    checks = _checks(network, data, seed, options or {}, left_out)
    templates = Environment(loader=PackageLoader(__package__, "assets"), autoescape=True, undefined=StrictUndefined)
    templates.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
    return templates.get_template("page.html").render(
        network=network,
        data=data,
        called=int(network.called.sum() - network.called.trace()),
        samples=sum(int(np.isfinite(course.values).any(axis=2).sum()) for course in data.courses),
        trust=assess(network, data, curves, checks),
        checks=checks,
        payload={"nodes": network.names, **edge_payload(network), **course_payload(network, data, curves)},
        details={name: value for name, value in network.diagnostics.items() if isinstance(value, str | int | float)},
        version=__version__,
    )


def _checks(
    network: Network, data: TimeCourses, seed: int, options: Mapping[str, Any], most: int | None
) -> list[LeftOut]:
    if most is None:
        most = next((count for nodes, count in _REFITS.items() if len(data.nodes) <= nodes), 0)
    if network.dynamics is None or "method" not in network.diagnostics or not most:
        return []
    method = network.diagnostics["method"]
    # The check needs no bootstrap, and the method that auto chose may not take all of its options.
    options = {name: value for name, value in {**options, "bootstrap": 0}.items() if name in METHODS.options(method)}
    return leave_out(data, lambda rest: infer(rest, method, seed, **options), most)
