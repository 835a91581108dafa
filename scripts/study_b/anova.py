"""Tables 1-3, and the analysis of large groups that the paper does not show."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import pandas as pd

from netcourse.evaluation.anova import two_way_anova
from pipeline.claims import Claims
from pipeline.results import Measurement, Output, Results
from study_b.claims import measured
from study_b.summaries import TUNINGS, tuned, where

_SIGNIFICANCE = 0.05
_ROUNDING = 1e-12


def build(results: Results, factor: str, networks: int, only: Mapping[str, Any] | None = None) -> Output:
    """The effects on F of the method and of one other `factor`, for each tuning and noise level.

    A p-value depends on the size of the sample, so each analysis has the paper's number of `networks`. The table is of
    the first such set. A claim, named like `method_noisy`, goes by the median p of oracle scores over all sets.
    """
    scores = tuned(results, **(only or {}))
    scores = scores.assign(set=scores["replicate"] // networks)
    tables = {
        (tuning, noise): two_way_anova(where(scores, tuning=tuning, noise=noise, set=0), "f", "method", factor)
        for tuning in TUNINGS
        for noise in scores["noise"].unique()
    }
    table = pd.concat(tables, names=["tuning", "noise"]).reset_index(["tuning", "noise"])
    return Output(
        table.rename(columns=lambda name: "F ratio" if name == "F" else name.replace("_", " ")),
        claims=measured(partial(_claims, factor=factor), where(scores, tuning="oracle")),
    )


def _claims(oracle: pd.DataFrame, factor: str) -> Claims:
    claims = {}
    for noise, scores in oracle.groupby("noise"):
        p = pd.DataFrame([_p_values(one, factor) for _, one in scores.groupby("set")])
        for effect, values in p.items():
            listed = ", ".join(f"{value:.2g}" for value in values)
            note = f"p = {listed}" + (f" in {len(p)} sets of networks." if len(p) > 1 else ".")
            claims[f"{effect}_{'noisy' if noise else 'exact'}"] = Measurement(
                values.median() < _SIGNIFICANCE, note=note
            )
    return claims


def _p_values(scores: pd.DataFrame, factor: str) -> dict[str, float]:
    """An effect that explains nothing has p = 1, even where nothing is left to explain."""
    if scores["f"].std() < _ROUNDING:
        return dict.fromkeys(("method", factor, "interaction"), 1.0)
    table = two_way_anova(scores, "f", "method", factor)
    p = table["p"].where(table["sum_of_squares"] > _ROUNDING, 1.0)
    return dict(zip(("method", factor, "interaction"), p, strict=False))
