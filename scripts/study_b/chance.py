"""Whether the methods beat calling every pair when they are tuned fairly, under both readings of the paper's noise."""

import pandas as pd

from pipeline.claims import gain
from pipeline.results import Output, Results
from study_b import tuning
from study_b.summaries import LABEL, tuned, where


def build(results: Results, sizes: list[int], points: list[int]) -> Output:
    """Held-out F for groups of these `sizes`, and its mean gain over calling every pair, with a 95 % interval."""
    other = tuning.build(results, sizes, one_group=True).table
    readings = {"each value": tuned(results), "each gene's sd": other.assign(method=other["method"].map(LABEL))}
    by = ["noise relative to", "points", "courses", "method"]
    scores = pd.concat(readings, names=by[:1]).reset_index(level=0)
    scores = where(scores, tuning="held-out", courses=sizes, points=points).sort_values(by[1:3], kind="stable")
    rows = []
    for key, own in scores.groupby(by, sort=False):
        lead = gain(own["f"] - own["f_all_pairs"], "")
        mean, margin = float(lead.value), lead.margin or 0
        rows.append(
            (*key, len(own), own["f"].median(), own["f_all_pairs"].median(), mean, mean - margin, mean + margin)
        )
    columns = [*by, "networks", "held-out F", "all-pairs F", "mean gain", "lower", "upper"]
    return Output(pd.DataFrame(rows, columns=columns).sort_values(by[0], ascending=False, kind="stable"))
