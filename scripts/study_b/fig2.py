"""Fig. 2: PPV, recall and F against the number of courses that vote."""

import math
from string import ascii_uppercase
from typing import Any

import pandas as pd
from matplotlib.axes import Axes

from netcourse.plots.style import BLACK, BLUE, GREEN, GREY, VERMILION, letter, page
from pipeline.results import Measurement, Output, Results
from study_b.panels import legend_above, plot_all_pairs, plot_medians
from study_b.summaries import (
    BARTLETT,
    BROKEN_STICK,
    LEADERS,
    SCORES,
    TSNI,
    TUNINGS,
    f_by_tuning,
    finding,
    median_over_networks,
    medians,
    tuned,
    where,
)

_STYLES = {"ppv": (GREEN, "s", -0.25), "recall": (BLUE, "D", 0.25), "f": (VERMILION, "o", 0.0)}
_CONTROLS: dict[str, dict[str, Any]] = {
    "oracle per network": {"color": BLACK, "marker": "^", "linestyle": "-"},
    "oracle per wrong network": {"color": GREY, "marker": "v", "linestyle": ":"},
}


def build(results: Results, points: int) -> Output:
    scores = tuned(results, points=points, method=LEADERS)
    figure = page(5.8)
    axes, tables, letters = figure.subplots(3, 3, sharex=True, sharey="row"), [], iter(ascii_uppercase)
    for row, tuning in zip(axes, (*TUNINGS, "controls"), strict=True):
        for ax, method in zip(row, LEADERS, strict=True):
            own = where(scores, method=method)
            drawn = _scores(ax, own, tuning) if tuning in TUNINGS else _controls(ax, own)
            tables.append(pd.concat([*drawn, plot_all_pairs(ax, own, "courses")]).assign(method=method))
            letter(ax, next(letters), f"{method}, {tuning}")
    figure.supylabel("Median score")
    figure.supxlabel("Courses in the group")
    legend_above(figure, figure.axes)
    return Output(pd.concat(tables), figure, _claims(scores))


def _scores(ax: Axes, scores: pd.DataFrame, tuning: str) -> list[pd.DataFrame]:
    ax.set_ylim(0, 1.05)
    own = where(scores, tuning=tuning)
    return [
        plot_medians(ax, own, "courses", score, shift, color=colour, marker=marker, label=SCORES[score]).assign(
            tuning=tuning
        )
        for score, (colour, marker, shift) in _STYLES.items()
    ]


def _controls(ax: Axes, scores: pd.DataFrame) -> list[pd.DataFrame]:
    ax.set_ylim(0, 0.6)
    return [
        plot_medians(ax, where(scores, tuning=name), "courses", "f", label=f"F, {name}", **style).assign(tuning=name)
        for name, style in _CONTROLS.items()
    ]


def _claims(scores: pd.DataFrame) -> dict[str, Measurement]:
    oracle = where(scores, tuning="oracle")
    f, large = medians(oracle, "courses"), scores[scores["courses"] >= 10]
    lead = (f[BROKEN_STICK] - f[TSNI]).drop(1)
    return {
        "gain_broken_stick": _gain(where(oracle, method=BROKEN_STICK), 10),
        "gain_bartlett": _gain(where(oracle, method=BARTLETT), 15),
        "gain_tsni": _gain(where(oracle, method=TSNI), 15),
        "groups_help": finding((f.loc[20] > f.loc[1]).all(), "F of 20 courses less F of one", f.loc[20] - f.loc[1]),
        "tsni_best_alone": finding(f.loc[1].idxmax() == TSNI, "Median F", f.loc[1]),
        "broken_stick_best_in_groups": finding((lead.round(2) >= 0).all(), "Its lead in F, by group size", lead),
        "group_f": median_over_networks(where(large, tuning="oracle"), note=f_by_tuning(large)),
        "group_ppv": median_over_networks(where(large, tuning="oracle"), "ppv"),
        "group_recall": median_over_networks(where(large, tuning="oracle"), "recall"),
    }


def _gain(oracle: pd.DataFrame, courses: int) -> Measurement:
    """The ratio of two medians, whose relative errors add in squares."""
    group, single = (median_over_networks(where(oracle, courses=size)) for size in (courses, 1))
    errors = [(one.standard_error or 0) / float(one.value) for one in (group, single)]
    ratio = float(group.value) / float(single.value)
    return Measurement(ratio, ratio * math.hypot(*errors))
