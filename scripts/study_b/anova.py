"""Tables 1-3, and the analysis of large groups that the paper does not show."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from netcourse.evaluation.anova import two_way_anova
from pipeline.results import Measurement, Output, Results
from study_b.summaries import LABEL, TUNINGS, tuned, where

_SIGNIFICANCE = 0.05


def build(results: Results, factor: str, only: Mapping[str, Any] | None = None) -> Output:
    """The effects on F of the method and of one other `factor`, for each tuning and noise level.

    A claim is named like `method_noisy`: the effect, then `exact` or `noisy`. The paper's tables are of oracle scores.
    """
    key = dict(only or {})
    if "method" in key:
        key["method"] = [LABEL[method] for method in key["method"]]
    scores = tuned(results, **key)
    tables = {
        (tuning, noise): two_way_anova(where(scores, tuning=tuning, noise=noise), "f", "method", factor)
        for tuning in TUNINGS
        for noise in scores["noise"].unique()
    }
    claims = {}
    for noise in scores["noise"].unique():
        oracle, held_out, state = tables["oracle", noise], tables["held-out", noise], "noisy" if noise else "exact"
        for effect, p, other in zip(("method", factor, "interaction"), oracle["p"], held_out["p"], strict=False):
            claims[f"{effect}_{state}"] = Measurement(p < _SIGNIFICANCE, note=f"p = {p:.2g}; held-out, {other:.2g}.")
        claims[f"residual_{state}"] = Measurement(oracle["df"].iloc[-1])
    table = pd.concat(tables, names=["tuning", "noise"]).reset_index(["tuning", "noise"])
    return Output(
        table.rename(columns=lambda name: "F ratio" if name == "F" else name.replace("_", " ")), claims=claims
    )
