"""Measuring a claim so that it can fail."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from pipeline.results import Measurement

Claims = dict[str, Measurement]


def beside_trivial[T](measure: Callable[[T], Mapping[str, Measurement]], ours: T, nothing: T, every_pair: T) -> Claims:
    """Measure claims on our estimates, and again as if every method had called nothing, and every pair."""
    trivial = measure(nothing), measure(every_pair)
    return {
        name: measurement._replace(trivial=[claims[name].value for claims in trivial])
        for name, measurement in measure(ours).items()
    }


def t_quantile(samples: int) -> float:
    """The standard errors that a 95 % interval reaches to each side. One sample gives NaN."""
    return float(stdtrit(samples - 1, 0.975))


def gain(differences: pd.DataFrame | pd.Series[float], what: str) -> Measurement:
    """The mean of differences that a paper says are above zero, with the margin of its 95 % interval.

    A row is a network. Several columns are comparisons that must all hold, so the weakest stands for them: one that is
    surely not above zero, or else the one whose interval reaches lowest.

    >>> gain(pd.DataFrame({"a": [1.0, 1.1, 1.2], "b": [0.0, 2.0, 4.0]}), "Lead")[:3:2]
    (2.0, 'Lead: a 1.10, b 2.00. The weakest, b, has the interval -2.97 to 6.97.')
    """
    table = pd.DataFrame(differences).dropna().round(12)  # so that rounding errors are no gain
    mean, margin = table.mean(), t_quantile(len(table)) * table.sem()
    lower, upper = (mean - margin).to_numpy(), (mean + margin).to_numpy()
    weakest = int(np.argmin(upper if (upper <= 0).any() else lower))
    interval = f"the interval {lower[weakest]:.3g} to {upper[weakest]:.3g}"
    if len(mean) > 1:
        note = f"{what}: {listing(mean)}. The weakest, {_name(mean.index[weakest])}, has {interval}."
    else:
        note = f"{what}, with {interval}."
    return Measurement(float(mean.iloc[weakest]), note=note, margin=float(margin.iloc[weakest]))


def listing(values: pd.Series[Any]) -> str:
    """
    >>> listing(pd.Series({"a": 0.123, "b": 0.5}))
    'a 0.12, b 0.50'
    """
    return ", ".join(f"{_name(label)} {value:.2f}" for label, value in values.items())


def _name(label: Any) -> str:
    return " at ".join(map(str, label)) if isinstance(label, tuple) else str(label)
