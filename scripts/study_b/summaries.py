"""Reading tuned scores, and summing them up for tables."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from pipeline.results import Results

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
UNRELATED = "unrelated truth"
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


def side_by_side(
    table: pd.DataFrame,
    by: Sequence[str],
    statistic: str = "median",
    suffix: str = "",
    tunings: Sequence[str] = TUNINGS,
) -> pd.DataFrame:
    """A row for each value of `by`: the scores under each tuning, and the F of calling all pairs."""
    names = {score + suffix: name for score, name in SCORES.items() if score + suffix in table}

    def summary(tuning: str, columns: dict[str, str]) -> pd.DataFrame:
        groups = where(table, tuning=tuning).groupby(list(by), sort=False)
        return groups[list(columns)].agg(statistic).rename(columns=columns)

    parts = [summary(tuning, names).add_prefix(f"{tuning} ") for tuning in tunings]
    return pd.concat([*parts, summary("oracle", {f"f_all_pairs{suffix}": "all-pairs F"})], axis=1).reset_index()


def median_and_mean(table: pd.DataFrame, by: Sequence[str]) -> pd.DataFrame:
    """The two halves of the paper's S2 and S3 Tables."""
    halves = {statistic: side_by_side(table, by, statistic) for statistic in ("median", "mean")}
    return pd.concat(halves, names=["statistic"]).reset_index(level=0)
