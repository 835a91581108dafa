"""Fig. 3: F against the number of courses, for courses of few and of many points."""

from string import ascii_uppercase

import pandas as pd

from netcourse.plots.style import BLUE, GREEN, MARKERS, VERMILION, letter, page
from pipeline.results import Measurement, Output, Results
from study_b.panels import legend_above, plot_all_pairs, plot_medians
from study_b.summaries import (
    BARTLETT,
    BROKEN_STICK,
    LEADERS,
    TSNI,
    TUNINGS,
    f_by_tuning,
    finding,
    median_over_networks,
    medians,
    tuned,
    where,
)

_COLOURS = (BLUE, VERMILION, GREEN)


def build(results: Results) -> Output:
    scores = tuned(results, method=LEADERS)
    figure = page(4.2)
    axes, tables, letters = figure.subplots(2, 3, sharex=True, sharey=True), [], iter(ascii_uppercase)
    for row, tuning in zip(axes, TUNINGS, strict=True):
        for ax, method in zip(row, LEADERS, strict=True):
            own = where(scores, method=method, tuning=tuning)
            drawn = [plot_all_pairs(ax, own, "courses")]
            for place, (points, sampled) in enumerate(own.groupby("points")):
                style = {"color": _COLOURS[place % 3], "marker": MARKERS[place], "label": f"{points} points"}
                drawn.append(
                    plot_medians(ax, sampled, "courses", "f", 0.3 * (place - 1), **style).assign(points=points)
                )
            tables.append(pd.concat(drawn).assign(method=method, tuning=tuning))
            letter(ax, next(letters), f"{method}, {tuning}")
        row[0].set(ylabel="Median F", ylim=(0, 0.45))
    figure.supxlabel("Courses in the group")
    legend_above(figure, figure.axes)
    return Output(pd.concat(tables), figure, _claims(scores))


def _claims(scores: pd.DataFrame) -> dict[str, Measurement]:
    f = medians(where(scores, tuning="oracle"), ["points", "courses"])
    by_points, by_courses = (f.groupby(level).mean() for level in ("points", "courses"))
    spread = {name: means.max() - means.min() for name, means in (("points", by_points), ("courses", by_courses))}
    bartlett, tsni = (f[method].unstack("points") for method in (BARTLETT, TSNI))
    advised = where(scores, points=10, courses=10)
    tunings = f_by_tuning(advised)
    excess = spread["courses"] - spread["points"]
    sparse = pd.Series(f.T[5, 20] - f.T[10, 10])
    return {
        "advised_f": median_over_networks(where(advised, tuning="oracle"), note=tunings),
        "advised_recall": median_over_networks(where(advised, tuning="oracle"), "recall"),
        "a_priori_f": median_over_networks(where(advised, tuning="held-out"), note=tunings),
        "courses_matter_more": finding((excess > 0).all(), "Range of F over courses less that over points", excess),
        "broken_stick_tolerant": finding(
            spread["points"].idxmin() == BROKEN_STICK, "Range of F over points", spread["points"]
        ),
        "bartlett_needs_fifty": finding(
            (bartlett.idxmax(axis=1) != 50).sum() <= 1, "Mean F by points", by_points[BARTLETT]
        ),
        "tsni_needs_ten": finding(
            (tsni.idxmin(axis=1) == 5).all() and abs(tsni[10] - tsni[50]).mean() < 0.03,
            "Mean F by points",
            by_points[TSNI],
        ),
        "courses_cannot_replace_points": finding(
            (sparse < 0).all(), "F of 20 courses of 5 points less F of 10 of 10", sparse
        ),
    }
