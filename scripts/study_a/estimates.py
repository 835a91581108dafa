"""Fitted parameters under the paper's names, and the statistics that its claims need."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from netcourse.core.arrays import Floats
from netcourse.core.courses import Course, TimeCourses
from netcourse.evaluation.scores import sign_accuracy
from pipeline.claims import Claims, beside_trivial
from pipeline.results import Measurement, Results

LOOP_PARAMETERS = ["S1,ex", "F11", "F12", "F13", "S2,b", "F21", "F22", "F23", "S3,b", "F31", "F32", "F33"]
"""The twelve that the paper scores in a feed-forward loop (Eq. 48)."""

_RESAMPLES = 200


def named_parameters(results: Results, experiment: str, **key: Any) -> pd.DataFrame:
    """Every fit's parameters, with a column `parameter` that holds names such as F21, S1,b and S1,ex."""
    table = results.parameters(experiment, **key)
    target, source = (table[column].str.removeprefix("x") for column in ("target", "source"))
    production = "S" + target + table["kind"].map({"basal": ",b", "stimulus": ",ex", "edge": ""})
    return table.assign(parameter=production.where(table["kind"] != "edge", "F" + target + source))


def typeset(parameter: str) -> str:
    """A parameter's name with its subscript."""
    return f"${parameter[0]}_{{{parameter[1:]}}}$"


def by_network(table: pd.DataFrame, network: str = "replicate") -> tuple[Floats, Floats]:
    """The estimated and the true values of one fit a network, each of shape (networks, parameters)."""
    wide = table.pivot(index=network, columns="parameter", values=["weight", "true_weight"])
    return wide["weight"].to_numpy(), wide["true_weight"].to_numpy()


def over_networks(statistic: Callable[..., Any], *arrays: Any, note: str = "") -> Measurement:
    """A statistic of arrays with a row a network, and its standard error from resampling those rows."""
    draws = np.random.default_rng(0).integers(len(arrays[0]), size=(_RESAMPLES, len(arrays[0])))
    resampled = [statistic(*(array[rows] for array in arrays)) for rows in draws]
    return Measurement(float(statistic(*arrays)), float(np.std(resampled, ddof=1)), note)


def measured(claims: Callable[[pd.DataFrame], Claims], parameters: pd.DataFrame) -> Claims:
    """Measure the claims on these fits, and on fits that call nothing and that call every parameter positive."""
    return beside_trivial(claims, parameters, parameters.assign(weight=0.0), parameters.assign(weight=1.0))


def sign_scores(statistic: Callable[[Floats, Floats], Any], estimates: Floats, truth: Floats) -> Measurement:
    """`over_networks`, beside the statistic of estimates that call nothing and that call every parameter positive."""
    trivial = [float(statistic(np.full_like(estimates, weight), truth)) for weight in (0, 1)]
    return over_networks(statistic, estimates, truth)._replace(trivial=trivial)


def with_right(parameters: pd.DataFrame) -> pd.DataFrame:
    """Add a column `right`: whether the estimate has the true sign."""
    return parameters.assign(right=np.sign(parameters["weight"]) == np.sign(parameters["true_weight"]))


def accuracies(parameters: pd.DataFrame) -> pd.DataFrame:
    """The paper's balanced sign accuracy, pooled over networks, for each noise level and number of points."""
    rows = [
        (*cell, *over_networks(sign_accuracy, *by_network(fits))[:2])
        for cell, fits in parameters.groupby(["noise", "points"])
    ]
    return pd.DataFrame(rows, columns=["noise", "points", "accuracy", "standard_error"])


def oscillates(results: Results, design: str, examined: slice = slice(None)) -> pd.Series[bool]:
    """By replicate, whether any of the `examined` eigenvalues of a random network's true Jacobian is complex."""
    truths = results.truths("random", design=design)
    return pd.Series({key["replicate"]: np.linalg.eigvals(true.weight)[examined].imag.any() for key, true in truths})


def fitted_courses(data: TimeCourses, diagnostics: Mapping[str, Any]) -> list[Course]:
    """The courses of one fit of `dlmra` with `details`. A perturbed node is an input, so it has none."""
    order = [data.canonical().index(node) for node in data.nodes]
    fitted = {name: np.array([levels])[..., order] for name, levels in diagnostics["fitted"].items()}
    return [replace(c, values=np.where(data.held(c), np.nan, fitted[c.name])) for c in data.courses]


def by_panel(**tables: pd.DataFrame) -> pd.DataFrame:
    """The plotted numbers of a whole figure, with each row's panel first."""
    stacked = pd.concat({panel: table.convert_dtypes() for panel, table in tables.items()}, names=["panel"])
    return stacked.reset_index("panel").reset_index(drop=True)
