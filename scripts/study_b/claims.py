"""From tuned scores to the values of paper B's claims."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import pandas as pd

from pipeline.claims import Claims, beside_trivial, listing, t_quantile
from pipeline.results import Measurement


def measured(claims: Callable[[pd.DataFrame], Claims], scores: pd.DataFrame) -> Claims:
    """Measure the claims on these scores, and on those of methods that call nothing and that call every pair."""
    return beside_trivial(claims, scores, _calling(scores, False), _calling(scores, True))


def _calling(scores: pd.DataFrame, every_pair: bool) -> pd.DataFrame:
    """No setting matters to such a method, so the search would return the first, which needs one vote."""
    columns: dict[str, Any] = {
        "predicted": scores["pairs"],
        "correct": scores["true_edges"],
        "ppv": scores["true_edges"] / scores["pairs"],
        "recall": 1.0,
        "f": scores["f_all_pairs"],
        "f_with_self": scores["f_all_pairs_with_self"],
    }
    return scores.assign(votes=1, **{name: values * every_pair for name, values in columns.items()})


def by_network(table: pd.DataFrame, columns: str | list[str] = "method", score: str = "f") -> pd.DataFrame:
    """A row for each network, with its median score under each value of `columns`."""
    return table.pivot_table(score, "replicate", columns, "median")


def leads(scores: Any, ahead: Sequence[Any], behind: Sequence[Any] | None = None) -> pd.DataFrame:
    """Each column that should be ahead less each that should be behind, which by default is every other."""
    behind = [name for name in scores if name not in ahead] if behind is None else behind
    return pd.DataFrame({f"{one} − {other}": scores[one] - scores[other] for one in ahead for other in behind})


def median_error(values: pd.Series[float], count: int | None = None) -> float:
    """The standard error of the median of these roughly normal values, or of `count` like them."""
    count = count or len(values)
    return float(values.std() * math.sqrt((math.pi / 2 if count > 2 else 1) / count))


def margin(values: pd.Series[float], in_paper: int) -> float:
    """How far the median of these networks may lie from that of the paper's, 95 % of the time."""
    return t_quantile(len(values)) * math.hypot(median_error(values), median_error(values, in_paper))


def median_over_networks(table: pd.DataFrame, in_paper: int, score: str = "f", note: str = "") -> Measurement:
    """Each network counts once, by its own median. The paper's value is from `in_paper` networks."""
    values = table.groupby("replicate")[score].median()
    return Measurement(float(values.median()), note=note, margin=margin(values, in_paper))


def f_by_tuning(table: pd.DataFrame) -> str:
    """A note with the F of every tuning and of calling all pairs, each as `median_over_networks` takes it."""
    chance = table.groupby("replicate")["f_all_pairs"].median().median()
    return f"F by tuning: {listing(by_network(table, 'tuning').median())}. Calling all pairs gives {chance:.2f}."


def finding(holds: Any, what: str, values: Any) -> Measurement:
    """Whether a conclusion holds, with the Series of numbers behind it."""
    return Measurement(bool(holds), note=f"{what}: {listing(values)}.")
