"""Reading tuned scores, and summing them up for tables and claims."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from pipeline.results import Measurement, Results

STEPWISE, BROKEN_STICK, BARTLETT, TSNI, ARACNE = LABELS = (
    "Stepwise",
    "Broken stick",
    "Bartlett",
    "TSNI integral",
    "TD-ARACNE",
)
PROJECTIONS = [BROKEN_STICK, BARTLETT]
LEADERS = [*PROJECTIONS, TSNI]
"""The three methods that the paper carries on with."""

LABEL = dict(zip(("stepwise", "pls-broken-stick", "pls-bartlett", "tsni-integral", "td-aracne"), LABELS, strict=True))
TUNINGS = ("oracle", "held-out")
SCORES = {"predicted": "calls", "ppv": "PPV", "recall": "recall", "f": "F"}


def tuned(results: Results, name: str = "tuned", **key: Any) -> pd.DataFrame:
    """The rows of a table of tuned scores that have these values, with the methods named as in the paper."""
    table = pd.read_csv(results.inputs[name], sep="\t")
    return where(table.assign(method=table["method"].map(LABEL)), **key)


def where(table: pd.DataFrame, **key: Any) -> pd.DataFrame:
    """The rows that have each value, or one of each list of values."""
    for name, value in key.items():
        table = table[table[name].isin(value if isinstance(value, list | tuple) else [value])]
    return table


def medians(table: pd.DataFrame, index: str | list[str], score: str = "f") -> pd.DataFrame:
    """A row for each value of `index`, and a column for each method."""
    return table.pivot_table(score, index, "method", "median")


def side_by_side(table: pd.DataFrame, by: Sequence[str], statistic: str = "median", suffix: str = "") -> pd.DataFrame:
    """A row for each value of `by`: oracle scores, held-out scores, and the F of calling all pairs."""
    names = {score + suffix: name for score, name in SCORES.items() if score + suffix in table}

    def summary(tuning: str, columns: dict[str, str]) -> pd.DataFrame:
        groups = where(table, tuning=tuning).groupby(list(by), sort=False)
        return groups[list(columns)].agg(statistic).rename(columns=columns)

    parts = [summary(tuning, names).add_prefix(f"{tuning} ") for tuning in TUNINGS]
    return pd.concat([*parts, summary("oracle", {f"f_all_pairs{suffix}": "all-pairs F"})], axis=1).reset_index()


def median_and_mean(table: pd.DataFrame, by: Sequence[str]) -> pd.DataFrame:
    """The two halves of the paper's S2 and S3 Tables."""
    halves = {statistic: side_by_side(table, by, statistic) for statistic in ("median", "mean")}
    return pd.concat(halves, names=["statistic"]).reset_index(level=0)


def median_error(values: pd.Series[float]) -> float:
    """The standard error of a median, for roughly normal values."""
    return float(np.sqrt(np.pi / 2) * values.sem())


def median_over_networks(table: pd.DataFrame, score: str = "f", note: str = "") -> Measurement:
    """Each network counts once, by its own median."""
    values = table.groupby("replicate")[score].median()
    return Measurement(float(values.median()), median_error(values), note)


def f_by_tuning(table: pd.DataFrame) -> str:
    """A note with the F of every tuning and of calling all pairs, each as `median_over_networks` takes it."""
    f = pd.Series({tuning: median_over_networks(rows).value for tuning, rows in table.groupby("tuning")})
    return f"F by tuning: {listing(f)}. Calling all pairs gives {median_over_networks(table, 'f_all_pairs').value:.2f}."


def first_network(table: pd.DataFrame, score: str = "f", note: str = "") -> Measurement:
    """The value for the network that is shown. Its standard error is the spread between networks like it."""
    values = table.groupby("replicate")[score].median()
    return Measurement(float(values.iloc[0]), float(values.std()) if len(values) > 1 else None, note)


def finding(holds: Any, what: str, values: Any) -> Measurement:
    """Our verdict on a conclusion, with the Series of numbers behind it."""
    return Measurement(bool(holds), note=f"{what}: {listing(values)}.")


def listing(values: pd.Series[Any]) -> str:
    """
    >>> listing(pd.Series({"a": 0.123, "b": 0.5}))
    'a 0.12, b 0.50'
    """
    return ", ".join(f"{name} {value:.2f}" for name, value in values.items())
