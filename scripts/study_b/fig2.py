"""Fig. 2: PPV, recall and F against the number of courses that vote."""

import math
from functools import partial

import pandas as pd

from netcourse.plots.style import BLUE, GREEN, VERMILION
from pipeline.claims import Claims, gain, listing
from pipeline.results import Measurement, Output, Results
from study_b.claims import by_network, f_by_tuning, leads, margin, measured, median_over_networks
from study_b.panels import dodged, facets, finish, map_all_pairs, map_medians, plotted_medians
from study_b.summaries import BARTLETT, BROKEN_STICK, LEADERS, SCORES, TSNI, TUNINGS, UNRELATED, tuned, where

_STYLES = {"PPV": (GREEN, "s"), "F": (VERMILION, "o"), "recall": (BLUE, "D")}


def build(results: Results, points: int, in_paper: int) -> Output:
    scores = tuned(results, points=points, method=LEADERS)
    long = scores.rename(columns=SCORES).melt(["tuning", "method", "courses", "f_all_pairs"], list(_STYLES), "score")
    drawn = dodged(long, "courses", "score", 0.25)
    grid = facets(drawn, row="tuning", col="method", row_order=[*TUNINGS, UNRELATED], col_order=LEADERS)
    map_medians(grid, "position", "value", "score", _STYLES)
    map_all_pairs(grid, "courses")
    grid.set(xticks=scores["courses"].unique(), ylim=(0, 1.05)).set_axis_labels("Courses in the group", "Median score")
    return Output(
        plotted_medians(long, ["tuning", "method", "score", "courses"], "value"),
        finish(grid, 5.8, lambda tuning, method: f"{method}, {tuning}"),
        measured(partial(_claims, in_paper=in_paper), scores),
    )


def _claims(scores: pd.DataFrame, in_paper: int) -> Claims:
    oracle, large = where(scores, tuning="oracle"), scores[scores["courses"] >= 10]
    f, fair = (by_network(where(scores, tuning=tuning), ["courses", "method"]) for tuning in TUNINGS)
    voting = gain(f[20] - f[1], "F of 20 courses less F of one")
    tuned_large = where(large, tuning="oracle")
    return {
        "gain_broken_stick": _factor(f[10, BROKEN_STICK], f[1, BROKEN_STICK], in_paper),
        "gain_bartlett": _factor(f[15, BARTLETT], f[1, BARTLETT], in_paper),
        "gain_tsni": _factor(f[15, TSNI], f[1, TSNI], in_paper),
        "groups_help": voting._replace(note=f"{voting.note} Held-out: {listing((fair[20] - fair[1]).mean())}."),
        "tsni_best_alone": gain(leads(f[1], [TSNI]), "Lead in F"),
        "broken_stick_best_in_groups": gain(
            leads(by_network(oracle[oracle["courses"] > 1]), [BROKEN_STICK], [TSNI]), "Lead in F"
        ),
        "group_f": median_over_networks(tuned_large, in_paper, note=f_by_tuning(large)),
        "group_ppv": median_over_networks(tuned_large, in_paper, "ppv"),
        "group_recall": median_over_networks(tuned_large, in_paper, "recall"),
    }


def _factor(group: pd.Series[float], single: pd.Series[float], in_paper: int) -> Measurement:
    """The ratio of two medians over the same networks. Its margin is by the delta method, on each network's pair."""
    if not single.median():
        return Measurement(1.0 if not group.median() else math.inf)
    ratio = group.median() / single.median()
    return Measurement(ratio, margin=margin((group - ratio * single) / single.median(), in_paper))
