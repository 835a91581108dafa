"""One offline page for one fit."""

import hashlib
import json
from base64 import b64encode
from collections.abc import Mapping
from importlib.resources import files
from typing import Any

import numpy as np
from jinja2 import Environment, PackageLoader, StrictUndefined

from netcourse import __version__
from netcourse.core.courses import TimeCourses
from netcourse.core.errors import InputError
from netcourse.core.network import Network
from netcourse.core.plugins import METHODS
from netcourse.core.prediction.validation import LeftOut, leave_out
from netcourse.core.wording import counted
from netcourse.inference import infer
from netcourse.io.graphs import called_edges, linked_pairs
from netcourse.plots.scene import Scene, scene_of
from netcourse.report import account, trust
from netcourse.report.curves import fit_curves, in_natural_order, misfit
from netcourse.report.payload import MOST_REPLICATES, MOST_ROWS, course_payload, network_payload, scene_payload


def templates() -> Environment:
    """The page's templates, which escape all that is put into them."""
    environment = Environment(
        loader=PackageLoader("netcourse.report", "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
    environment.filters["counted"] = counted
    return environment


def render(
    network: Network,
    *,
    seed: int = 0,
    options: Mapping[str, Any] | None = None,
    left_out: int | None = None,
    scene: Scene | None = None,
) -> str:
    """The report of a network from `netcourse.infer`, as HTML that needs no other file.

    Args:
        seed, options: Those of the fit.
        left_out: How many experiments to leave out and predict, each at the cost of a fit; none by default.
        scene: The network's `scene_of` with spare lines, if it is at hand.
    """
    if network.data is None:
        raise InputError("A report needs the data behind the network. Get the network from netcourse.infer.")
    if left_out is not None and left_out < 0:
        raise InputError(f"The number of experiments to leave out must be 0 or more, not {left_out}.")
    data, courses = network.data, in_natural_order(network.data)
    curves, predicted = fit_curves(network, courses), _left_out(network, data, seed, options or {}, left_out or 0)
    misses = misfit(data, courses, curves) if curves else None
    payload = network_payload(network) | course_payload(network, data, courses, curves, misses)
    payload |= scene_payload(scene or scene_of(network, spare=True))
    # A browser keeps the reader's choices, which must not outlive the report when a new fit replaces the file.
    payload["identity"] = hashlib.sha256(json.dumps([payload["nodes"], payload["courses"]]).encode()).hexdigest()[:16]
    page = templates().get_template("page.html")
    return page.render(
        network=network,
        data=data,
        called=len(called_edges(network)),
        links=len(linked_pairs(network)),
        samples=account.sample_count(data),
        verdict=trust.verdict(network, predicted),
        answers=trust.answers(network),
        remarks=trust.remarks(network, data, misses.explained if misses else np.nan, predicted),
        next_experiment=trust.next_experiment(network),
        left_out=predicted,
        treatments=account.treatments(network),
        contexts=account.context_fate(network),
        prior=account.prior_fate(network),
        methods=account.methods_text(network, data, seed),
        nuisances=account.nuisances(network),
        details=list(account.details(network)),
        many_replicates=any(len(course.values) > MOST_REPLICATES for course in courses) and MOST_REPLICATES,
        most_rows=MOST_ROWS,
        payload=payload,
        modules=_modules(),
        version=__version__,
    )


def _left_out(network: Network, data: TimeCourses, seed: int, options: Mapping[str, Any], most: int) -> list[LeftOut]:
    if network.dynamics is None or "method" not in network.diagnostics or not most:
        return []
    method = network.diagnostics["method"]
    # The check needs no bootstrap, and the method that auto chose may not take all of its options.
    options = {name: value for name, value in {**options, "bootstrap": 0}.items() if name in METHODS.options(method)}
    return leave_out(data, lambda rest: infer(rest, method, seed, **options), most)


def _modules() -> dict[str, str]:
    """An import map that holds the scripts themselves, so that they stay modules in one file with no bundler."""
    scripts = sorted((files("netcourse.report") / "scripts").iterdir(), key=lambda script: script.name)
    return {
        f"#{script.name.removesuffix('.js')}": f"data:text/javascript;base64,{b64encode(script.read_bytes()).decode()}"
        for script in scripts
        if script.name.endswith(".js")
    }
